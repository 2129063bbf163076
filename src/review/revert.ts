import { join } from "node:path";
import { forEachPaced } from "../platform/pace.ts";
import { canonicalPath, isWithin } from "../platform/paths.ts";
import { bytesIfAny } from "../platform/write-all.ts";
import { bytesOf, linesOf, revertHunks } from "./hunks.ts";
import type { Hunk, Step } from "./record.ts";
import type { ReviewStore } from "./store.ts";

export interface Chosen {
  step: Step;
  hunks: Hunk[];
}

export interface Conflict {
  path: string;
  reason: "changed" | "unsaved" | "unknown";
  /** The file before the change that could not be undone, to show beside the present one. */
  earlier?: Uint8Array | null;
}

export interface Reverted {
  path: string;
  relativePath: string;
  current: Buffer | null;
  bytes: Buffer | null;
  mode: number | undefined;
}

/** Works out what the files would hold without the chosen hunks, and writes nothing. `chosen` is oldest first. */
export async function planRevert(
  root: string,
  chosen: Chosen[],
  store: ReviewStore,
): Promise<{ files: Reverted[]; conflicts: Conflict[] }> {
  const files = new Map<string, Reverted>();
  const conflicts = new Map<string, Conflict>();
  await forEachPaced(chosen.toReversed(), undefined, ({ step, hunks }) => {
    const path = join(root, step.path);
    if (conflicts.has(path)) return;
    const [before, after] = [store.bytesOf(step.before), store.bytesOf(step.after)];
    if (before === undefined || after === undefined) {
      conflicts.set(path, { path, reason: "unknown" });
      return;
    }
    // A link that has taken the file's place would lead the write somewhere else.
    const isSameFile = isWithin(root, path) && canonicalPath(path) === path;
    const file = files.get(path) ?? (isSameFile ? unchanged(path, step.path) : undefined);
    const bytes = file && revertStep(hunks, before, after, file.bytes);
    if (file && bytes !== undefined) files.set(path, { ...file, bytes, mode: step.mode });
    else conflicts.set(path, { path, reason: "changed", earlier: before });
  });
  return {
    files: [...files.values()].filter(({ current, bytes }) => !areSame(current, bytes)),
    conflicts: [...conflicts.values()],
  };
}

function unchanged(path: string, relativePath: string): Reverted {
  const current = bytesIfAny(path);
  return { path, relativePath, current, bytes: current, mode: undefined };
}

/** Nothing if that would take away what somebody else has written since. */
function revertStep(
  hunks: Hunk[],
  before: Buffer | null,
  after: Buffer | null,
  current: Buffer | null,
): Buffer | null | undefined {
  // Somebody has put the file back already.
  if (areSame(current, before)) return before;
  if (before === null || after === null || current === null) return areSame(current, after) ? before : undefined;
  const lines = revertHunks(hunks, linesOf(before), linesOf(after), linesOf(current));
  return lines && bytesOf(lines);
}

function areSame(a: Buffer | null, b: Buffer | null): boolean {
  return a === null || b === null ? a === b : a.equals(b);
}
