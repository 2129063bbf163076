import { LRUCache } from "lru-cache";
import type { Finding } from "../../protocol/findings.ts";
import type { Change, Content } from "../changes/change.ts";
import type { Checker } from "../checkers/checker.ts";
import { findingsByPath, type Lane, type LaneContext, type LaneResult, type LaneRun } from "./lane.ts";
import type { RunTool } from "./tool-runner.ts";

/** Each run has its own time limit, so a whole project goes in runs of this many files. */
const FILES_PER_RUN = 25;

type Version = { path: string; content: Content };

/** A tool that checks any text that it is given, so the baseline can be worked out after the write. */
export class TextLane implements Lane {
  readonly row: Checker["row"];
  readonly name: string;
  readonly needsTrust = true;
  readonly #checker: Checker;
  readonly #runTool: RunTool;
  readonly #known = new LRUCache<string, Finding[]>({ maxSize: 20_000, sizeCalculation: ({ length }) => length + 10 });
  #lastRunAt = -Infinity;

  constructor(checker: Checker, runTool: RunTool) {
    this.row = checker.row;
    this.name = checker.name;
    this.#checker = checker;
    this.#runTool = runTool;
  }

  async warm(path: string, content: Content, context: LaneContext): Promise<void> {
    // One file starts the tool. The agent reads far more files than it edits.
    if (performance.now() - this.#lastRunAt > 60_000) await this.#findings([{ path, content }], context);
  }

  async check(changes: Change[], run: LaneRun): Promise<LaneResult> {
    const current = changes.flatMap(({ path, after }) => (after ? [{ path, content: after }] : []));
    const now = await this.#findings(current, run);
    // A remembered baseline may predate a change of rules, so it is worked out afresh before anything is blamed.
    const toRecheck = changes.flatMap(({ path, before }) => {
      const blames = before && hasMore(now.get(path) ?? [], this.#known.get(key({ path, content: before })) ?? []);
      return blames ? [{ path, content: before }] : [];
    });
    const fresh = await this.#findings(toRecheck, run);
    const observations = changes.flatMap(({ path, before, after }) => {
      const found = after ? now.get(path) : [];
      const earlier = before ? (fresh.get(path) ?? this.#known.get(key({ path, content: before }))) : undefined;
      return found && (after || earlier?.length) ? [{ path, now: found, earlier: before === null ? [] : earlier }] : [];
    });
    return { observations };
  }

  /** A file that the tool ignores has no entry. */
  async #findings(versions: Version[], context: LaneContext): Promise<Map<string, Finding[]>> {
    const found = new Map<string, Finding[]>();
    for (let start = 0; start < versions.length; start += FILES_PER_RUN) {
      this.#lastRunAt = performance.now();
      const batch = versions.slice(start, start + FILES_PER_RUN);
      const files = batch.map(({ path, content }) => ({ path, text: content.text }));
      const { findings, ignored } = await this.#runTool(this.#checker, files, context);
      const byPath = findingsByPath(findings);
      for (const version of batch.filter(({ path }) => !ignored.includes(path))) {
        const own = byPath.get(version.path) ?? [];
        found.set(version.path, own);
        this.#known.set(key(version), own);
      }
    }
    return found;
  }
}

function key({ path, content }: Version): string {
  return `${content.hash} ${path}`;
}

/** Whether some message occurs more often in `now` than in `earlier`. */
function hasMore(now: Finding[], earlier: Finding[]): boolean {
  const balance = new Map<string, number>();
  for (const { message } of earlier) balance.set(message, (balance.get(message) ?? 0) - 1);
  for (const { message } of now) balance.set(message, (balance.get(message) ?? 0) + 1);
  return [...balance.values()].some((surplus) => surplus > 0);
}
