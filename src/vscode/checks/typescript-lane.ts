import type { Change, Content } from "../../checks/changes/change.ts";
import {
  type Lane,
  type LaneContext,
  type LaneResult,
  type LaneRun,
  type Observation,
  withTimeout,
} from "../../checks/lanes/lane.ts";
import type { TypeCheckRequest, TypeCheckResult } from "../../checks/typescript/api.ts";
import { configOf, SCRIPT_FILE } from "../../checks/typescript/config-of.ts";
import { groupBy } from "../../platform/collections.ts";
import { filterPaced, mapPaced } from "../../platform/pace.ts";
import { plural } from "../../platform/text.ts";
import type { Tsserver } from "./tsserver.ts";

/** How many other projects of a monorepo one change may load. */
const MAX_OTHER_PROJECTS = 4;
/** The share of `waitMs` that goes to importers. tsserver does nothing else meanwhile. */
const IMPORTER_SHARE = 0.7;
/** A listing goes in steps, so that the editor's own requests get their turn. Each looks at the whole project's disk. */
const LISTING = { leastFilesPerStep: 20, mostSteps: 100 };

type Files = TypeCheckRequest["files"];

/** The fast lane for TypeScript and JavaScript: exact texts go straight to the editor's tsserver. */
export class TypeScriptLane implements Lane {
  readonly row = "lsp";
  readonly name = "ts";
  readonly needsTrust = false;
  readonly answersFor = "tsc";
  readonly #tsserver: Tsserver;

  constructor(tsserver: Tsserver) {
    this.#tsserver = tsserver;
  }

  async warm(path: string, { text }: Content, context: LaneContext): Promise<void> {
    await this.#checkOwn(configOf(path), [{ path, after: text }], "files", context);
  }

  check(changes: Change[], run: LaneRun): Promise<LaneResult> {
    const files = changes.map(({ path, before, after }) => ({
      path,
      before: before === null ? null : before?.text,
      after: after?.text ?? null,
    }));
    if (run.isListing) return this.#list(files, run);
    return withTimeout(run.settings.tscTimeoutMs, run.signal, (signal) =>
      this.#checkChanges(files, { ...run, signal }),
    );
  }

  async #list(files: Files, run: LaneRun): Promise<LaneResult> {
    const results: TypeCheckResult[] = [];
    for (const [config, own] of await byConfig(files)) {
      const size = Math.max(LISTING.leastFilesPerStep, Math.ceil(own.length / LISTING.mostSteps));
      for (let start = 0; start < own.length; start += size) {
        const step = own.slice(start, start + size);
        const check = (signal: AbortSignal): Promise<TypeCheckResult[]> =>
          this.#checkOwn(config, step, "files", { ...run, signal });
        results.push(...(await withTimeout(run.settings.tscTimeoutMs, run.signal, check)));
      }
    }
    return { observations: merged(results) };
  }

  async #checkChanges(files: Files, context: LaneContext): Promise<LaneResult> {
    const groups = await byConfig(files);
    const results: TypeCheckResult[] = [];
    for (const [config, own] of groups) results.push(...(await this.#checkOwn(config, own, "both", context, files)));

    // Other projects of a monorepo may import the files too.
    const seen = new Set(results.flatMap(({ observations }) => observations.map(({ path }) => path)));
    const importers = results.some(({ shapeChanged }) => shapeChanged) ? await importersOf(files, context) : [];
    const unseen = await byConfig(importers.filter((path) => !seen.has(path)).map((path) => ({ path })));
    const others = [...unseen].filter(([config]) => config && !groups.has(config));
    for (const [config] of others.slice(0, MAX_OTHER_PROJECTS)) {
      results.push(await this.#ask({ config, files, scope: "importers" }, context));
    }
    const unreached = others.slice(MAX_OTHER_PROJECTS).flatMap(([, paths]) => paths);
    const leftOver = results.reduce((sum, result) => sum + result.leftOver, unreached.length);
    return {
      observations: merged(results),
      gaps: leftOver > 0 ? [`${plural(leftOver, "more affected file")}, for lack of time`] : [],
    };
  }

  /** Checks `own` in their project, and on their own those that it turns out not to hold. */
  async #checkOwn(
    config: string | undefined,
    own: Files,
    scope: TypeCheckRequest["scope"],
    context: LaneContext,
    all = own,
  ): Promise<TypeCheckResult[]> {
    const result = config ? await this.#ask({ config, files: all, scope }, context) : undefined;
    const loose = own.filter(({ path }) => !result || result.outsiders.includes(path));
    if (loose.length === 0) return result ? [result] : [];
    const alsoInclude = await filterPaced(await importersOf(loose, context), (path) => !result || !configOf(path));
    return [...(result ? [result] : []), await this.#ask({ files: loose, alsoInclude, scope }, context)];
  }

  #ask(request: Omit<TypeCheckRequest, "budgetMs">, { settings, signal }: LaneContext): Promise<TypeCheckResult> {
    return this.#tsserver.check({ ...request, budgetMs: Math.max(settings.waitMs * IMPORTER_SHARE, 500) }, signal);
  }
}

async function importersOf(files: Files, context: LaneContext): Promise<string[]> {
  const importers = await context.files.importersOf(
    files.map(({ path }) => path),
    context.signal,
  );
  return importers.filter((path) => SCRIPT_FILE.test(path));
}

/** A file that several projects hold counts as the first one sees it. */
function merged(results: TypeCheckResult[]): Observation[] {
  const observations = results.flatMap((result) => result.observations).reverse();
  return [...new Map(observations.map((observation) => [observation.path, observation])).values()];
}

async function byConfig<T extends { path: string }>(files: T[]): Promise<Map<string | undefined, T[]>> {
  const configs = new Map(await mapPaced(files, ({ path }) => [path, configOf(path)] as const));
  return groupBy(files, ({ path }) => configs.get(path));
}
