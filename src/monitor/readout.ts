import { readFile, writeFile } from "node:fs/promises";
import { statePath } from "../platform/state.ts";
import { decodeText } from "../platform/text.ts";
import { findingsIn } from "./findings.ts";
import { undefinedIfAbsent } from "./log-files.ts";
import { baselineIn, toMarkdown } from "./markdown.ts";
import { megabytes, p50, p95 } from "./measures.ts";
import { describeFiles, figuresOf, MAX_FINDINGS, MAX_ROWS, partsOf } from "./parts.ts";
import { numberOf, type ProcessLog } from "./process-log.ts";
import { findSession } from "./session.ts";
import type { Baseline, Readout, Table } from "./shape.ts";

export const READOUT_FILE = "MONITOR.md";
const CHART = { processes: 6, points: 240 };
const MEMORY_COLUMNS = {
  "heap MB": "heapUsedBytes",
  "after GC MB": "heapAfterGcBytes",
  "external MB": "externalNonBufferBytes",
  "workers MB": "workerHeapBytes",
  "index MB": "indexBytes",
  "parser MB": "parserBytes",
};

export interface ReadoutOptions {
  pid?: number;
  /** The folder of the logs. Ours, unless given. */
  logs?: string;
  previous?: Baseline;
}

export interface ReadoutResult {
  readout: Readout;
  baseline: Baseline;
  /** Why there is no session to describe. */
  absence?: string;
}

export async function takeReadout({ pid, logs = statePath("logs"), previous }: ReadoutOptions): Promise<ReadoutResult> {
  const found = await findSession(logs, pid);
  const { files, session } = found;
  if (!session) {
    const absence = `${found.absence} ${describeFiles(files)}`;
    const readout = { parts: [{ title: "1. Session", blocks: [absence] }], latency: [], ...memoryOf([]) };
    // The earlier figures are kept for a readout that has something to compare them with.
    return { readout, absence, baseline: previous ?? { version: 1, figures: [], findings: [] } };
  }
  const { tally, project } = session;
  const findings = findingsIn(tally);
  const keys = findings.slice(0, 10 * MAX_FINDINGS).map(({ key }) => key);
  const current: Baseline = { version: 1, project, figures: figuresOf(tally), findings: keys };
  const isComparable = previous !== undefined && previous.figures.length > 0 && previous.project === project;
  const parts = partsOf({ session, files, findings, current, previous: isComparable ? previous : undefined });
  const latency = tally
    .ranked("phase")
    .slice(0, MAX_ROWS)
    .map(([phase, series]) => ({ phase, p50: p50(series), p95: p95(series) }));
  return { readout: { parts, latency, ...memoryOf(session.processes) }, baseline: current };
}

/** Writes a readout over the last one in `file`, which it is compared with unless `previous` is given. */
export async function writeReadout(file: string, options: ReadoutOptions): Promise<ReadoutResult> {
  const replaced = await baselineOf(file);
  if (replaced === "foreign") throw new Error(`${file} is not a readout, so it was not overwritten.`);
  const result = await takeReadout({ ...options, previous: options.previous ?? replaced });
  await writeFile(file, toMarkdown(result.readout.parts, result.baseline));
  return result;
}

/** Nothing, if the file is absent or empty. */
export async function baselineOf(file: string): Promise<Baseline | "foreign" | undefined> {
  const text = await readFile(file).then(decodeText, undefinedIfAbsent);
  return text?.trim() ? (baselineIn(text) ?? "foreign") : undefined;
}

function memoryOf(processes: ProcessLog[]): Pick<Readout, "memory" | "memoryTable"> {
  const longest = processes
    .filter(({ memory }) => memory.length > 0)
    .sort((a, b) => b.memory.length - a.memory.length)
    .slice(0, CHART.processes);
  const nameOf = ({ role, pid }: ProcessLog): string => `${role ?? "pid"} ${pid}`;
  const memory = longest.map((log) => {
    const step = Math.ceil(log.memory.length / CHART.points);
    const points = log.memory
      .filter((_, index) => (log.memory.length - 1 - index) % step === 0)
      .sort((a, b) => a.time - b.time);
    return {
      name: nameOf(log),
      seconds: points.map(({ time }) => Math.round(time / 1000)),
      megabytes: points.map(({ heapBytes }) => megabytes(heapBytes)),
    };
  });
  const rows = longest.map((log) => [
    nameOf(log),
    ...Object.values(MEMORY_COLUMNS).map((key) => memoryCell(log.lastSample?.facts[key])),
  ]);
  return { memory, memoryTable: { columns: ["process", ...Object.keys(MEMORY_COLUMNS)], rows } };
}

function memoryCell(logged: unknown): Table["rows"][number][number] {
  const sizes = [logged].flat().flatMap((bytes) => numberOf(bytes) ?? []);
  return sizes.length === 0 ? "" : megabytes(sizes.reduce((sum, bytes) => sum + bytes));
}
