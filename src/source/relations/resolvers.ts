import { posix } from "node:path";
import type { Language } from "../parse/languages.ts";
import { GLOBAL_USING } from "./package-mates.ts";
import { firstFile, foldersAbove, KEY, mayExist, nearestEndingIn, type Project, type Resolver } from "./project.ts";
import { resolveScript } from "./resolve-script.ts";

/** `a.b:c` stands for `from a.b import c`. */
const resolvePython: Resolver = (specifier, from, project) => {
  const [, dots = "", module = "", member] = /^(\.*)([^:]*):?(.*)$/s.exec(specifier) ?? [];
  const path = module.replaceAll(".", "/");
  const locate = (name: string): string[] =>
    dots
      ? firstFile(project, pythonFiles(posix.join(from, "../".repeat(dots.length), name)))
      : pythonModule(name, from, project);
  const submodule = member ? locate(path ? `${path}/${member}` : member) : [];
  return submodule.length > 0 ? submodule : locate(path);
};

function pythonFiles(module: string): string[] {
  return [`${module}/__init__.py`, `${module}.py`, `${module}.pyi`];
}

/** An absolute import starts in a folder that is no package itself, or above a root that is one. */
function pythonModule(path: string, from: string, project: Project): string[] {
  const isPackage = (folder: string): boolean => firstFile(project, [`${folder}/__init__.py`]).length > 0;
  const [top = ""] = path.split("/", 1);
  if (top === project.rootName && isPackage(".")) {
    return firstFile(project, pythonFiles(path.slice(top.length + 1) || "."));
  }
  if (!pythonFiles(path).some((file) => mayExist(project, file))) return [];
  const starts = [...foldersAbove(from), "src"].filter((folder) => !isPackage(folder));
  const near = firstFile(
    project,
    starts.flatMap((start) => pythonFiles(`${start}/${path}`)),
  );
  if (near.length > 0) return near;
  const isTopPackage = (file: string): boolean => !isPackage(posix.join(file, "../.."));
  const [key] = nearestEndingIn(project, `${top}/__init__.py`, from, isTopPackage);
  const [entry] = key ? project.find(key) : [];
  return entry ? firstFile(project, pythonFiles(posix.join(entry, "../..", path))) : [];
}

const resolveGo: Resolver = (specifier, _from, project) => {
  const modules = project.fromConfig("go", (read) =>
    [...project.configsNamed("go.mod")].map((file) => ({
      name: /^module\s+"?([^\s"]+)/m.exec(read(file) ?? "")?.[1],
      folder: posix.dirname(file),
    })),
  );
  const inModules = modules
    .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
    .map(({ name = "", folder }) => posix.join(folder, specifier.slice(name.length)));
  // The standard library has no prefix, and a root inside a module lacks the start of each path.
  const inRoot = [specifier, specifier.split(`/${project.rootName}/`)[1]].flatMap((folder) => folder ?? []);
  return [...inModules, ...inRoot].map(KEY.package).filter((key) => project.find(key).size > 0);
};

/** Cargo makes each of these the root of a crate, so its modules lie beside it. */
const CARGO_TARGET = /(^|\/)src\/bin\/[^/]+$|^(?!(.*\/)?src\/)(.*\/)?((tests|examples|benches)\/[^/]+|build\.rs)$/;
const RUST_STEPS = new Map([
  ["self", "."],
  ["super", ".."],
]);

const resolveRust: Resolver = (specifier, from, project) => {
  const segments = specifier.split("::").map((segment) => segment.trim());
  const crate = foldersAbove(from).find((folder) => crateRoot(folder, project).length > 0) ?? posix.dirname(from);
  let folder = CARGO_TARGET.test(from)
    ? posix.dirname(from)
    : from.replace(/(^|\/)(mod|lib|main)\.rs$|\.rs$/, "") || ".";
  const isRelative = /^(crate|self|super)$/.test(segments[0] ?? "");
  if (!isRelative) {
    const name = segments[0] ?? "";
    const [key] = [name, name.replaceAll("_", "-")].flatMap((at) => nearestEndingIn(project, `${at}/src/lib.rs`, from));
    const [library] = key ? project.find(key) : [];
    if (library) [folder, segments[0]] = [posix.dirname(library), "self"];
  }
  let found: string[] = [];
  for (const segment of segments) {
    folder = segment === "crate" ? crate : posix.join(folder, RUST_STEPS.get(segment) ?? segment);
    const keys = [...firstFile(project, [`${folder}.rs`, `${folder}/mod.rs`]), ...crateRoot(folder, project)];
    if (keys.length === 0 && segment !== "self") break;
    found = keys;
  }
  return found;
};

function crateRoot(folder: string, project: Project): string[] {
  return firstFile(project, [`${folder}/lib.rs`, `${folder}/main.rs`]);
}

/** `a.b.C.d` names a member of a type, a type or a namespace: the longest that some file declares. */
const resolveQualified: Resolver = (specifier, _from, project) => {
  const exact = KEY.module(specifier);
  if (project.find(exact).size > 0) return [exact];
  const owner = specifier.slice(0, Math.max(0, specifier.lastIndexOf(".")));
  const isType = (file: string): boolean => owner.endsWith(`.${posix.parse(file).name}`);
  return [...project.find(KEY.module(owner))].some(isType) ? [KEY.module(owner)] : [];
};

/** A path beside the importer, or else on a search path, which any folder may be. */
function byPath(extension = ""): Resolver {
  return (specifier, from, project) => {
    const path = (specifier.endsWith(extension) ? specifier : specifier + extension).replaceAll("\\", "/");
    const beside = firstFile(project, [posix.join(posix.dirname(from), path)]);
    if (beside.length > 0) return beside;
    const found = nearestEndingIn(project, posix.normalize(path), from);
    const [top, ...rest] = path.split("/");
    return found.length > 0 || top !== project.rootName ? found : firstFile(project, [posix.join(...rest)]);
  };
}

export const RESOLVERS: Partial<Record<Language, Resolver>> = {
  typescript: resolveScript,
  tsx: resolveScript,
  javascript: resolveScript,
  python: resolvePython,
  go: resolveGo,
  rust: resolveRust,
  java: resolveQualified,
  csharp: (specifier, ...rest) => resolveQualified(specifier.replace(GLOBAL_USING, ""), ...rest),
  php: (specifier, ...rest) => (/\.(php|inc)$/.test(specifier) ? byPath() : resolveQualified)(specifier, ...rest),
  c: byPath(),
  cpp: byPath(),
  ruby: byPath(".rb"),
  bash: byPath(),
  css: byPath(),
};
