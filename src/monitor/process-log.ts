import type { LogRow } from "./log-files.ts";
import { Tally } from "./tally.ts";

/** A timer can fire a little before its time. */
const TIMER_SLACK_MS = 2;

export interface MemorySample {
  time: number;
  heapBytes: number;
  facts: LogRow["metadata"];
}

/** What one process logged. */
export class ProcessLog {
  readonly pid: number;
  readonly tally = new Tally();
  readonly memory: Omit<MemorySample, "facts">[] = [];
  /** The processes that it started or served, and those that started or served it, with when it last said so. */
  readonly clients = new Map<number, number>();
  readonly owners = new Map<number, number>();
  lastSample: MemorySample | undefined;
  first = Infinity;
  last = -Infinity;
  rows = 0;
  project: string | undefined;
  version: string | undefined;
  role: string | undefined;
  #hub: "window" | "own" | undefined;

  constructor(pid: number) {
    this.pid = pid;
  }

  take(row: LogRow, line: string): void {
    this.rows++;
    this.first = Math.min(this.first, row.time);
    this.last = Math.max(this.last, row.time);
    this.project ??= textOf(row.metadata.project);
    this.version ??= textOf(row.metadata.version);
    const durationMs = numberOf(row.durationMs);
    if (row.phase === "memory_sample") this.#takeSample(row);
    else if (durationMs !== undefined && (row.type === "phase" || row.type === "runner"))
      this.#takeTimed(row, durationMs, line);
    else this.#takeEvent(row, line);
  }

  #takeSample({ time, metadata }: LogRow): void {
    this.role ??= textOf(metadata.role);
    this.#link(this.owners, metadata.parentPid ?? metadata.hubPid, time);
    const heapBytes = numberOf(metadata.heapUsedBytes);
    if (heapBytes === undefined) return;
    this.memory.push({ time, heapBytes });
    this.lastSample = { time, heapBytes, facts: metadata };
  }

  /** pi-lens logs its checkers as `runner` rows. */
  #takeTimed(row: LogRow, durationMs: number, line: string): void {
    const { tally } = this;
    const { budgetMs, timeoutMs, setting, awaitedBy } = row.metadata;
    const name = row.type === "runner" ? `check:${textOf(row.runnerId)}` : (textOf(row.phase) ?? "unnamed");
    const series = tally.series("phase", name).add(durationMs, line);
    const ms = numberOf(budgetMs) ?? numberOf(timeoutMs);
    if (ms && ms !== series.bound?.ms) series.bound = { ms, setting: textOf(setting), awaitedBy: textOf(awaitedBy) };
    const outcome = textOf(row.metadata.outcome) ?? textOf(row.status);
    if (outcome) series.countOutcome(outcome);
    if (outcome === "timeout" || durationMs + TIMER_SLACK_MS >= (numberOf(timeoutMs) || Infinity)) {
      tally.series("timeout", name).add(1, line).bound = series.bound;
    }
  }

  #takeEvent(row: LogRow, line: string): void {
    const { tally } = this;
    const { metadata, time } = row;
    const trouble = (group: "error" | "degradation", name = "unnamed"): void => {
      const series = tally.series(group, name).add(1, line);
      const file = textOf(metadata.file) ?? textOf(metadata.filePath) ?? textOf(row.filePath);
      if (file) series.countFile(file);
      if (/timeout/i.test(name)) tally.series("timeout", name).add(1, line);
    };
    switch (row.level === "error" ? "error" : row.type) {
      case "error":
        trouble("error", textOf(metadata.message) ?? textOf(row.message));
        break;
      case "degradation":
        trouble("degradation", [textOf(metadata.kind), textOf(metadata.lane)].filter(Boolean).join(": "));
        break;
      case "tools_offered":
        for (const tool of Array.isArray(metadata.tools) ? metadata.tools : [])
          tally.series("offered", textOf(tool) ?? "unnamed").add(1);
        break;
      case "tool_called":
        tally.series("called", textOf(metadata.tool) ?? "unnamed").add(1);
        break;
      case "context_injected":
        tally.series("injected", textOf(metadata.source) ?? "unnamed").add(numberOf(metadata.bytes) ?? 0, line);
        break;
      case "findings_told":
        tally.series("told", "all").add(numberOf(metadata.count) ?? 0);
        tally.series("told", "repeats").add(numberOf(metadata.repeats) ?? 0, line);
        break;
      case "late_promised":
        tally.series("late", "unsettled").add(1, line);
        break;
      case "late_findings":
        if (metadata.promised) tally.series("late", "unsettled").add(-1);
        tally.series("late", metadata.outdated ? "outdated" : "delivered").add(numberOf(metadata.count) ?? 0, line);
        break;
      case "client_connected":
        this.#link(this.clients, metadata.clientPid, time);
        break;
      case "window_connected":
        this.#link(this.owners, metadata.hubPid, time);
        this.#arrive("window", line);
        break;
      case "own_hub_started":
        this.#arrive("own", line);
        break;
    }
  }

  #arrive(hub: "window" | "own", line: string): void {
    const event = this.#hub === undefined ? "connects" : this.#hub === hub ? "reconnects" : "moves between hubs";
    this.tally.series("session", event).add(1, line);
    this.#hub = hub;
  }

  #link(links: Map<number, number>, pid: unknown, time: number): void {
    if (typeof pid === "number" && pid !== this.pid) links.set(pid, Math.max(time, links.get(pid) ?? 0));
  }
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
