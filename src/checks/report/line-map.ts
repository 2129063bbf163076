import { diffArrays } from "diff";

/** Beyond this many changed lines, a file counts as rewritten. */
const MAX_DIFF_LINES = 1000;

/** A label for each line of two versions, by index. A kept line has one label in both, as do the sides of a hunk. */
export interface LineLabels {
  before: number[];
  after: number[];
}

export function labelLines(before: string[], after: string[]): LineLabels {
  const parts = diffArrays(before, after, { maxEditLength: MAX_DIFF_LINES });
  if (!parts) return { before: before.map(() => 0), after: after.map(() => 0) };
  const labels: LineLabels = { before: [], after: [] };
  let label = 0;
  for (const { added, removed, count } of parts) {
    for (let line = 0; line < count; line++) {
      const isKept = !added && !removed;
      if (isKept) label++;
      if (!added) labels.before.push(label);
      if (!removed) labels.after.push(label);
      if (isKept) label++;
    }
  }
  return labels;
}
