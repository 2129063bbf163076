// In some languages, a file uses the others of its package without importing them.
import { posix } from "node:path";
import type { IndexedFile } from "../indexed-file.ts";
import type { Language } from "../parse/languages.ts";

/** Marks a C# `using` that holds for all files. */
export const GLOBAL_USING = "global ";

export interface Member {
  path: string;
  language: string;
  /** Its namespaces, and then its types in the first of those. */
  modules: readonly string[];
}

interface Packaging {
  /** The packages that a file declares things in. */
  homes(member: Member): readonly string[];
  /** Those that it sees, if they are not the same. */
  sees?(member: Member): string[];
}

const PACKAGING: Partial<Record<Language, Packaging>> = {
  go: { homes: ({ path }) => [posix.dirname(path)] },
  java: { homes: ({ path, modules }) => (modules.length > 0 ? modules : [`${posix.dirname(path)}/`]) },
  php: { homes: ({ modules }) => (modules.length > 0 ? modules : [""]) },
  csharp: {
    homes: ({ modules }) => (modules.length > 0 ? modules : [""]),
    sees: ({ modules }) => ["", ...modules.flatMap(withOuterNamespaces)],
  },
};

/** The files that see what any of `members` declares, without an import of their own. */
export function packageMatesOf(members: Member[], files: ReadonlyMap<string, IndexedFile>): string[] {
  return Object.entries(PACKAGING).flatMap(([language, { homes, sees = homes }]) => {
    const changed = new Set(members.filter((member) => member.language === language).flatMap(homes));
    if (changed.size === 0) return [];
    const kin = [...files.values()].filter(({ facts }) => facts.language === language);
    const isGlobal = (specifier: string): boolean =>
      specifier.startsWith(GLOBAL_USING) && changed.has(specifier.slice(GLOBAL_USING.length));
    const isSeenByAll = kin.some(({ facts }) => facts.imports.some(isGlobal));
    return kin
      .filter(({ path, facts }) => isSeenByAll || sees({ path, ...facts }).some((home) => changed.has(home)))
      .map(({ path }) => path);
  });
}

function withOuterNamespaces(name: string): string[] {
  return name.split(".").map((_, at, parts) => parts.slice(0, at + 1).join("."));
}
