// The compiler knows a file by the spelling that it met first, which may lead through a link or differ in case.
import nativePath, { type PlatformPath } from "node:path";
import { canonicalPath } from "../../platform/paths.ts";

/** As the editor names a file to tsserver: with forward slashes, and the drive in lower case. */
export function compilerName(path: string, rules: PlatformPath = nativePath): string {
  return path.replaceAll(rules.sep, "/").replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

/** Tells which of the canonical `paths` a name leads to. It asks the disk only about names that end like one. */
export function pathFinder(paths: Iterable<string>): (name: string) => string | undefined {
  const ending = (name: string): string =>
    name
      .slice(name.lastIndexOf("/") + 1)
      .normalize()
      .toLowerCase();
  const known = new Set(paths);
  const endings = new Set([...known].map((path) => ending(compilerName(path))));
  return (name) => {
    const path = endings.has(ending(name)) ? canonicalPath(name) : "";
    return known.has(path) ? path : undefined;
  };
}
