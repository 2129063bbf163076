import picomatch from "picomatch";

/**
 * Tests root-relative paths against a list. A plain path covers everything below it too; a glob is used as written,
 * and at any depth if it has no slash. A pattern that climbs with `..` matches nothing.
 */
export function pathMatcher(patterns: readonly string[]): (path: string) => string | undefined {
  const tests = patterns.flatMap((written) => {
    const pattern = written.replaceAll("\\", "/").replace(/^(\.?\/)+/, "");
    return pattern === "" || pattern.split("/").includes("..") ? [] : [{ written, matches: testFor(pattern) }];
  });
  return (path) => tests.find(({ matches }) => matches(path))?.written;
}

export function isGlob(pattern: string): boolean {
  return /[*?[{]/.test(pattern);
}

/** Whether the root-relative `path` is `folder` or lies below it. The root itself is the empty path. */
export function isAtOrBelow(folder: string, path: string): boolean {
  return folder === "" || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"));
}

function testFor(pattern: string): (path: string) => boolean {
  if (!isGlob(pattern)) return (path) => isAtOrBelow(pattern.replace(/\/$/, ""), path);
  const glob = pattern.includes("/") ? pattern.replace(/\/$/, "/**") : `**/${pattern}`;
  return picomatch(glob, { dot: true, nonegate: true });
}
