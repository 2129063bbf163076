import { extname } from "node:path";
import { filterPaced, mapPaced } from "../../platform/pace.ts";
import type { Finding } from "../../protocol/findings.ts";
import type { DiskChange } from "../../source/api.ts";
import { type Change, type Content, hashOf, readContent } from "../changes/change.ts";
import type { DiskMark } from "../changes/disk.ts";
import type { Checker, CheckerResult, FileText } from "../checkers/checker.ts";
import {
  findingsByPath,
  type Lane,
  type LaneContext,
  type LaneResult,
  type LaneRun,
  type Observation,
  Skipped,
  TimedOut,
} from "./lane.ts";
import type { RunTool } from "./tool-runner.ts";

/** A run is repeated if files changed under it, up to this many runs in all. */
const MAX_RUNS = 3;
/** Nobody waits for a warm-up, and only a run that ends leaves the build info that makes the next ones quick. */
const WARMING_PATIENCE = 4;
/** Sessions work side by side, so the baseline of one may be older than the latest run. */
const KEPT_SNAPSHOTS = 4;

/** What the tool found at one moment on disk. */
interface Snapshot {
  findings: Map<string, Finding[]>;
  /** The files that it was asked about. A compiler looks at all of its project anyway. */
  asked: Set<string>;
  mark: DiskMark;
}

/** A tool that reads the disk. Its baseline is an earlier run, if nothing but the changes has happened since. */
export class DiskLane implements Lane {
  readonly row: Checker["row"];
  readonly name: string;
  readonly needsTrust = true;
  readonly readsDisk = true;
  readonly #checker: Checker;
  readonly #runTool: RunTool;
  readonly #governs: (path: string) => boolean;
  #snapshots: Snapshot[] = [];
  #isWarming = false;
  /** The time limit that the latest run did not keep. */
  #exceededMs = 0;

  /** `governs` tells the files that this tool checks. */
  constructor(checker: Checker, runTool: RunTool, governs: (path: string) => boolean) {
    this.row = checker.row;
    this.name = checker.name;
    this.#checker = checker;
    this.#runTool = runTool;
    this.#governs = governs;
  }

