import { realpathSync } from "node:fs";
import nativePath, { type PlatformPath } from "node:path";

/**
 * The one spelling of a path: absolute, with links resolved and in the case that the disk uses.
 * Of a path that does not exist, the part that does is resolved.
 */
export function canonicalPath(path: string): string {
  const absolute = nativePath.resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch {
    const parent = nativePath.dirname(absolute);
    return parent === absolute ? absolute : nativePath.join(canonicalPath(parent), nativePath.basename(absolute));
  }
}

/** Whether `path` is `folder` or lies below it. Both must be canonical. */
export function isWithin(folder: string, path: string, rules: PlatformPath = nativePath): boolean {
  const relative = rules.relative(folder, path);
  return relative !== ".." && !relative.startsWith(`..${rules.sep}`) && !rules.isAbsolute(relative);
}

/** The deepest of `folders` that holds `path`. */
export function deepestHolder(
  folders: readonly string[],
  path: string,
  rules: PlatformPath = nativePath,
): string | undefined {
  return folders.filter((folder) => isWithin(folder, path, rules)).sort((a, b) => b.length - a.length)[0];
}

/** `path` as a person or a model reads it: relative to `from`, with forward slashes. */
export function displayPath(from: string, path: string, rules: PlatformPath = nativePath): string {
  return rules.relative(from, path).replaceAll(rules.sep, "/") || ".";
}

/** `folder` and its parents, nearest first, ending at `top` or else at the filesystem's root. */
export function* foldersUp(folder: string, top?: string): Generator<string> {
  for (let current = folder; ; current = nativePath.dirname(current)) {
    yield current;
    if (current === top || current === nativePath.dirname(current)) return;
  }
}
