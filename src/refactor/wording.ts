// What the model is told about an edit.
import { formatPatch, structuredPatch } from "diff";
import { decodeText, plural, printable, textStart } from "../platform/text.ts";
import { bytesIfAny } from "../platform/write-all.ts";
import type { RefactorResult } from "../protocol/refactor-methods.ts";
import type { Solution } from "./backends.ts";
import type { Job } from "./job.ts";
import { applyEdits, lineNumberAt } from "./layout.ts";
import type { Place, PlannedFile } from "./plan.ts";

const MAX_LISTED = 12;
const MAX_DIFF_LENGTH = 24_000;
/** Past this many changed lines in a file, finding the shortest diff takes too long. */
const MAX_DIFF_EDITS = 4000;

export function filesOf({ show }: Place, plan: PlannedFile[]): RefactorResult["files"] {
  return plan.flatMap(({ path, before, movedTo }): RefactorResult["files"] => {
    if (movedTo) return [{ path: show(path), change: "moved", to: show(movedTo) }];
    const isMoved = plan.some((other) => other.movedTo === path);
    return isMoved ? [] : [{ path: show(path), change: before === null ? "created" : "changed" }];
  });
}

export function summaryOf({ root, backend, files, applied, notes }: Omit<RefactorResult, "text">): string {
  const names = files.map(({ path, change, to }) =>
    to ? `${path} → ${to}` : change === "created" ? `${path} (new)` : path,
  );
  const head = `${applied ? "Changed" : "Would change"} ${plural(files.length, "file")} in ${root} (backend: ${backend}): ${listed(names)}`;
  return [head, ...notes].map(printable).join("\n");
}

export function diffOf({ show }: Place, plan: PlannedFile[], isSecret: (path: string) => boolean): string {
  const patches = plan.flatMap(({ path, before, after, movedTo }) => {
    if (plan.some((other) => other.movedTo === path)) return [];
    const now = movedTo ? plan.find((other) => other.path === movedTo)?.after : after;
    const names = [before === null ? "/dev/null" : `a/${show(path)}`, `b/${show(movedTo ?? path)}`] as const;
    const options = { context: 2, maxEditLength: MAX_DIFF_EDITS };
    const patch = isSecret(path)
      ? undefined
      : structuredPatch(...names, before ?? "", now ?? "", undefined, undefined, options);
    const headers = { includeIndex: false, includeUnderline: false, includeFileHeaders: true };
    return patch ? formatPatch(patch, headers) : `--- ${names[0]}\n+++ ${names[1]}\n(not shown)\n`;
  });
  const diff = patches.join("");
  return diff.length > MAX_DIFF_LENGTH
    ? `${textStart(diff, MAX_DIFF_LENGTH)}\n… The rest of the diff is left out.\n`
    : diff;
}

/** After a rename: the places that still spell the old name, any of which could be a use that was missed. */
export function leftovers({ show }: Place, job: Job, { proposal, plan, mentions }: Solution): string[] {
  if (job.kind !== "rename") return [];
  const places = mentions.flatMap(({ path, offsets }) => {
    const edits = proposal.files.find((file) => file.path === path)?.edits ?? [];
    const left = offsets.filter((offset) => !edits.some(({ start, end }) => start <= offset && offset < end));
    if (left.length === 0) return [];
    const text = plan.find((file) => file.path === path)?.before ?? decodeText(bytesIfAny(path) ?? new Uint8Array());
    const lineOf = (offset: number): number => {
      const earlier = applyEdits(
        text,
        edits.filter(({ end }) => end <= offset),
        { start: 0, end: offset },
      );
      return lineNumberAt(earlier, earlier.length);
    };
    const lines = [...new Set(left.slice(0, 4).map(lineOf))];
    return `${show(path)}:${lines.join(",")}${left.length > 4 ? ",…" : ""}`;
  });
  return places.length > 0 ? [`Not changed, as a comment, a string or another ${job.symbol}: ${listed(places)}`] : [];
}

function listed(items: string[]): string {
  const more = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : "";
  return items.slice(0, MAX_LISTED).join(", ") + more;
}
