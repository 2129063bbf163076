import { posix } from "node:path";
import { groupBy } from "../../platform/collections.ts";
import { plural } from "../../platform/text.ts";
import { listed } from "../answers/page.ts";
import type { Request } from "../answers/request.ts";
import { isAtOrBelow } from "../discover/globs.ts";
import type { Report } from "./api.ts";
import { isCode, isScript } from "./code-text.ts";
import { isFolderEntry, isTest } from "./file-roles.ts";
import { type Import, importedUnit, Modules, oncePerImport } from "./modules.ts";

export async function reportBoundaries(request: Request, scope: string): Promise<Report> {
  const modules = await Modules.of(request, scope);
  const show = (path: string): string => request.show(path);
  const importLabel = ({ from, to }: Import): string => `${show(from)} → ${show(importedUnit(to))}`;
  const crossings = modules.crossings.toSorted((a, b) => b.imports.length - a.imports.length);
  const incoming = groupBy(crossings, ({ to }) => to);
  const outgoing = groupBy(crossings, ({ from }) => from);

  const coupling = modules.graph.modules
    .map(({ path }) => ({ path, users: incoming.get(path) ?? [], used: outgoing.get(path) ?? [] }))
    .sort((a, b) => b.users.length + b.used.length - a.users.length - a.used.length)
    .map(({ path, users, used }) => {
      const reached = groupBy(
        users.flatMap(({ imports }) => imports),
        ({ to }) => importedUnit(to),
      );
      const surface = [...reached].sort(([, a], [, b]) => b.length - a.length).map(([unit]) => show(unit));
      const through = surface.length > 0 ? ` through ${listed(surface, 3)}` : "";
      return `${show(path)}: uses ${plural(used.length, "module")}; used by ${users.length}${through}`;
    });

  const backEdges = crossings.toReversed().flatMap(({ from, to, imports }) => {
    const back = outgoing.get(to)?.find((other) => other.to === from)?.imports.length ?? 0;
    if (back < imports.length || (back === imports.length && from > to)) return [];
    return `${show(from)} → ${show(to)}, ${imports.length} against ${back}: ${listed(imports.map(importLabel), 3)}`;
  });

  const all = [...modules.imports].flatMap(([from, targets]) => oncePerImport(targets).map((to) => ({ from, to })));
  const intoPrivate = all.filter(reachesPrivate).map(importLabel);
  const isCodeFile = (path: string): boolean => isCode(request.index.catalog.files.get(path)?.facts.language ?? "");
  const intoTests = all.filter(({ from, to }) => isTest(to) && !isTest(from) && isCodeFile(to)).map(importLabel);
  const pastEntry = importsPastEntries(modules).map(importLabel);

  const total = crossings.reduce((sum, { imports }) => sum + imports.length, 0);
  return {
    summary: [
      `${plural(total, "import")} between ${plural(coupling.length, "module")}. Tests are left out.`,
      `Pairs of modules that import each other: ${backEdges.length}.`,
      ...backEdges.slice(0, 2).map((row) => `Easy to cut: ${row}`),
      `Imports into private parts: ${intoPrivate.length}; past an index file: ${pastEntry.length}; of tests: ${intoTests.length}.`,
    ],
    sections: {
      modules: { about: "Each module's coupling, and the files through which others use it.", rows: coupling },
      dependencies: {
        about: "Imports from one module to another.",
        rows: crossings.map(({ from, to, imports }) => `${show(from)} → ${show(to)}: ${imports.length}`),
      },
      mutual: { about: "The lighter direction between two modules that import each other.", rows: backEdges },
      private: { about: "Imports of an `internal` or `_name` path from outside its parent.", rows: intoPrivate },
      past_index: { about: "Imports that go round the index file which most others use.", rows: pastEntry },
      tests: { about: "Imports of tests by code that is no test.", rows: intoTests },
    },
  };
}

function reachesPrivate({ from, to }: Import): boolean {
  const parent = /^(.*)\/(internal\/|_[^_/])/.exec(importedUnit(to) === to ? to : `${importedUnit(to)}/`)?.[1];
  return parent !== undefined && !isAtOrBelow(parent, from);
}

/** An index file is a module's door only if most imports use it. In Python, an `__init__.py` is no such sign. */
function importsPastEntries(modules: Modules): Import[] {
  const scripts = new Set(modules.files.flatMap(({ path, facts }) => (isScript(facts.language) ? path : [])));
  return [...groupBy(modules.crossings, ({ to }) => to)].flatMap(([module, crossings]) => {
    const imports = crossings
      .flatMap(({ imports }) => imports)
      .filter(({ from, to }) => scripts.has(to) && !isAtOrBelow(module, from));
    const past = imports.filter(({ to }) => !isFolderEntry(to) || posix.dirname(to) !== module);
    return past.length * 2 <= imports.length ? past : [];
  });
}
