import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { type Change, type Content, readContent } from "../../checks/changes/change.ts";
import type { DiskMark } from "../../checks/changes/disk.ts";
import { reshapedNames, type Shape, shapeOf } from "../../checks/changes/shape.ts";
import {
  type Lane,
  type LaneContext,
  type LaneResult,
  type LaneRun,
  type Observation,
  withTimeout,
} from "../../checks/lanes/lane.ts";
import { plural, splitLines } from "../../platform/text.ts";
import type { Finding } from "../../protocol/findings.ts";
import { flatMapInTurns } from "../in-turns.ts";
import { DiagnosticsSnapshot } from "./diagnostics-snapshot.ts";
import type { Reader } from "./reader.ts";

/** Each needs a tab for a moment, so more files than this are not checked, and no more importers are. */
const MAX_FILES = 20;
const MAX_IMPORTERS = 8;

const REASONS = {
  silent: "got no answer from its server",
  unsaved: "has unsaved changes, which its server sees in place of the file",
  stale: "was not reloaded by the editor",
};

/** What was known of one version of a file. */
interface Baseline {
  findings: Finding[] | undefined;
  shape: Shape;
  /** The findings hold for as long as no other file changes. */
  mark: DiskMark | undefined;
  readAt: number;
}

/** Any language's diagnostics, as its extension or our own server publishes them in the editor. */
export class PublishedLane implements Lane {
  readonly row = "lsp";
  readonly readsDisk = true;
  readonly name: string;
  readonly needsTrust: boolean;
  readonly #reader: Reader;
  readonly #baselines = new LRUCache<string, Baseline>({ max: 200 });
  readonly #elsewhere = new LRUCache<string, DiagnosticsSnapshot>({ max: 20 });

  constructor(name: string, reader: Reader) {
    this.name = name;
    this.needsTrust = reader.startsServer;
    this.#reader = reader;
  }

  async warm(path: string, content: Content, context: LaneContext): Promise<void> {
    // Once the language's timing is known, a read does not get a tab.
    if (this.#reader.isStudied) await this.#reader.load(path, context);
    else await this.#takeBaseline(path, content, context, () => {});
  }

  async prepare(path: string, content: Content, context: LaneContext): Promise<void> {
    const known = this.#baselines.get(keyOf(path, content));
    const isCurrent =
      known?.findings &&
      this.#reader.holdsSince(path, known.readAt) &&
      (await known.mark?.changesSince(context.signal))?.length === 0;
    if (!isCurrent) await this.#takeBaseline(path, content, context);
    this.#elsewhere.set(keyOf(path, content), new DiagnosticsSnapshot());
  }

  check(changes: Change[], run: LaneRun): Promise<LaneResult> {
    // Once for the server to start, and once for it to answer.
    const timeoutMs = 2 * run.settings.tscTimeoutMs;
    return withTimeout(timeoutMs, run.signal, (signal) => this.#check(changes, { ...run, signal }));
  }

  async #check(changes: Change[], run: LaneRun): Promise<LaneResult> {
    const present = changes.flatMap(({ path, after }) => (after ? [{ path, content: after }] : []));
    const asked = present.slice(0, MAX_FILES);
    const gaps =
      present.length > asked.length
        ? [`${plural(present.length - asked.length, "file")} beyond the first ${MAX_FILES}`]
        : [];
    const before =
      changes.map((change) => change.before && this.#elsewhere.get(keyOf(change.path, change.before))).find(Boolean) ??
      new DiagnosticsSnapshot();
    const mark = await run.files.mark(run.signal);
    const shapes = new Map(
      await Promise.all(asked.map(async ({ path, content }) => [path, await this.#shape(path, content, run)] as const)),
    );
    const names = changes.flatMap(({ path, before }) =>
      reshapedNames((before && this.#baselines.get(keyOf(path, before))?.shape) || [], shapes.get(path) ?? []),
    );
    const importers = await this.#importersUsing(names, changes, run);

    let isDeferred = false;
    const onSilence = (): void => {
      isDeferred = true;
      run.defer("its server is silent so far, which is no confirmed pass");
    };
    const { readings, others } = await this.#reader.read(asked, importers, run, run.isListing ? () => {} : onSilence);
    const observations: Observation[] = [];
    for (const { path, before, after } of changes) {
      const reading = readings.get(path);
      if (!after || !reading) continue;
      const findings = Array.isArray(reading) ? reading : undefined;
      this.#baselines.set(keyOf(path, after), {
        findings,
        shape: shapes.get(path) ?? [],
        mark,
        readAt: performance.now(),
      });
      const earlier = before === null ? [] : before && this.#baselines.get(keyOf(path, before))?.findings;
      if (Array.isArray(reading))
        observations.push({ path, now: reading, earlier: before?.hash === after.hash ? reading : earlier });
      else if (!(isDeferred && reading === "silent")) gaps.push(`${basename(path)} ${REASONS[reading]}`);
    }
    const observed = await flatMapInTurns(others, ([path, now]) => {
      const earlier = before.findingsOf(path);
      // Some servers repeat all that they know of the project after each change.
      const isRepeat = !importers.some((importer) => importer.path === path) && isDeepStrictEqual(now, earlier);
      return isRepeat ? [] : [this.#observeOther(path, now, earlier, names)];
    });
    return { observations: [...observations, ...observed], gaps };
  }

  async #takeBaseline(path: string, content: Content, context: LaneContext, onSilence?: () => void): Promise<void> {
    const [mark, shape] = await Promise.all([context.files.mark(context.signal), this.#shape(path, content, context)]);
    const baseline: Baseline = { findings: undefined, shape, mark, readAt: 0 };
    this.#baselines.set(keyOf(path, content), baseline);
    const reading = (await this.#reader.read([{ path, content }], [], context, onSilence)).readings.get(path);
    if (Array.isArray(reading)) Object.assign(baseline, { findings: reading, readAt: performance.now() });
  }

  async #shape(path: string, { text }: Content, { files, signal }: LaneContext): Promise<Shape> {
    return shapeOf(await files.outline(path, signal), text);
  }

  async #importersUsing(
    names: string[],
    changes: Change[],
    { files, signal }: LaneContext,
  ): Promise<{ path: string; content: Content }[]> {
    if (names.length === 0) return [];
    const changed = changes.map(({ path }) => path);
    const importers = (await files.importersOf(changed, signal)).filter((path) => !changed.includes(path));
    const users: { path: string; content: Content }[] = [];
    for (const path of importers) {
      const content = readContent(path);
      if (content && mentions(content.text, names)) users.push({ path, content });
      if (users.length === MAX_IMPORTERS) break;
    }
    return users;
  }

  /** Where nobody had looked at a file before, only problems that concern the changed names are worth telling. */
  #observeOther(path: string, now: Finding[], published: Finding[] | undefined, names: string[]): Observation {
    const content = readContent(path);
    const known = content ? this.#baselines.get(keyOf(path, content)) : undefined;
    const earlier = published ?? known?.findings;
    if (content)
      this.#baselines.set(keyOf(path, content), { shape: [], readAt: 0, ...known, findings: now, mark: undefined });
    if (earlier) return { path, now, earlier };
    const lines = splitLines(content?.text ?? "");
    return {
      path,
      now: now.filter(({ message, line }) => mentions(`${message}\n${lines[line - 1]}`, names)),
      earlier: undefined,
    };
  }
}

function keyOf(path: string, { hash }: Content): string {
  return `${hash} ${path}`;
}

function mentions(text: string, names: string[]): boolean {
  const words = new Set(text.match(/[\p{L}\p{N}_$]+/gu));
  return names.some((name) => words.has(name));
}
