import { splitLines, textEnd, textStart } from "../platform/text.ts";
import type { Excerpt } from "./ide.ts";

/** Text up to this size travels whole. Of longer text, half of it is taken from each end. */
export const EXCERPT_LIMIT = { lines: 200, characters: 16_000 };

/** A text that is read in pieces, so that a huge selection costs no more than a small one. */
export interface TextSource {
  length: number;
  lineCount: number;
  slice(from: number, to: number): string;
}

export function excerptOf(source: TextSource): Excerpt {
  const totals = { totalCharacters: source.length, totalLines: source.lineCount };
  if (source.length <= EXCERPT_LIMIT.characters && source.lineCount <= EXCERPT_LIMIT.lines) {
    return { head: source.slice(0, source.length), ...totals };
  }
  const lines = EXCERPT_LIMIT.lines / 2;
  const characters = Math.min(EXCERPT_LIMIT.characters, source.length) >> 1;
  const start = splitLines(textStart(source.slice(0, characters + 1), characters));
  const end = splitLines(textEnd(source.slice(source.length - characters - 1, source.length), characters));
  return {
    head: start.slice(0, lines).join("\n"),
    tail: end.slice(-lines).join("\n"),
    ...totals,
    headTruncated: start.length <= lines,
    tailTruncated: end.length <= lines,
  };
}

export function excerptOfText(text: string): Excerpt {
  return excerptOf({
    length: text.length,
    lineCount: splitLines(text).length,
    slice: (...range) => text.slice(...range),
  });
}
