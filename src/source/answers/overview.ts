import type { OutlineSymbol, Overview } from "../api.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { LiveIndex } from "../live-index.ts";

export function overview({ catalog, progress }: LiveIndex): Overview {
  const files = [...catalog.files.values()]
    .map(({ path, facts: { language, lines, bytes, symbols } }) => ({ path, language, lines, bytes, symbols }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const sum = (key: "lines" | "bytes" | "symbols"): number => files.reduce((total, file) => total + file[key], 0);
  const totals = { files: files.length, lines: sum("lines"), bytes: sum("bytes"), symbols: sum("symbols") };
  return { ...progress, totals, files };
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
