import { posix } from "node:path";
import type { Lines } from "../lines.ts";
import { type Outline, ownersOf, type SourceSymbol } from "../outline.ts";
import { TermTableBuilder } from "./term-table.ts";
import { FIELD, type Field, scanWords, spellingOf, type Term, termOf } from "./words.ts";

/** Kinds that mention a name which is declared elsewhere, or is no name in the code at all. */
const NOT_DECLARATIONS = new Set<SourceSymbol["kind"]>(["impl", "key", "heading", "cell", "rule"]);

/** The term table of one file. Its path counts towards the first region, and a symbol towards the one it starts in. */
export function collectTerms(path: string, lines: Lines, { symbols, regions, calls }: Outline): Int32Array {
  const table = new TermTableBuilder();
  const addWords = (field: Field, text: string): void =>
    scanWords(text, 0, text.length, (term) => table.add(term ^ field));
  const addNames = (field: Field, names: string[]): void => {
    for (const name of names) table.add(termOf(name) ^ field);
  };
  let words = 0;
  const addText = (term: Term): void => {
    table.add(term);
    words++;
  };

  let next = 0;
  regions.forEach(({ startLine, endLine }, index) => {
    if (index === 0) {
      const [folder, name] = [posix.dirname(path), baseName(path)];
      addWords(FIELD.text, `${folder} ${name}`);
      addWords(FIELD.folder, folder);
      addWords(FIELD.fileName, name);
      addNames(FIELD.calls, calls);
    }
    for (let symbol = symbols[next]; symbol && symbol.startLine <= endLine; symbol = symbols[++next]) {
      addWords(FIELD.name, symbol.name);
      addNames(FIELD.calls, symbol.calls);
      addNames(FIELD.extends, symbol.supertypes);
      if (NOT_DECLARATIONS.has(symbol.kind)) continue;
      const name = [ownName(symbol)];
      addNames(FIELD.declares, name);
      table.add(spellingOf(ownName(symbol)) ^ FIELD.declares);
      if (symbol.kind !== "method" && ownersOf(symbols, symbol).length === 0) addNames(FIELD.declaresAtTop, name);
    }
    words = 0;
    scanWords(lines.text, lines.offsetOf(startLine), lines.offsetOf(endLine + 1), addText);
    table.endRegion(words);
  });
  return table.build();
}

/** The name that stands for a file: its own without the extension, or its folder's if it is that folder's entry. */
export function baseName(path: string): string {
  const { dir, name } = posix.parse(path);
  return dir && /^(index|mod|__init__)$/.test(name) ? posix.basename(dir) : name;
}

/** The name without the qualifier that some declarations carry, as in `Engine.Run` or `Parser::parse`. */
export function ownName({ name }: SourceSymbol): string {
  return name.slice(Math.max(name.lastIndexOf("."), name.lastIndexOf(":"), name.lastIndexOf("\\")) + 1) || name;
}
