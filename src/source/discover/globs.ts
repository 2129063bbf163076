import picomatch from "picomatch";
import { type NameRules, nameRulesOf } from "./spelling.ts";

/**
 * Tests root-relative paths against a list. A plain path covers everything below it too; a glob is used as written,
 * and at any depth if it has no slash. A pattern that climbs with `..` matches nothing.
 */
export function pathMatcher(patterns: readonly string[], rules = nameRulesOf()): (path: string) => string | undefined {
  const tests = patterns.flatMap((written) => {
    const pattern = written.replaceAll("\\", "/").replace(/^(\.?\/)+/, "");
    return pattern === "" || pattern.split("/").includes("..") ? [] : [{ written, matches: testFor(pattern, rules) }];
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

/** Tests paths against globs, comparing names as the system does. */
export function globMatcher(globs: string[], { ignoresCase, composed } = nameRulesOf()): (path: string) => boolean {
  const matches = picomatch(globs.map(composed), { dot: true, nonegate: true, nocase: ignoresCase });
  return (path) => matches(composed(path));
}

function testFor(pattern: string, rules: NameRules): (path: string) => boolean {
  if (isGlob(pattern)) {
    return globMatcher([pattern.includes("/") ? pattern.replace(/\/$/, "/**") : `**/${pattern}`], rules);
  }
  const comparable = (path: string): string => rules.composed(rules.ignoresCase ? path.toLowerCase() : path);
  const folder = comparable(pattern.replace(/\/$/, ""));
  return (path) => isAtOrBelow(folder, comparable(path));
}
