// Lines, indentation and edits of plain text.
import { decline, type Span, type TextEdit } from "./job.ts";

const NAME_PART = "[\\p{ID_Continue}$]";

export function applyEdits(
  text: string,
  edits: readonly TextEdit[],
  span: Span = { start: 0, end: text.length },
): string {
  let result = "";
  let done = span.start;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < done || edit.end > span.end) decline("two of its edits overlap");
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done, span.end);
}

export function lineBreakOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

/** The offset at which each line starts. */
export function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n|\r|\n/g), (match) => match.index + match[0].length)];
}

/** Counted from 1. */
export function lineNumberAt(text: string, offset: number): number {
  return lineStarts(text.slice(0, offset)).length;
}

export function lineStartAt(text: string, offset: number): number {
  while (offset > 0 && text[offset - 1] !== "\n" && text[offset - 1] !== "\r") offset--;
  return offset;
}

/** Where the line ends, before its break. */
export function lineEndAt(text: string, offset: number): number {
  while (offset < text.length && text[offset] !== "\n" && text[offset] !== "\r") offset++;
  return offset;
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStartAt(text, offset), offset + 1))?.[0] ?? "";
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStartAt(text, offset), offset).trim() === "";
}

/** One step of the file's indentation. */
export function indentUnitOf(text: string, fallback: string): string {
  return /^\S.*[{:]\s*[\r\n](\t| +)[^\s*]/m.exec(text)?.[1] ?? fallback;
}

/** Whether JavaScript or Python calls a method of this name by itself. */
export function isCalledImplicitly(name: string): boolean {
  return /^(constructor|toJSON|toString|valueOf|then|__.*__)$/.test(name);
}

export function isIdentifier(name: string): boolean {
  return new RegExp(`^#?[\\p{ID_Start}_$]${NAME_PART}*$`, "u").test(name);
}

/** Finds `word` wherever it is not part of a longer name. */
export function wordPattern(word: string): RegExp {
  return new RegExp(`(?<!${NAME_PART})${literalPattern(word)}(?!${NAME_PART})`, "gu");
}

export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
