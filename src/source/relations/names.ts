// Relations by name: declarations, calls and supertypes. Without types, every symbol of that name counts.
import type { IndexedFile } from "../indexed-file.ts";
import type { SourceSymbol } from "../outline.ts";
import { ownName } from "../terms/collect.ts";
import { FIELD, type Field, termOf } from "../terms/words.ts";

export interface SymbolPlace {
  file: IndexedFile;
  symbol: SourceSymbol;
}

type Files = Iterable<IndexedFile>;

export function declarationsOf(name: string, files: Files): Generator<SymbolPlace> {
  return symbolsWith(FIELD.declares, name, files, (symbol) => symbol.kind !== "impl" && ownName(symbol) === name);
}

export function callersOf(name: string, files: Files): Generator<SymbolPlace> {
  return symbolsWith(FIELD.calls, name, files, ({ calls }) => calls.includes(name));
}

export function subtypesOf(name: string, files: Files): Generator<SymbolPlace> {
  return symbolsWith(FIELD.extends, name, files, ({ supertypes }) => supertypes.includes(name));
}

/** The term rules out nearly all files without unpacking them; `isMatch` then compares the exact name. */
function* symbolsWith(
  field: Field,
  name: string,
  files: Files,
  isMatch: (symbol: SourceSymbol) => boolean,
): Generator<SymbolPlace> {
  const term = termOf(name) ^ field;
  for (const file of files) {
    if (file.terms.has(term)) for (const symbol of file.outline.symbols) if (isMatch(symbol)) yield { file, symbol };
  }
}
