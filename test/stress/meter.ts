// Reads the stall meter, an extension that runs beside ours.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { milliseconds, type Row } from "../bench/report.ts";
import { eventually } from "../support/eventually.ts";

export const METER_EXTENSION = join(import.meta.dirname, "stall-meter");

const LONGEST_BLOCK_MS = 50;

export class Meter {
  readonly #home: string;

  constructor(home: string) {
    this.#home = home;
  }

  /** The bytes that the extension host holds after a full collection. */
  async heldBytes() {
    const { heapUsed, arrayBuffers } = await this.#ask("heap");
    return heapUsed + arrayBuffers;
  }

  /** Runs `work`, and tells how long our code kept the extension host's event loop from turning, at most. */
  async longestBlock(name: string, work: () => Promise<unknown>): Promise<Row> {
    await this.#ask("start");
    const started = performance.now();
    await work();
    const took = performance.now() - started;
    const { stalls, profile } = await this.#ask("stop");
    const samples = samplesOf(profile);
    const blocks = stalls.map(({ from, to, blockedMs }) => {
      const during = samples.filter(({ at }) => at >= from && at <= to);
      const ours = during.filter(({ stack }) => stack.some(isOurs));
      return { ms: (blockedMs * ours.length) / Math.max(during.length, 1), ours };
    });
    const [worst = { ms: 0, ours: [] }] = blocks.sort((a, b) => b.ms - a.ms);
    if (process.env.TEST_VERBOSE) for (const { ms, ours } of blocks.slice(0, 4)) console.log(name, ms, culprits(ours));
    return {
      name: `${name}: the longest block`,
      measured: `${milliseconds(worst.ms)}, in ${(took / 1000).toFixed(1)} s`,
      target: `at most ${LONGEST_BLOCK_MS} ms`,
      met: worst.ms <= LONGEST_BLOCK_MS,
    };
  }

  async #ask(action: string) {
    const port = await eventually(() => readFileSync(join(this.#home, "stall-meter"), "utf8"));
    return (await fetch(`http://127.0.0.1:${port}/${action}`)).json();
  }
}

const isOurs = ({ url }) => url.includes("pi-hub.pi-hub");

/** A collection has no stack, and counts for the code that it interrupted. */
function samplesOf({ nodes, samples, timeDeltas, startTime }) {
  const stacks = new Map([[nodes[0].id, []]]);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const [id, stack] of stacks) {
    for (const child of byId.get(id).children ?? []) stacks.set(child, [...stack, byId.get(child).callFrame]);
  }
  let [at, stack] = [startTime / 1000, []];
  return samples.map((id, index) => {
    at += timeDeltas[index] / 1000;
    if (byId.get(id).callFrame.functionName !== "(garbage collector)") stack = stacks.get(id);
    return { at, stack };
  });
}

/** The functions that most samples passed through. */
function culprits(samples) {
  const names = samples.flatMap(({ stack }) => [...new Set(stack.map(({ functionName }) => functionName))]);
  const counts = Object.entries(Object.groupBy(names.filter(Boolean), (name) => name));
  const top = counts.sort((a, b) => b[1].length - a[1].length).slice(0, 14);
  return top.map(([name, { length }]) => `${name} ${Math.round((100 * length) / samples.length)}%`).join(", ");
}
