import { remembered } from "../../platform/collections.ts";
import type { OpenFile } from "../answers/request.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { Lines } from "../lines.ts";
import { type LineRange, qualifiedName, type SourceSymbol } from "../outline.ts";
import { ownName } from "../terms/collect.ts";
import { codeOf, offsetsOf } from "./code-text.ts";

/** Both count from 1; the column is in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

const DECLARING_WORD = /\b(class|function\*?|def|fn|func|interface|struct|enum|type|const|let|var)\s+$/;

/** One file, as far as it can be understood by names alone. */
export class NamedFile {
  readonly file: IndexedFile;
  readonly lines: Lines;
  readonly symbols: SourceSymbol[];
  readonly #mentions = new Map<string, Position[]>();
  #code: string | undefined;

  constructor({ file, lines }: OpenFile) {
    this.file = file;
    this.lines = lines;
    this.symbols = file.outline.symbols;
  }

  /** The text without its comments and strings. */
  get code(): string {
    this.#code ??= codeOf(this.lines.text, this.file.facts.language);
    return this.#code;
  }

  /** Where `name` stands in the code. */
  mentionsOf(name: string): Position[] {
    return remembered(this.#mentions, name, () => offsetsOf(name, this.code).map((at) => this.#positionAt(at)));
  }

  /** The code on either side of `name` at `position`, within its line. */
  around({ line, column }: Position, name: string): { before: string; after: string } {
    const start = this.lines.offsetOf(line);
    const at = start + column - 1;
    return {
      before: this.code.slice(start, at),
      after: this.code.slice(at + name.length, this.lines.offsetOf(line + 1)),
    };
  }

  /** Where the declaration spells its own name. Decorators and receivers can spell it earlier. */
  namePositionOf(symbol: SourceSymbol): Position {
    const name = ownName(symbol);
    const own = this.mentionsOf(name).filter(({ line }) => holdsLine(symbol, line));
    const isDeclaring = (at: Position): boolean => DECLARING_WORD.test(this.around(at, name).before);
    const isCalled = (at: Position): boolean => /^\s*[(<]/.test(this.around(at, name).after);
    const first = own.find((at) => isDeclaring(at) || !/^\s*@/.test(this.around(at, name).before)) ?? own[0];
    const candidates = symbol.kind === "class" ? own : own.filter(({ line }) => line === first?.line);
    const named = symbol.kind === "function" || symbol.kind === "method" ? candidates.find(isCalled) : undefined;
    const isAssigned = first && /^\s*[=:]/.test(this.around(first, name).after);
    const found = isAssigned ? first : (candidates.find(isDeclaring) ?? named ?? first);
    const column = Math.max(0, this.lines.line(symbol.startLine).indexOf(name)) + 1;
    return found ?? { line: symbol.startLine, column };
  }

  /** The innermost symbol that holds `line`. */
  symbolAt(line: number): SourceSymbol | undefined {
    return this.symbols.findLast((symbol) => holdsLine(symbol, line));
  }

  nameOf(symbol: SourceSymbol): string {
    return qualifiedName(this.symbols, symbol);
  }

  #positionAt(offset: number): Position {
    const line = this.lines.lineAt(offset);
    return { line, column: offset - this.lines.offsetOf(line) + 1 };
  }
}

export function holdsLine({ startLine, endLine }: LineRange, line: number): boolean {
  return startLine <= line && line <= endLine;
}
