import { posix } from "node:path";
import { groupBy, remembered } from "../../platform/collections.ts";
import { forEachPaced } from "../../platform/pace.ts";
import type { Request } from "../answers/request.ts";
import { isAtOrBelow } from "../discover/globs.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { ModuleGraph } from "./api.ts";
import { isCode } from "./code-text.ts";
import { cyclesOf, type Graph, layersOf } from "./cycles.ts";
import { isTest, isVendored } from "./file-roles.ts";

export interface Import {
  from: string;
  to: string;
}

/** A folder with more than this share of the files is too coarse to be one module. */
const SPLIT_SHARE = 0.4;

/** The code below one folder, without tests, divided into modules. */
export class Modules {
  readonly files: IndexedFile[];
  /** What each file imports, among `files` and outside them. */
  readonly imports: ReadonlyMap<string, string[]>;
  /** The imports that leave a module, for each pair of modules. */
  readonly crossings: { from: string; to: string; imports: Import[] }[];
  readonly dependencies: Graph;
  readonly graph: ModuleGraph;
  readonly #moduleOf = new Map<string, string>();

  static async of({ index: { catalog }, signal }: Request, scope: string): Promise<Modules> {
    const files = [...catalog.files.values()]
      .filter(({ path, facts }) => isAtOrBelow(scope, path) && isCode(facts.language))
      .filter(({ path }) => !isTest(scope ? path.slice(scope.length + 1) : path) && !isVendored(path))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    const imports = new Map<string, string[]>();
    await forEachPaced(files, signal, ({ path }) => imports.set(path, catalog.imports.importsOf(path)));
    return new Modules(scope, files, imports);
  }

  constructor(scope: string, files: IndexedFile[], imports: ReadonlyMap<string, string[]>) {
    this.files = files;
    this.imports = imports;
    this.#divide(scope, files);
    const members = groupBy(files, ({ path }) => this.moduleOf(path) as string);
    this.crossings = [...members].flatMap(([from, own]) => {
      const leaving = new Map<string, Import[]>();
      for (const { path } of own) {
        for (const target of oncePerImport(imports.get(path) ?? [])) {
          const to = this.moduleOf(target) ?? from;
          if (to !== from) remembered(leaving, to, () => []).push({ from: path, to: target });
        }
      }
      return [...leaving].map(([to, imports]) => ({ from, to, imports }));
    });
    const outgoing = groupBy(this.crossings, ({ from }) => from);
    this.dependencies = new Map(
      [...members.keys()].map((path) => [path, outgoing.get(path)?.map(({ to }) => to) ?? []]),
    );
    const layers = layersOf(this.dependencies);
    this.graph = {
      modules: [...members].map(([path, own]) => ({
        path,
        files: own.length,
        lines: own.reduce((sum, { facts }) => sum + facts.lines, 0),
        layer: layers.get(path) ?? 0,
      })),
      edges: this.crossings.map(({ from, to, imports }) => ({ from, to, weight: imports.length })),
      cycles: cyclesOf(this.dependencies),
    };
  }

  moduleOf(path: string): string | undefined {
    return this.#moduleOf.get(path);
  }

  #divide(folder: string, files: IndexedFile[]): void {
    const partOf = ({ path }: IndexedFile): string => {
      const end = path.indexOf("/", folder.length + 1);
      return end < 0 ? folder : path.slice(0, end);
    };
    for (const [part, own] of groupBy(files, partOf)) {
      const holdsPackages = /(^|\/)(src|lib|packages|apps|crates)$/.test(part);
      if (part !== folder && (holdsPackages || own.length > this.files.length * SPLIT_SHARE)) this.#divide(part, own);
      else for (const { path } of own) this.#moduleOf.set(path, part);
    }
  }
}

/** What an import names: a file, or in Go a whole package. */
export function importedUnit(path: string): string {
  return path.endsWith(".go") ? posix.dirname(path) : path;
}

export function oncePerImport(targets: string[]): string[] {
  return [...new Map(targets.map((target) => [importedUnit(target), target])).values()];
}
