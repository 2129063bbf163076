import { lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import nativePath, { type PlatformPath } from "node:path";

/** Where Linux, too, takes a chain of links for a loop. */
const MAX_LINKS = 40;

/**
 * The one spelling of a path: absolute, with links resolved and in the case that the disk uses. Of a path that does not
 * exist, the part that does is resolved, and a link to nothing gives the place where a write through it would land.
 */
export function canonicalPath(path: string): string {
  let current = nativePath.resolve(path);
  for (let links = 0; links < MAX_LINKS; links++) {
    const real = realPath(current);
    if (real) return real;
    const { existing, rest, isLink } = splitAtMissing(current);
    const realStart = realPath(existing);
    const target = !realStart && isLink && linkTarget(existing);
    if (!target) return nativePath.join(realStart ?? existing, rest);
    current = nativePath.join(target, rest);
  }
  return nativePath.resolve(path);
}

/**
 * Windows resolves a mapped drive to its share, where `cmd.exe` cannot run and which the editor may not read. This puts
 * `real` back on the drive that `given` names.
 */
export function keepMappedDrive(given: string, real: string, resolveDrive: (drive: string) => string): string {
  const drive = /^[a-z]:\\/i.exec(given)?.[0].toUpperCase();
  if (!drive || !real.startsWith("\\\\")) return real;
  const { win32 } = nativePath;
  const share = resolveDrive(drive);
  return isWithin(share, real, win32) ? win32.join(drive, win32.relative(share, real)) : real;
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

function realPath(path: string): string | undefined {
  try {
    return keepMappedDrive(path, realpathSync.native(path), realpathSync.native);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EISDIR" ? realPathOnVirtualDrive(path) : undefined;
  }
}

/** Windows cannot name the files of some RAM disks and shared folders. The editor spells a drive in lower case. */
function realPathOnVirtualDrive(path: string): string | undefined {
  try {
    return realpathSync(path).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  } catch {
    return undefined;
  }
}

/** From the top down, so that the cost is that of the part that exists, however long the rest is. */
function splitAtMissing(path: string): { existing: string; rest: string; isLink: boolean } {
  let end = nativePath.parse(path).root.length;
  let isLink = false;
  while (end < path.length) {
    const separator = path.indexOf(nativePath.sep, end + 1);
    const next = separator < 0 ? path.length : separator;
    const entry = entryAt(path.slice(0, next));
    if (!entry) break;
    end = next;
    isLink = entry.isSymbolicLink();
  }
  return { existing: path.slice(0, end), rest: path.slice(end), isLink };
}

function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function linkTarget(link: string): string | undefined {
  try {
    return nativePath.resolve(canonicalPath(nativePath.dirname(link)), readlinkSync(link));
  } catch {
    return undefined;
  }
}
