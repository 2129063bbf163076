import { inert } from "../../platform/blocks.ts";
import { plural, splitLines, textEnd, textStart } from "../../platform/text.ts";
import type { Excerpt } from "../../protocol/ide.ts";

export interface TextLimit {
  lines: number;
  characters: number;
}

/** The excerpt as a block's body: all of it if it fits, else both ends around a line that says it is cut. */
export function excerptText(excerpt: Excerpt | undefined, limit: TextLimit): string | undefined {
  if (!excerpt || limit.lines === 0) return undefined;
  const { head, tail, totalCharacters, totalLines } = excerpt;
  const headLines = splitLines(head);
  const isWhole = tail === undefined && !excerpt.headTruncated && head.length >= totalCharacters;
  const text = headLines.join("\n");
  if (isWhole && headLines.length <= limit.lines && text.length <= limit.characters) return inert(text.toWellFormed());

  const tailLines = isWhole ? headLines : splitLines(tail ?? "");
  const start = textStart(headLines.slice(0, Math.ceil(limit.lines / 2)).join("\n"), limit.characters / 2);
  const end = textEnd(tailLines.slice(-Math.floor(limit.lines / 2)).join("\n"), limit.characters / 2);
  const size = [totalLines && plural(totalLines, "line"), plural(totalCharacters, "character")].filter(Boolean);
  const parts = [start, `[… cut here; the whole is ${size.join(", ")} …]`, end];
  return inert(parts.filter(Boolean).join("\n").toWellFormed());
}
