import type { JSX } from "preact";
import type { Part, Readout } from "../../src/monitor/shape.ts";
import { Action, Empty, Progress, Scroller, Table } from "../controls.tsx";
import { send, useFeed, useLatest } from "../host.ts";
import { number } from "../words.ts";
import { MemoryChart } from "./memory-chart.tsx";

export function Monitor(): JSX.Element {
  const readout = useLatest("readout")?.readout;
  const failure = useLatest("failure");
  useFeed("monitor");
  if (!readout) return failure ? <Empty>{failure.message}</Empty> : <Progress label="Reading the logs" />;
  return (
    <>
      <div class="toolbar">
        <p class="note grow">This window and its clients</p>
        <Action icon="refresh" label="Read the logs again" run={() => send({ type: "refresh" })} />
        <Action icon="save" label="Write MONITOR.md" run={() => send({ type: "run", command: "piHub.writeReadout" })} />
      </div>
      <Scroller label="Readout">
        <div class="sections">
          {readout.latency.length > 0 && <LatencyChart latency={readout.latency} />}
          {readout.memory.length > 0 && (
            <section>
              <h2>Heap in use, MB</h2>
              <MemoryChart memory={readout.memory} />
              <Table label="Latest memory samples" {...readout.memoryTable} />
            </section>
          )}
          {readout.parts.map((part) => (
            <PartView key={part.title} {...part} />
          ))}
        </div>
      </Scroller>
    </>
  );
}

/** Phases differ by orders of magnitude, so the scale is logarithmic. The readout's second part is its table. */
function LatencyChart({ latency }: Pick<Readout, "latency">): JSX.Element {
  const longest = Math.max(1, ...latency.map(({ p95 }) => p95));
  const widthOf = (ms: number): string => `${(100 * Math.log1p(ms)) / Math.log1p(longest)}%`;
  return (
    <section>
      <h2>Latency per phase, ms</h2>
      <div
        class="bars"
        role="img"
        aria-label="The median and 95th percentile of each phase, as in the table of top phases"
      >
        {latency.map(({ phase, p50, p95 }) => (
          <div key={phase} title={`${phase}: p50 ${p50} ms, p95 ${p95} ms`}>
            <span class="text">{phase}</span>
            <span class="bar">
              <span class="p95" style={{ width: widthOf(p95) }} />
              <span class="p50" style={{ width: widthOf(p50) }} />
            </span>
            <span class="detail number">
              {number(p50)} / {number(p95)}
            </span>
          </div>
        ))}
      </div>
      <div class="legend">
        {["p50", "p95"].map((name) => (
          <span key={name}>
            <span class={`swatch ${name}`} />
            {name}
          </span>
        ))}
        logarithmic scale
      </div>
    </section>
  );
}

function PartView({ title, blocks }: Part): JSX.Element {
  return (
    <section>
      <h2>{title}</h2>
      {blocks.map((block, index) => {
        if (typeof block === "string")
          return (
            <p key={index} class="summary">
              {block}
            </p>
          );
        if ("quote" in block)
          return (
            <pre key={index} class="padded">
              {block.quote}
            </pre>
          );
        return <Table key={index} label={`${title}, by ${block.columns[0]}`} {...block} />;
      })}
    </section>
  );
}
