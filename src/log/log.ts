import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, statePath } from "../platform/state.ts";

/** Numbers, names and paths only: a row never holds source text, a prompt or a token. */
export type Metadata = Record<string, string | number | boolean | string[] | number[] | undefined>;

type LogName = "latency.log" | "extension.log";

const FLUSH_DELAY_MS = 1000;
const ROTATE_AT_BYTES = 8 * 1024 * 1024;
const buffered = new Map<LogName, string>();
let flushTimer: NodeJS.Timeout | undefined;

export function logPhase(phase: string, durationMs: number, metadata: Metadata = {}): void {
  append("latency.log", { type: "phase", phase, durationMs: Math.round(durationMs * 10) / 10, metadata });
}

/**
 * Runs `work` and logs how long it took. If it has a `budgetMs` or `timeoutMs`, `metadata` names that, the `setting`
 * that it comes from, and what the work is `awaitedBy`.
 */
export async function timed<T>(phase: string, metadata: Metadata, work: () => T | Promise<T>): Promise<T> {
  const started = performance.now();
  try {
    return await work();
  } finally {
    logPhase(phase, performance.now() - started, metadata);
  }
}

export function logEvent(type: string, metadata: Metadata = {}): void {
  append("extension.log", { type, metadata });
}

/** Work goes on in a lesser way. */
export function logDegradation(kind: string, metadata: Metadata = {}): void {
  logEvent("degradation", { kind, ...metadata });
}

/** Logs an error by its code or class, as its own words may quote source text or a prompt. */
export function logError(during: string, error: unknown, metadata: Metadata = {}): void {
  const { data, code, name } = Object(error) as { data?: { code?: unknown }; code?: unknown; name?: unknown };
  const cause = [data?.code, code, name].find((word) => typeof word === "string" && /^\w{1,40}$/.test(word));
  logEvent("error", { message: `${during}: ${cause ?? "failed"}`, ...metadata });
}

export function flushLogs(): void {
  clearTimeout(flushTimer);
  flushTimer = undefined;
  process.off("exit", flushLogs);
  for (const [name, rows] of buffered) {
    try {
      const file = statePath("logs", name);
      mkdirSync(statePath("logs"), { recursive: true, mode: OWNER_ONLY_FOLDER });
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_AT_BYTES) renameSync(file, `${file}.1`);
      appendFileSync(file, rows, { mode: OWNER_ONLY_FILE });
    } catch {
      // A full disk or a read-only folder must not fail the work that was logged.
    }
  }
  buffered.clear();
}

function append(name: LogName, row: object): void {
  const line = JSON.stringify({ pid: process.pid, ts: new Date().toISOString(), ...row });
  buffered.set(name, `${buffered.get(name) ?? ""}${line}\n`);
  if (flushTimer) return;
  flushTimer = setTimeout(flushLogs, FLUSH_DELAY_MS).unref();
  process.on("exit", flushLogs);
}
