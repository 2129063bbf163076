// Finds, places and reverts hunks. It works on bytes, so whatever the encoding, all outside a hunk stays as it is.
import { diffArrays } from "diff";
import type { Hunk } from "./record.ts";

/** A file with more changed lines than this is one hunk between its common start and end. */
const MAX_DIFF_LINES = 1000;

type Span = Omit<Hunk, "state">;

/** Each line with its line break, one character to a byte. */
export function linesOf(bytes: Uint8Array | null): string[] {
  return bytes
    ? (Buffer.from(bytes)
        .toString("latin1")
        .match(/[^\n]*\n|[^\n]+/g) ?? [])
    : [];
}

export function bytesOf(lines: string[]): Buffer {
  return Buffer.from(lines.join(""), "latin1");
}

export function diffLines(before: string[], after: string[]): Span[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_DIFF_LINES });
  if (!parts) return [middleOf(before, after)];
  const spans: Span[] = [];
  let [from, to] = [0, 0];
  let open: Span | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      open = { from, removed: 0, to, added: 0 };
      spans.push(open);
    }
    if (open && removed) open.removed += count;
    if (open && added) open.added += count;
    if (!added) from += count;
    if (!removed) to += count;
  }
  return spans;
}

/**
 * Where each hunk's new lines stand in `current`. A hunk has no place if anybody has since changed one of those lines,
 * or written among them; one that only removed lines needs both of its neighbours.
 */
export function placeHunks(hunks: Span[], after: string[], current: string[]): (number | undefined)[] {
  const later = diffLines(after, current);
  return hunks.map(({ to, added }) => {
    const [start, end] = added > 0 ? [to, to + added] : [to - 1, to + 1];
    let shift = 0;
    for (const change of later) {
      if (change.from + change.removed <= start) shift += change.added - change.removed;
      else if (change.from < end) return undefined;
    }
    return to + shift;
  });
}

/** `current` with the hunks put back to their lines in `before`. Nothing if one of them has no place. */
export function revertHunks(hunks: Span[], before: string[], after: string[], current: string[]): string[] | undefined {
  const places = placeHunks(hunks, after, current);
  const pieces: string[][] = [];
  let next = 0;
  for (const [index, { from, removed, added }] of hunks.entries()) {
    const place = places[index];
    if (place === undefined) return undefined;
    pieces.push(current.slice(next, place), before.slice(from, from + removed));
    next = place + added;
  }
  const lines = [...pieces, current.slice(next)].flat();
  // A line that used to end the file may have lines after it now, and its break would have to be invented.
  return lines.slice(0, -1).every((line) => line.endsWith("\n")) ? lines : undefined;
}

function middleOf(before: string[], after: string[]): Span {
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (start + end < shortest && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, removed: before.length - start - end, to: start, added: after.length - start - end };
}
