// A file in a few lines. Every word of it comes from the source: its comments, docstrings and names.
import { ellipsize, printable } from "../../platform/text.ts";
import type { Capsule } from "../../protocol/source-methods.ts";
import type { Lines } from "../lines.ts";
import { lineCount, ownersOf, qualifiedName, type SourceSymbol } from "../outline.ts";
import { preambleStart } from "../parse/cover.ts";
import { Page, rangeLabel } from "./page.ts";
import type { OpenFile } from "./request.ts";

const MAX = { keySymbols: 8, sentenceLength: 160, headerLines: 80, docstringLines: 12, commentLength: 20_000 };
const COMMENT = /\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|'''[\s\S]*?'''|(?:^[ \t]*(?:\/\/|#(?![!\w[])).*\n?)+/gm;
const COMMENT_MARKS = /^[ \t]*(?:\/\*+!?|\*+\/?|\/\/[/!]?|#+)|\*\/|"""|'''|<\/?(?:summary|p)>/gm;
const BOILERPLATE = /copyright|licen[cs]e|SPDX|coding[:=]|frozen_string|eslint|@ts-|go:build|<reference/i;

/** The capsule, cut down until its text fits in `bytes`. */
export function capsuleOf(open: OpenFile, bytes: number): { capsule: Capsule; text: string } {
  const { symbols } = open.file.outline;
  const key = keySymbols(symbols);
  const described = key.map((symbol) => ({ symbol, summary: summaryOf(open.lines, symbol) }));
  const purpose = purposeOf(open) ?? described[0]?.summary;
  const page = new Page(bytes);
  const capsule: Capsule = { keySymbols: [], responsibilities: [] };
  if (purpose && page.add(`Purpose: ${purpose}`)) capsule.purpose = purpose;
  for (const { symbol, summary } of described.sort((a, b) => a.symbol.startLine - b.symbol.startLine)) {
    const name = qualifiedName(symbols, symbol);
    const duty = summary === purpose ? undefined : summary;
    if (!page.add(`- ${rangeLabel(symbol)} ${symbol.kind} ${printable(name)}${duty ? `: ${duty}` : ""}`)) break;
    capsule.keySymbols.push(name);
    if (summary) capsule.responsibilities.push(`${name}: ${summary}`);
  }
  return { capsule, text: page.toString() };
}

/** Public before private, outer before inner, and then the largest. */
function keySymbols(symbols: SourceSymbol[]): SourceSymbol[] {
  const weight = (symbol: SourceSymbol): number =>
    lineCount(symbol) / 4 ** (ownersOf(symbols, symbol).length + Number(/^[_#]/.test(symbol.name)));
  return symbols
    .filter(({ kind }) => kind !== "module")
    .map((symbol) => ({ symbol, weight: weight(symbol) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX.keySymbols)
    .map(({ symbol }) => symbol);
}

/** The first comment above all symbols, or a document's title. */
function purposeOf({ file, lines }: OpenFile): string | undefined {
  const first = file.outline.symbols.find(({ kind }) => kind !== "module");
  if (first?.kind === "heading") return printable(first.name);
  const endLine = Math.min(MAX.headerLines, first ? preambleStart(lines, first.startLine) - 1 : lines.count);
  return endLine < 1 ? undefined : firstSentence(lines.span({ startLine: 1, endLine }));
}

function summaryOf(lines: Lines, { startLine, endLine, kind }: SourceSymbol): string | undefined {
  if (kind === "heading") return undefined;
  const top = preambleStart(lines, startLine);
  const head = lines.span({ startLine, endLine: Math.min(endLine, startLine + MAX.docstringLines) });
  const docstring = /^[^"]*?:\n\s*r?("""[\s\S]*?)(?:"""|$)/.exec(head)?.[1];
  if (docstring) return firstSentence(`${docstring}"""`);
  return top < startLine ? firstSentence(lines.span({ startLine: top, endLine: startLine - 1 })) : undefined;
}

function firstSentence(source: string): string | undefined {
  for (const [comment] of source.slice(0, MAX.commentLength).matchAll(COMMENT)) {
    const prose = comment.replace(COMMENT_MARKS, "").trim();
    const [sentence = ""] = prose.split(/(?<=[.!?])\s|\n\s*\n|\n\s*(?=@|[=~-]{3})/, 1);
    if (/^[^@]*\p{L}/u.test(sentence) && !BOILERPLATE.test(prose)) {
      return printable(ellipsize(sentence.replace(/\s+/g, " ").trim(), MAX.sentenceLength));
    }
  }
  return undefined;
}
