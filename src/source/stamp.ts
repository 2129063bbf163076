import { lstatSync, type Stats } from "node:fs";

/** A stamp that matches no file. */
export const NO_STAMP = "";

/** File times move in steps: a clock tick on most file systems, and up to two seconds on old ones. */
const [FINE_STEP_MS, COARSE_STEP_MS] = [25, 2000];

/** Whether the file was written so shortly before `now` that another write could leave its times as they are. */
export function isRecent({ ctimeMs }: Stats, now: number): boolean {
  return Math.abs(now - ctimeMs) < (ctimeMs % 1000 === 0 ? COARSE_STEP_MS : FINE_STEP_MS);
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
