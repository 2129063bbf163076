import { printable } from "../../platform/text.ts";
import type { Evidence } from "../../protocol/source-methods.ts";
import { type LineRange, lineCount, qualifiedName, type Region } from "../outline.ts";
import { preambleStart } from "../parse/cover.ts";
import type { Question } from "../retrieve/question.ts";
import { scanWords, type Term } from "../terms/words.ts";
import { fenced, placeLabel, sizeOf } from "./page.ts";
import type { OpenFile } from "./request.ts";

/** What a plain fence adds to the lines in it. */
export const FENCE_BYTES = 8;
/** In lines. A long comment is shown only above code that says little by itself. */
const SHORT = { comment: 15, code: 4 };

/** Evidence that points at a passage, without its lines. */
export function pointAt({ file, lines }: OpenFile, passage: Region, path: string, why: string): Evidence {
  const { symbols } = file.outline;
  const symbol = symbols[passage.symbol];
  return {
    path,
    ...lines.trim(passage),
    ...(symbol && { symbol: qualifiedName(symbols, symbol), kind: symbol.kind }),
    why,
  };
}

/** The lines to show for a passage: with the comment above it if that is worth its room, else alone, else its best part. */
export function excerptOf(open: OpenFile, passage: Region, question: Question, bytes: number): LineRange | undefined {
  const { file, lines } = open;
  const symbol = file.outline.symbols[passage.symbol];
  const own = lines.trim(passage);
  const fits = (range: LineRange): boolean => sizeOf(lines.span(range)) + FENCE_BYTES <= bytes;
  if (symbol?.startLine === own.startLine && symbol.kind !== "heading") {
    const commented = { ...own, startLine: preambleStart(lines, own.startLine) };
    const isWorthIt = own.startLine - commented.startLine <= SHORT.comment || lineCount(own) <= SHORT.code;
    if (isWorthIt && fits(commented)) return commented;
  }
  if (fits(own)) return own;

  const anchor = bestLine(open, own, question, symbol?.startLine);
  const range = { startLine: anchor, endLine: anchor };
  let room = bytes - FENCE_BYTES;
  const take = (line: number): boolean => {
    if (line < own.startLine || line > own.endLine || sizeOf(lines.line(line)) > room) return false;
    room -= sizeOf(lines.line(line));
    range.startLine = Math.min(range.startLine, line);
    range.endLine = Math.max(range.endLine, line);
    return true;
  };
  if (!take(anchor)) return undefined;
  // Code says more after a match than before it.
  while ([take(range.endLine + 1), take(range.endLine + 1), take(range.startLine - 1)].includes(true));
  return lines.trim(range);
}

/** A line that says what and why, and then the lines if the evidence has them. */
export function renderEvidence({ path, symbol, kind, why, text, ...range }: Evidence): string {
  const head = [placeLabel(path, range), symbol && `${kind} ${printable(symbol)}`, why && `(${printable(why)})`];
  return head.filter(Boolean).join(" ") + (text === undefined ? "" : `\n${fenced(text)}`);
}

/** The line with the most of the question's words. A declaration has one word's head start. */
function bestLine({ lines }: OpenFile, range: LineRange, question: Question, declarationLine = 0): number {
  const wanted = new Set(question.words.map(({ term }) => term));
  let best = { line: range.startLine, score: 0 };
  for (let line = range.startLine; line <= range.endLine; line++) {
    const found = new Set<Term>();
    scanWords(
      lines.text,
      lines.offsetOf(line),
      lines.offsetOf(line + 1),
      (term) => wanted.has(term) && found.add(term),
    );
    const score = found.size + (line === declarationLine ? 1.5 : 0);
    if (score > best.score) best = { line, score };
  }
  return best.line;
}
