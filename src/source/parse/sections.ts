// The structure of text that has no grammar here: headings, keys and notebook cells.
import { visit } from "jsonc-parser";
import { ellipsize } from "../../platform/text.ts";
import type { Lines } from "../lines.ts";
import { nestByLines, newSymbol, type SourceSymbol, type SymbolKind } from "../outline.ts";
import { MAX_NAME_LENGTH } from "./extract.ts";
import type { Language } from "./languages.ts";

/** A line that opens a section, which lasts until the next one of the same or a lower level. */
interface Opening {
  line: number;
  level: number;
  name: string;
}

const SECTIONS: Partial<Record<Language, (lines: Lines) => SourceSymbol[]>> = {
  markdown: (lines) => sections(lines, "heading", headings(lines)),
  yaml: (lines) => sections(lines, "key", yamlKeys(lines)),
  toml: (lines) => sections(lines, "key", tomlKeys(lines)),
  notebook: cells,
};

export function findSections(language: Language, lines: Lines): SourceSymbol[] {
  return SECTIONS[language]?.(lines) ?? [];
}

function sections(lines: Lines, kind: SymbolKind, openings: Iterable<Opening>): SourceSymbol[] {
  const symbols: SourceSymbol[] = [];
  const open: { level: number; symbol: SourceSymbol }[] = [];
  const closeFrom = (level: number, endLine: number): void => {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.symbol.endLine = lines.trim({ startLine: last.symbol.startLine, endLine }).endLine;
      open.pop();
    }
  };
  for (const { line, level, name } of openings) {
    closeFrom(level, line - 1);
    const symbol = newSymbol(ellipsize(name, MAX_NAME_LENGTH), kind, { startLine: line, endLine: line });
    symbols.push(symbol);
    open.push({ level, symbol });
  }
  closeFrom(0, lines.count);
  return nestByLines(symbols);
}

function* headings(lines: Lines): Generator<Opening> {
  let fence = lines.line(1).trimEnd() === "---" ? "---" : undefined;
  for (let line = fence ? 2 : 1; line <= lines.count; line++) {
    const text = lines.line(line);
    if (fence) {
      if (text.trimStart().startsWith(fence)) fence = undefined;
      continue;
    }
    fence = /^\s*(```+|~~~+)[^`]*$/.exec(text)?.[1];
    const [, marks, title] = /^ {0,3}(#{1,6})[ \t]+(\S.*)/.exec(text) ?? [];
    const underline = /^\w/.test(text) && /^(===+|---+)\s*$/.exec(lines.line(line + 1))?.[1];
    if (marks && title) yield { line, level: marks.length, name: title.replace(/ #+$/, "").trim() };
    else if (underline) yield { line, level: underline.startsWith("=") ? 1 : 2, name: text.trim() };
  }
}

/** The keys of the top two levels. */
function* yamlKeys(lines: Lines): Generator<Opening> {
  let secondLevel: number | undefined;
  for (let line = 1; line <= lines.count; line++) {
    const [, indent, name] = /^( *)["']?([^\s#"'-][^:"']*)["']?:(?:\s|$)/.exec(lines.line(line)) ?? [];
    if (indent === undefined || !name) continue;
    secondLevel = indent ? (secondLevel ?? indent.length) : undefined;
    if (indent.length === (secondLevel ?? 0)) yield { line, level: indent.length, name };
  }
}

/** The tables, and the keys before the first of them. */
function* tomlKeys(lines: Lines): Generator<Opening> {
  let inTable = false;
  for (let line = 1; line <= lines.count; line++) {
    const table = /^\[\[?([^[\],]+)\]\]?\s*(?:#.*)?$/.exec(lines.line(line))?.[1];
    inTable ||= table !== undefined;
    const name = inTable ? table : /^([\w.-]+)\s*=/.exec(lines.line(line))?.[1];
    if (name) yield { line, level: 0, name };
  }
}

/** The cells of a notebook, at their lines in its JSON. */
function cells(lines: Lines): SourceSymbol[] {
  const symbols: SourceSymbol[] = [];
  let depth = 0;
  let cell: SourceSymbol | undefined;
  visit(lines.text, {
    onObjectBegin(_offset, _length, row, _column, path) {
      if (++depth === 2 && path()[0] === "cells") {
        cell = newSymbol(`cell ${symbols.length + 1}`, "cell", { startLine: row + 1, endLine: row + 1 });
        symbols.push(cell);
      }
      // What a cell nests is of no interest, and false skips it.
      return depth <= 2;
    },
    onObjectEnd(_offset, _length, row) {
      if (depth-- !== 2 || !cell) return;
      cell.endLine = Math.min(row + 1, lines.count);
      cell = undefined;
    },
  });
  return symbols;
}
