import { posix } from "node:path";

/**
 * A name by which files can be found. An import resolves to keys, so a package's many files cost one edge. Paths are
 * composed, because macOS may list a name in another Unicode form than an import has it.
 */
export const KEY = {
  file: (path: string): string => `file:${path.normalize()}`,
  /** The files with this path but for their extension. */
  stem: (path: string): string => `stem:${path.normalize()}`,
  /** The files whose path ends in this name, or in this folder and name. */
  name: (name: string): string => `name:${name.normalize()}`,
  /** The files of a Go package. */
  package: (folder: string): string => `package:${folder.normalize()}`,
  /** The files that declare this namespace, or this type in its namespace. */
  module: (name: string): string => `module:${name}`,
};

/** What a resolver may know. The graph notes each `find`, and resolves again when its answer changes. */
export interface Project {
  /** The last part of the root's path. */
  rootName: string;
  find(key: string): ReadonlySet<string>;
  /** A value that is derived from configuration files, and kept until one of them changes. */
  fromConfig<T>(id: string, derive: (read: (path: string) => string | undefined) => T): T;
  /** The configuration files that have this name. */
  configsNamed(name: string): ReadonlySet<string>;
}

/** The keys of what `specifier` imports in the file `from`. Nothing, if that lies outside the project. */
export type Resolver = (specifier: string, from: string, project: Project) => string[];

export function keysOf(path: string, modules: readonly string[]): string[] {
  const keys = [KEY.file(path), KEY.stem(path.replace(/(\.d)?\.[^./]+$/, "")), KEY.name(lastTwo(path))];
  if (path.includes("/")) keys.push(KEY.name(path.slice(path.lastIndexOf("/") + 1)));
  if (path.endsWith(".go") && !path.endsWith("_test.go")) keys.push(KEY.package(posix.dirname(path)));
  return modules.length === 0 ? keys : [...keys, ...new Set(modules.map(KEY.module))];
}

/** Whether `configsNamed` may be asked for it. */
export function isManifest(path: string): boolean {
  return /(^|\/)(package\.json|go\.mod)$/.test(path);
}

/** The key of the first of `paths` that exists. */
export function firstFile(project: Project, paths: string[]): string[] {
  for (const path of paths) {
    const key = KEY.file(/(^|\/)\.{0,2}(\/|$)/.test(path) ? posix.normalize(path) : path);
    if (project.find(key).size > 0) return [key];
  }
  return [];
}

/** False if no path ends in `tail`. Most imports name something outside the project, and this rules them out quickly. */
export function mayExist(project: Project, tail: string): boolean {
  return project.find(KEY.name(lastTwo(tail))).size > 0;
}

/** The key of the file whose path ends in `tail` and that lies nearest to `from`. */
export function nearestEndingIn(project: Project, tail: string, from: string, accept = (_: string) => true): string[] {
  const shared = (path: string): number => {
    let length = 0;
    while (length < path.length && path[length] === from[length]) length++;
    return path.lastIndexOf("/", length - 1);
  };
  const [nearest] = [...project.find(KEY.name(lastTwo(tail)))]
    .filter((path) => path !== from && `/${path}`.normalize().endsWith(`/${tail}`.normalize()) && accept(path))
    .sort((a, b) => shared(b) - shared(a) || a.length - b.length || (a < b ? -1 : 1));
  return nearest ? [KEY.file(nearest)] : [];
}

/** The folder of `path` and those above it, nearest first. The root is `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

/** A name such as `__init__.py` is everywhere, so a search that knows its folder starts from both. */
function lastTwo(path: string): string {
  return path.slice(path.lastIndexOf("/", path.lastIndexOf("/") - 1) + 1);
}
