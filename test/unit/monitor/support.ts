import { join } from "node:path";
import { takeReadout } from "../../../src/monitor/readout.ts";
import { scratchFolder } from "../../support/scratch.ts";

export const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();

export function phase(name: string, durationMs: number, metadata = {}, pid = 1) {
  return { pid, ts: minutesAgo(1), type: "phase", phase: name, durationMs, metadata };
}

export function event(type: string, metadata = {}, pid = 1) {
  return { pid, ts: minutesAgo(1), type, metadata };
}

export const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export function logsOf(rows: object[]) {
  return join(scratchFolder({ "logs/latency.log": lines(rows) }), "logs");
}

/** The blocks of each part by its number, with a table as its rows. */
export async function partsOf(options: Parameters<typeof takeReadout>[0]) {
  const { parts } = (await takeReadout(options)).readout;
  return [[], ...parts.map(({ blocks }) => blocks.flatMap((block) => block.rows ?? [block]))];
}
