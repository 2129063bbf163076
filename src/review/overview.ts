// What is still to be reviewed, in the shape that a list or an editor shows.
import { join } from "node:path";
import { groupBy } from "../platform/collections.ts";
import { mapPaced } from "../platform/pace.ts";
import { displayPath } from "../platform/paths.ts";
import { decodeText, splitLines } from "../platform/text.ts";
import { placeHunks } from "./hunks.ts";
import { type Hunk, isUndoable, type Step } from "./record.ts";
import { planRevert } from "./revert.ts";
import type { Review, Target } from "./review.ts";

/** Each needs a comparison with the present text, on every keystroke. */
const MARKED_STEPS = 50;

export interface PendingFile {
  path: string;
  kind: "created" | "changed" | "deleted";
  added: number;
  removed: number;
  isUndoable: boolean;
}

export interface PendingPrompt {
  session: string;
  label: string;
  prompt: string;
  title: string;
  at: number;
  files: PendingFile[];
}

export interface PlacedHunk {
  target: Target;
  /** By index. A hunk that only removed lines has none, and sits before `line`. */
  line: number;
  added: number;
  removed: number;
}

/** Newest first. */
export function pendingPrompts({ root, store }: Review): PendingPrompt[] {
  const prompts = store.all().flatMap(({ session, label, prompts, steps }) =>
    [...groupBy(steps.filter(isPending), ({ prompt }) => prompt)].map(([prompt, own]) => ({
      session,
      label,
      prompt,
      title: prompts.find(({ id }) => id === prompt)?.title ?? "",
      at: own.at(-1)?.at ?? 0,
      files: [...groupBy(own, ({ path }) => path)]
        .map(([path, ofFile]) => pendingFile(join(root, path), ofFile))
        .sort((a, b) => (a.path < b.path ? -1 : 1)),
    })),
  );
  return prompts.sort((a, b) => b.at - a.at);
}

/** The pending hunks of a file's latest changes that still stand in `text`, which may be an editor's unsaved one. */
export async function placedHunks({ root, store }: Review, path: string, text: () => string): Promise<PlacedHunk[]> {
  const relativePath = displayPath(root, path);
  const latest = store
    .all()
    .flatMap(({ session, steps }) =>
      steps
        .filter((step) => step.path === relativePath && isUndoable(step) && isPending(step))
        .map((step) => ({ session, step })),
    )
    .sort((a, b) => a.step.at - b.step.at)
    .slice(-MARKED_STEPS);
  const lines = latest.length > 0 ? splitLines(text()) : [];
  const placed = await mapPaced(latest, ({ session, step }) => {
    const after = store.bytesOf(step.after);
    const places = after ? placeHunks(step.hunks, splitLines(decodeText(after)), lines) : [];
    return step.hunks.flatMap(({ state, added, removed }, index) => {
      const line = places[index];
      const target = { session, path, hunk: { step: step.id, index } };
      return state === "pending" && line !== undefined ? [{ target, line, added, removed }] : [];
    });
  });
  return placed.flat();
}

/** The file without the target's pending hunks; where others' work is in the way, as it was before them. */
export async function contentWithout(
  review: Review,
  target: Target & { path: string },
): Promise<Uint8Array | null | undefined> {
  const chosen = review.choose(target, ["pending"]);
  const { files, conflicts } = await planRevert(review.root, chosen, review.store);
  return conflicts.length > 0 ? review.store.bytesOf(chosen[0]?.step.before) : files[0]?.bytes;
}

/** The session whose undo is the latest of all. */
export function latestUndo({ store }: Review): { session: string; at: number } | undefined {
  const undos = store.all().flatMap(({ session, undos }) => undos.map(({ at }) => ({ session, at })));
  return undos.sort((a, b) => b.at - a.at)[0];
}

function isPending({ hunks }: Step): boolean {
  return hunks.some(({ state }) => state === "pending");
}

function pendingFile(path: string, steps: Step[]): PendingFile {
  const hunks = steps.flatMap((step) => step.hunks).filter(({ state }) => state === "pending");
  const sum = (key: keyof Pick<Hunk, "added" | "removed">): number =>
    hunks.reduce((total, hunk) => total + hunk[key], 0);
  const kind = steps.at(-1)?.after === null ? "deleted" : steps[0]?.before === null ? "created" : "changed";
  return { path, kind, added: sum("added"), removed: sum("removed"), isUndoable: steps.every(isUndoable) };
}
