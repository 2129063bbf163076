import { LRUCache } from "lru-cache";
import type TypeScript from "typescript-api";
import { canonicalPath } from "../../platform/paths.ts";
import type { Observation } from "../lanes/lane.ts";
import type { TypeCheckRequest, TypeCheckResult } from "./api.ts";
import { compilerName, pathFinder } from "./file-names.ts";
import type { ProgramState } from "./program-state.ts";
import { looseFilesConfig, readProjectConfig } from "./project-config.ts";
import type { Lender } from "./syntax-trees.ts";
import { TypeProject } from "./type-project.ts";

const KEPT_PROJECTS = 8;
const IDLE_MS = 20 * 60_000;

/** What the checker takes from the tsserver that it runs in. */
export interface TypeCheckerHost {
  ts: typeof TypeScript;
  lenderFor(config: string | undefined): Lender;
  looseFileOptions(): TypeScript.CompilerOptions;
}

/** Compares two programs that differ only in the changed files, so every difference is those changes' doing. */
export class TypeChecker {
  readonly #host: TypeCheckerHost;
  readonly #projects = new LRUCache<string, TypeProject>({
    max: KEPT_PROJECTS,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(host: TypeCheckerHost) {
    this.#host = host;
  }

  check(request: TypeCheckRequest): TypeCheckResult {
    const { files } = request;
    const project = this.#projectFor(request);
    project.refresh(files.some(({ before, after }) => before === null || after === null));
    const hasBaseline = files.every(({ before }) => before !== undefined);
    const earlier = hasBaseline
      ? project.programFor(new Map(files.map(({ path, before }) => [path, before ?? null])))
      : undefined;
    const now = project.programFor(new Map(files.map(({ path, after }) => [path, after])));
    if (!request.isPlan) project.forgetAllButLatest();

    const deadline = performance.now() + request.budgetMs;
    const pathOf = pathFinder(files.map(({ path }) => path));
    const sources = [...now.program.getSourceFiles(), ...(earlier?.program.getSourceFiles() ?? [])];
    const held = [...new Set(sources.map(({ fileName }) => fileName))].filter(pathOf);
    const heldPaths = new Set(held.map(pathOf));
    const outsiders = files.filter(({ path, after }) => after !== null && !heldPaths.has(path)).map(({ path }) => path);
    const observations = request.scope === "importers" ? [] : held.map((name) => observe(name, now, earlier));
    const reshaped = held.filter((name) => now.shapeOf(name) !== earlier?.shapeOf(name));
    if (request.scope === "files") return { observations, outsiders, shapeChanged: false, leftOver: 0 };

    const affected = new Set(held);
    let leftOver = 0;
    for (const name of affectedFiles(reshaped, now, earlier, () => performance.now() < deadline)) {
      if (affected.has(name)) continue;
      affected.add(name);
      if (performance.now() < deadline) observations.push(observe(name, now, earlier));
      else leftOver++;
    }
    // A file that joins or leaves the program may take global declarations with it.
    const sameFiles = earlier?.program.getSourceFiles().length === now.program.getSourceFiles().length;
    if (earlier && earlier !== now && sameFiles && leftOver === 0) now.inherit(earlier, affected);
    return { observations, outsiders, shapeChanged: reshaped.length > 0, leftOver };
  }

  #projectFor({ config, files, alsoInclude = [] }: TypeCheckRequest): TypeProject {
    const { ts } = this.#host;
    const looseFiles = [...new Set([...files.map(({ path }) => path), ...alsoInclude])]
      .map((path) => compilerName(path))
      .sort();
    const key = config ?? looseFiles.join("\n");
    const readConfig = config
      ? () => readProjectConfig(ts, compilerName(config))
      : () => looseFilesConfig(this.#host.looseFileOptions(), looseFiles);
    const project =
      this.#projects.get(key) ?? new TypeProject(ts, readConfig, this.#host.lenderFor(config && compilerName(config)));
    this.#projects.set(key, project);
    return project;
  }
}

/** The earlier program is asked only where something is or was found, as checking a file in it costs as much again. */
function observe(name: string, now: ProgramState, earlier: ProgramState | undefined): Observation {
  const found = now.findingsOf(name);
  const before = found.length > 0 ? earlier?.findingsOf(name) : (earlier?.likelyFindingsOf(name) ?? []);
  return { path: canonicalPath(name), now: found, earlier: before };
}

/**
 * The files whose types can differ because `reshaped` changed, nearest first: their importers, and the importers of
 * each file that passes the change on. Once `hasTime` says no, no more shapes are worked out.
 */
function* affectedFiles(
  reshaped: string[],
  now: ProgramState,
  earlier: ProgramState | undefined,
  hasTime: () => boolean,
): Generator<string> {
  const changed = new Set(reshaped);
  // A set's iteration takes in what is added on the way.
  for (const name of changed) {
    // The importers of a file that is gone, or is no module now, can be seen only in the earlier program.
    const isBroken = !now.program.getSourceFile(name) || now.isGlobal(name);
    const importers = [...now.importersOf(name), ...((isBroken && earlier?.importersOf(name)) || [])];
    yield* importers;
    if (now.isGlobal(name) || earlier?.isGlobal(name)) {
      yield* now.ownFiles.map(({ fileName }) => fileName);
      return;
    }
    for (const importer of importers) {
      if (changed.has(importer)) continue;
      const passesOn =
        !hasTime() ||
        now.passesOn(importer, changed) ||
        (earlier && now.shapeOf(importer) !== earlier.shapeOf(importer));
      if (passesOn) changed.add(importer);
    }
  }
}
