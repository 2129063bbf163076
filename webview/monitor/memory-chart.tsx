import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Readout } from "../../src/monitor/shape.ts";
import { useSize } from "../layout.ts";
import { clock } from "../words.ts";

const HEIGHT = 160;
const LEAST_SPAN_SECONDS = 60;
/** Lines differ by their dashes too, for those who cannot tell the colours apart. */
const LINES = [
  { colour: "blue", dash: [] },
  { colour: "green", dash: [6, 3] },
  { colour: "purple", dash: [2, 3] },
  { colour: "yellow", dash: [10, 3] },
  { colour: "red", dash: [6, 3, 2, 3] },
  { colour: "foreground", dash: [2, 6] },
];

export function MemoryChart({ memory }: Pick<Readout, "memory">): JSX.Element {
  const [box, { width }] = useSize();
  const theme = useTheme();
  useEffect(() => {
    if (width === 0) return;
    const drawn = import("uplot").then(({ default: Plot }) => {
      const data = Plot.join(memory.map(({ seconds, megabytes }) => [seconds, megabytes]));
      return box.current ? new Plot(optionsFor(memory.length, width), data, box.current) : undefined;
    });
    return () => void drawn.then((plot) => plot?.destroy());
  }, [memory, width, theme]);
  return (
    <>
      <div
        ref={box}
        class="plot"
        role="img"
        aria-label="Each process's heap over time. The table has the latest values."
        style={{ height: `${HEIGHT}px` }}
      />
      <div class="legend">
        {memory.map(({ name }, index) => (
          <span key={name}>
            <svg width="22" height="4" aria-hidden="true">
              <path
                d="M0 2H22"
                stroke-width="2"
                stroke-dasharray={LINES[index]?.dash.join(" ")}
                style={{ stroke: `var(--vscode-charts-${LINES[index]?.colour})` }}
              />
            </svg>
            {name}
          </span>
        ))}
      </div>
    </>
  );
}

function optionsFor(count: number, width: number): uPlot.Options {
  const style = getComputedStyle(document.body);
  const themed = (name: string): string => style.getPropertyValue(`--vscode-${name}`);
  const axis = {
    stroke: themed("foreground"),
    font: `11px ${style.fontFamily}`,
    ticks: { show: false },
    grid: { stroke: themed("panel-border"), width: 1 },
  };
  const series = LINES.slice(0, count).map(({ colour, dash }) => {
    const stroke = themed(`charts-${colour}`);
    return { stroke, dash, width: 2, spanGaps: true, points: { fill: stroke } };
  });
  return {
    width,
    height: HEIGHT,
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { range: (_plot, first, last) => [first - 2, Math.max(last + 2, first + LEAST_SPAN_SECONDS)] },
      y: { range: (_plot, _least, most) => [0, 1.15 * most + 1] },
    },
    axes: [
      { ...axis, size: 24, space: 80, values: (_plot, seconds) => seconds.map((second) => clock(1000 * second)) },
      { ...axis, size: 36 },
    ],
    series: [{}, ...series],
  };
}

/** Changes with the colour theme, which a canvas does not follow by itself. */
function useTheme(): number {
  const [changes, setChanges] = useState(0);
  useEffect(() => {
    const observer = new MutationObserver(() => setChanges((count) => count + 1));
    observer.observe(document.body, { attributeFilter: ["class", "data-vscode-theme-id"] });
    return () => observer.disconnect();
  }, []);
  return changes;
}
