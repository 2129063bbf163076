// Imports of TypeScript and JavaScript: relative paths, the aliases of tsconfig.json, and a workspace's own packages.
import { posix } from "node:path";
import { isJsonObject, type JsonObject } from "../../settings/layers.ts";
import { jsonOf, stringsIn } from "./config-json.ts";
import { firstFile, foldersAbove, KEY, type Project, type Resolver } from "./project.ts";

/** Patterns with at most one star, and the root-relative paths that each stands for. */
type Aliases = [pattern: string, targets: string[]][];
/** Folders are relative to the root. */
interface PathOptions {
  baseUrl?: string;
  /** Without a `baseUrl`, the targets are relative to the folder of the file that has them. */
  paths?: { map: unknown; folder: string };
}
type Read = (path: string) => string | undefined;

/** Stands for the folder of the outermost file, which extends the others. */
const CONFIG_DIR = /^\$\{configDir\}/;
const COMPILER_CONFIGS = ["tsconfig.json", "tsconfig.app.json", "jsconfig.json"];
const SCRIPT_EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;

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
  const matches =
    specifier.length >= before.length + after.length && specifier.startsWith(before) && specifier.endsWith(after);
  return matches ? specifier.slice(before.length, specifier.length - after.length) : undefined;
}

function aliasesFor(from: string, project: Project): Aliases {
  const packages = project.fromConfig("packages", (read) =>
    [...project.configsNamed("package.json")].sort().flatMap((file) => packageAliases(file, read)),
  );
  return project.fromConfig(`aliases:${posix.dirname(from)}`, () => {
    const inFolders = foldersAbove(from).map((folder) =>
      project.fromConfig(`in:${folder}`, (read) => ({
        compiler: COMPILER_CONFIGS.flatMap((name) => compilerAliases(posix.join(folder, name), read)),
        manifest: manifestAliases(folder, read),
      })),
    );
    const own = inFolders.find(({ manifest }) => manifest)?.manifest ?? [];
    return [...inFolders.flatMap(({ compiler }) => compiler), ...own, ...packages];
  });
}

function manifestAliases(folder: string, read: Read): Aliases | undefined {
  const text = read(posix.join(folder, "package.json"));
  return text === undefined ? undefined : mapAliases(jsonOf(text).imports, (target) => posix.join(folder, target));
}

function compilerAliases(config: string, read: Read): Aliases {
  const place = (folder: string, path: string): string =>
    posix.join(
      CONFIG_DIR.test(path) ? posix.dirname(config) : folder,
      path.replace(CONFIG_DIR, ".").replaceAll("\\", "/"),
    );
  const seen = new Set<string>();
  const optionsOf = (file: string): PathOptions => {
    if (seen.has(file)) return {};
    seen.add(file);
    const folder = posix.dirname(file);
    const { compilerOptions, extends: bases } = jsonOf(read(file));
    const { baseUrl, paths } = isJsonObject(compilerOptions) ? compilerOptions : ({} as JsonObject);
    return Object.assign(
      {},
      ...stringsIn(bases).map((base) => optionsOf(place(folder, base).replace(/(\.json)?$/, ".json"))),
      typeof baseUrl === "string" && { baseUrl: place(folder, baseUrl) },
      paths !== undefined && { paths: { map: paths, folder } },
    );
  };
  const { baseUrl, paths } = optionsOf(config);
  const aliases = paths ? mapAliases(paths.map, (target) => place(baseUrl ?? paths.folder, target)) : [];
  return baseUrl === undefined ? aliases : [...aliases, ["*", [posix.join(baseUrl, "*")]]];
}

/** A package's entry points. Where they name build output, which is not indexed, its sources are tried. */
function packageAliases(file: string, read: Read): Aliases {
  const { name, exports, source, types, main } = jsonOf(read(file));
  if (typeof name !== "string") return [];
  const folder = posix.dirname(file);
  const inPackage = (target: string): string => posix.join(folder, target);
  const declared = mapAliases(exports, inPackage).filter(([pattern]) => pattern.startsWith("./"));
  // Without subpaths, the keys are conditions such as `import`.
  const mainExport = isJsonObject(exports) && declared.length > 0 ? exports["."] : exports;
  return [
    ...declared.map(([pattern, targets]): Aliases[number] => [name + pattern.slice(1), targets]),
    [name, stringsIn([source, mainExport, types, main, "src", "."]).map(inPackage)],
    [`${name}/*`, [posix.join(folder, "src/*"), posix.join(folder, "*")]],
  ];
}

/** As in TypeScript and Node, a pattern without a star goes first, and then the one with the most before its star. */
function mapAliases(map: unknown, place: (target: string) => string): Aliases {
  const fixed = (pattern: string): number => (pattern.includes("*") ? pattern.indexOf("*") : Number.MAX_SAFE_INTEGER);
  return Object.entries(isJsonObject(map) ? map : {})
    .sort(([a], [b]) => fixed(b) - fixed(a) || b.length - a.length)
    .map(([pattern, targets]) => [pattern, stringsIn(targets).map(place)]);
}
