import { lstatSync, type Stats } from "node:fs";

/** A stamp that matches no file. */
export const NO_STAMP = "";

/** File times move in steps: a clock tick on most file systems, and up to two seconds on old ones. */
const [FINE_STEP_MS, COARSE_STEP_MS] = [25, 2000];

/** Changes whenever the file does, provided that it was not `isRecent` when the stamp was taken. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

/** Whether the file was written so shortly before `now` that another write could leave its times as they are. */
export function isRecent({ ctimeMs }: Stats, now: number): boolean {
  return Math.abs(now - ctimeMs) < (ctimeMs % 1000 === 0 ? COARSE_STEP_MS : FINE_STEP_MS);
}

/** The stamp of whatever is at `path`, which may be nothing. */
export function stampOfFile(path: string): string {
  const stats = statsOf(path);
  return stats ? stampOf(stats) : NO_STAMP;
}

/** What is at `path` itself, without following a link. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // A parent has become a file, or may not be entered.
    return undefined;
  }
}