  async warm(path: string, content: Content, context: LaneContext): Promise<void> {
    const [latest] = this.#snapshots;
    const { settings } = context;
    const patient = { ...settings, tscTimeoutMs: settings.tscTimeoutMs * WARMING_PATIENCE };
    if (this.#isWarming || this.#exceededMs >= patient.tscTimeoutMs) return;
    this.#isWarming = true;
    try {
      const isCurrent =
        latest && this.#covers(latest, path) && (await this.#since(latest.mark, [path], context))?.length === 0;
      if (!isCurrent) await this.#run([{ path, text: content.text }], { ...context, settings: patient });
    } finally {
      this.#isWarming = false;
    }
  }

  async check(changes: Change[], run: LaneRun): Promise<LaneResult> {
    // The agent would wait for the limit at the end of every prompt, for nothing.
    if (run.isSweep && this.#exceededMs >= run.settings.tscTimeoutMs) throw new Skipped("too slow to sweep");
    const paths = changes.map(({ path }) => path);
    const importers = run.isListing ? [] : await run.files.importersOf(paths, run.signal);
    const read = await mapPaced(new Set([...paths, ...(await filterPaced(importers, this.#governs))]), (path) => {
      const content = readContent(path);
      return content ? [{ path, text: content.text }] : [];
    });
    const files = read.flat();
    if (files.length === 0 && this.row !== "tsc") return { observations: [] };
    const candidates = this.#snapshots;
    let result = await this.#run(files, run);
    for (let runs = 1; !result && runs < MAX_RUNS; runs++) result = await this.#run(files, run);
    if (!result) throw new Error("files kept changing while it ran");

    const now = findingsByPath(result.findings);
    const { baseline, isExact } = await this.#baselineOf(changes, candidates, run);
    const nearby = new Set([...paths, ...importers]);
    const created = new Set(changes.flatMap(({ path, before }) => (before === null ? [path] : [])));
    const ignored = new Set(result.ignored);
    const checked = files.map(({ path }) => path).filter((path) => !ignored.has(path));
    const observe = (path: string): Observation => {
      const found = now.get(path) ?? [];
      if (created.has(path)) return { path, now: found, earlier: [] };
      const earlier = baseline && this.#covers(baseline, path) ? (baseline.findings.get(path) ?? []) : undefined;
      // What is missing from a run that stopped early has not been fixed.
      if (earlier && isExact)
        return { path, now: found, earlier: result.incomplete ? stillFound(earlier, found) : earlier };
      // Far from the changes, a problem of unknown age is much more likely old than new.
      const isExplained = earlier !== undefined && stillFound(found, earlier).length === found.length;
      const isTakenAsOld = !run.isListing && (isExplained || run.isSweep || !nearby.has(path));
      return { path, now: found, earlier: isTakenAsOld ? found : undefined };
    };
    const observed = new Set([
      ...checked,
      ...now.keys(),
      ...(result.incomplete ? [] : (baseline?.findings.keys() ?? [])),
    ]);
    return { observations: [...observed].map(observe), gaps: result.incomplete ? [result.incomplete] : [] };
  }

  /** Nothing if files changed while the tool ran, as its result then belongs to no one moment. */
  async #run(files: FileText[], context: LaneContext): Promise<CheckerResult | undefined> {
    const mark = await context.files.mark(context.signal);
    const result = await this.#runTool(this.#checker, files, context).catch((error) => {
      if (error instanceof TimedOut) this.#exceededMs = Math.max(this.#exceededMs, context.settings.tscTimeoutMs);
      throw error;
    });
    this.#exceededMs = 0;
    const paths = files.map(({ path }) => path);
    if (mark && (await this.#since(mark, paths, context))?.length) return undefined;
    if (mark && !result.incomplete) {
      const snapshot = { findings: findingsByPath(result.findings), asked: new Set(paths), mark };
      this.#snapshots = [snapshot, ...this.#snapshots].slice(0, KEPT_SNAPSHOTS);
    }
    return result;
  }

  /** The snapshot that only `changes` separate from the present; else the latest, which is not exact. */
  async #baselineOf(
    changes: Change[],
    candidates: Snapshot[],
    context: LaneContext,
  ): Promise<{ baseline: Snapshot | undefined; isExact: boolean }> {
    const ours = new Map(changes.map((change) => [change.path, change]));
    const moved = changes.filter(({ before, after }) => hashOf(before) !== hashOf(after));
    for (const baseline of candidates) {
      const since = await this.#since(baseline.mark, [...ours.keys()], context);
      if (!since) continue;
      const isAllOurs = since.every((change) => startsAt(ours.get(change.path), change));
      const predatesAll = moved.every(({ path }) => since.some((change) => change.path === path));
      if (isAllOurs && predatesAll) return { baseline, isExact: true };
    }
    return { baseline: candidates[0], isExact: false };
  }

  /** The changes since `mark` that could alter what the tool finds: its own sources, and any settings. */
  async #since(mark: DiskMark, paths: string[], { signal }: LaneContext): Promise<DiskChange[] | undefined> {
    const kinds = new Set([...paths.map((path) => extname(path)), ".json", ".toml", ".ini", ".cfg", ".mod"]);
    const changes = await mark.changesSince(signal);
    return changes && filterPaced(changes, ({ path }) => kinds.has(extname(path)) || this.#governs(path), signal);
  }

  #covers(snapshot: Snapshot, path: string): boolean {
    return this.row === "tsc" || snapshot.asked.has(path) || snapshot.findings.has(path);
  }
}

/** Whether `ours` begins with the content that the file had at the mark. */
function startsAt(ours: Change | undefined, { kind, previousHash }: DiskChange): boolean {
  if (ours?.before === undefined) return ours !== undefined;
  return kind === "created" ? ours.before === null : previousHash === undefined || previousHash === ours.before?.hash;
}

function stillFound(findings: Finding[], among: Finding[]): Finding[] {
  const messages = new Set(among.map(({ message }) => message));
  return findings.filter(({ message }) => messages.has(message));
}
