// Imports of TypeScript and JavaScript: relative paths, the aliases of tsconfig.json, and a workspace's own packages.
import { posix } from "node:path";
import { parseSettings } from "../../settings/jsonc.ts";
import { isJsonObject, type JsonObject } from "../../settings/layers.ts";
import { firstFile, foldersAbove, KEY, type Project, type Resolver } from "./project.ts";

/** Patterns with at most one star, and the root-relative paths that each stands for. */
type Aliases = [pattern: string, targets: string[]][];
type Read = (path: string) => string | undefined;

const SCRIPT_EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;
const MAX_EXTENDS_DEPTH = 8;

export const resolveScript: Resolver = (written, from, project) => {
  const specifier = written.replace(/\?.*/, "");
  if (/^\.\.?(\/|$)/.test(specifier)) return scriptAt(posix.join(posix.dirname(from), specifier), project);
  for (const [pattern, targets] of aliasesFor(from, project)) {
    const star = starIn(pattern, specifier);
    for (const target of star === undefined ? [] : targets) {
      const keys = scriptAt(target.split("*").join(star), project);
      if (keys.length > 0) return keys;
    }
  }
  return [];
};

function scriptAt(path: string, project: Project): string[] {
  const stem = path.replace(/\/$/, "").replace(SCRIPT_EXTENSION, "");
  const scriptsAt = (at: string): string[] =>
    [...project.find(KEY.stem(at))].filter((file) => SCRIPT_EXTENSION.test(file)).map(KEY.file);
  const direct = path.endsWith("/") ? [] : scriptsAt(stem);
  if (direct.length > 0) return direct;
  const entry = scriptsAt(posix.join(stem, "index"));
  return entry.length > 0 ? entry : firstFile(project, [path, `${path}.json`]);
}

/** What the star of `pattern` stands for in `specifier`, if that matches. */
function starIn(pattern: string, specifier: string): string | undefined {
  const [before = "", after] = pattern.split("*");
  if (after === undefined) return pattern === specifier ? "" : undefined;
  const matches = specifier.startsWith(before) && specifier.endsWith(after);
  return matches ? specifier.slice(before.length, specifier.length - after.length) : undefined;
}

function aliasesFor(from: string, project: Project): Aliases {
  const packages = project.fromConfig("packages", (read) =>
    [...project.configsNamed("package.json")].sort().flatMap((file) => packageAliases(file, read)),
  );
  return project.fromConfig(`aliases:${posix.dirname(from)}`, (read) => {
    const configs = foldersAbove(from).flatMap((folder) =>
      ["tsconfig.json", "tsconfig.app.json", "jsconfig.json"].map((name) => posix.join(folder, name)),
    );
    const manifest = foldersAbove(from)
      .map((folder) => posix.join(folder, "package.json"))
      .find(read);
    const own = manifest ? mapAliases(jsonOf(read(manifest)).imports, posix.dirname(manifest)) : [];
    return [...configs.flatMap((file) => compilerAliases(file, read, 0)), ...own, ...packages];
  });
}

function compilerAliases(file: string, read: Read, depth: number): Aliases {
  const text = read(file);
  if (text === undefined || depth > MAX_EXTENDS_DEPTH) return [];
  const { compilerOptions, extends: bases } = jsonOf(text);
  const { baseUrl, paths } = isJsonObject(compilerOptions) ? compilerOptions : ({} as JsonObject);
  const base = posix.join(posix.dirname(file), typeof baseUrl === "string" ? baseUrl : ".");
  const fromBaseUrl: Aliases = typeof baseUrl === "string" ? [["*", [posix.join(base, "*")]]] : [];
  const inherited = stringsIn(bases)
    .slice(0, 4)
    .map((path) => posix.join(posix.dirname(file), path.replace(/(\.json)?$/, ".json")));
  return [
    ...mapAliases(paths, base),
    ...fromBaseUrl,
    ...inherited.flatMap((path) => compilerAliases(path, read, depth + 1)),
  ];
}

/** A package's entry points. Where they name build output, which is not indexed, its sources are tried. */
function packageAliases(file: string, read: Read): Aliases {
  const { name, exports, source, types, main } = jsonOf(read(file));
  if (typeof name !== "string") return [];
  const folder = posix.dirname(file);
  const declared = mapAliases(exports, folder).filter(([pattern]) => pattern.startsWith("./"));
  const mainExport = isJsonObject(exports) ? exports["."] : exports;
  return [
    ...declared.map(([pattern, targets]): Aliases[number] => [name + pattern.slice(1), targets]),
    [name, stringsIn([source, mainExport, types, main, "src", "."]).map((entry) => posix.join(folder, entry))],
    [`${name}/*`, [posix.join(folder, "src/*"), posix.join(folder, "*")]],
  ];
}

/** The longest pattern goes first, as in TypeScript and Node. */
function mapAliases(map: unknown, base: string): Aliases {
  return Object.entries(isJsonObject(map) ? map : {})
    .sort(([a], [b]) => b.length - a.length)
    .map(([pattern, targets]) => [pattern, stringsIn(targets).map((target) => posix.join(base, target))]);
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function jsonOf(text = ""): JsonObject {
  return parseSettings(text).json;
}
