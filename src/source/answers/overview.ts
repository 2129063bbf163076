import type { NamedRegion, OutlineSymbol, Overview, Survey, SurveyedFile } from "../api.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { LiveIndex } from "../live-index.ts";
import { languageOf } from "../parse/languages.ts";

const NOT_ANALYSED = { lines: 0, symbols: 0, symbolLines: 0 };

export function overview({ catalog, progress }: LiveIndex): Overview {
  const files = [...catalog.files.values()]
    .map(({ path, facts: { language, lines, bytes, symbols } }) => ({ path, language, lines, bytes, symbols }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const sum = (key: "lines" | "bytes" | "symbols"): number => files.reduce((total, file) => total + file[key], 0);
  const totals = { files: files.length, lines: sum("lines"), bytes: sum("bytes"), symbols: sum("symbols") };
  return { ...progress, totals, files };
}

export function survey({ catalog, tree, builder, progress }: LiveIndex): Survey {
  const pending = new Set(builder.pendingPaths());
  const leftOut = new Map([...tree.skipped, ...catalog.rejected]);
  const files = [...new Set([...tree.files.keys(), ...leftOut.keys()])].map((path): SurveyedFile => {
    const facts = catalog.files.get(path)?.facts;
    const { lines, symbols, symbolLines } = facts ?? NOT_ANALYSED;
    const [language, bytes] = [facts?.language ?? languageOf(path), tree.files.get(path)?.size ?? 0];
    const reason = pending.has(path) ? undefined : leftOut.get(path);
    const state = reason ? "leftOut" : facts && !pending.has(path) ? "fresh" : "pending";
    return { path, language, bytes, lines, symbols, symbolLines, state, reason };
  });
  return { ...progress, files };
}

export function namedRegions({ outline: { regions, symbols } }: IndexedFile): NamedRegion[] {
  return regions.map(({ startLine, endLine, symbol }) => ({ startLine, endLine, symbol: symbols[symbol]?.name }));
}

export function outlineTree(file: IndexedFile): OutlineSymbol[] {
  const outermost: OutlineSymbol[] = [];
  const all: OutlineSymbol[] = [];
  for (const { name, kind, startLine, endLine, parent } of file.outline.symbols) {
    const symbol = { name, kind, startLine, endLine, children: [] };
    (all[parent]?.children ?? outermost).push(symbol);
    all.push(symbol);
  }
  return outermost;
}
