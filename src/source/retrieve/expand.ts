import type { IndexedFile } from "../indexed-file.ts";
import { type Region, regionOf, type SourceSymbol } from "../outline.ts";
import type { ImportGraph } from "../relations/import-graph.ts";
import { callersOf, declarationsOf, type SymbolPlace, subtypesOf } from "../relations/names.ts";
import { ownName } from "../terms/collect.ts";
import { passagesOf } from "./passages.ts";
import type { Hit } from "./search.ts";

export interface ExpandOptions {
  /** The files that may be returned. */
  files: IndexedFile[];
  imports: ImportGraph;
  depth: number;
  limit: number;
}

/** Each step away from a match counts for this much of the one before. */
const DECAY = 0.6;
/** Files that may name a symbol are searched, up to this many. */
const MAX_NEIGHBOURS = 200;

/** The symbols that the best hit calls, extends, is called by or is extended by, and theirs in turn, nearest first. */
export function expand(hits: Hit[], { files, imports, depth, limit }: ExpandOptions): Hit[] {
  if (limit <= 0 || depth === 0) return [];
  const byPath = new Map(files.map((file) => [file.path, file]));
  const around = (file: IndexedFile, paths: string[]): IndexedFile[] => [
    file,
    ...paths.slice(0, MAX_NEIGHBOURS).flatMap((path) => byPath.get(path) ?? []),
  ];
  const seen = new Set(hits.map(({ file, passage }) => `${passage.startLine} ${file.path}`));
  const found: Hit[] = [];
  let frontier = hits.slice(0, 1);
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    const next: Hit[] = [];
    for (const { file, passage, score } of frontier) {
      const symbol = file.outline.symbols[passage.symbol];
      if (!symbol) continue;
      const [used, users] = [imports.importsOf(file.path), imports.importersOf(file.path)];
      for (const [place, why] of relatives(symbol, around(file, used), around(file, users))) {
        const hit = { file: place.file, passage: passageOf(place), score: score * DECAY, why };
        if (seen.has(`${hit.passage.startLine} ${hit.file.path}`)) continue;
        seen.add(`${hit.passage.startLine} ${hit.file.path}`);
        next.push(hit);
        if (found.push(hit) === limit) return found;
      }
    }
    frontier = next;
  }
  return found;
}

function* relatives(symbol: SourceSymbol, used: IndexedFile[], users: IndexedFile[]): Generator<[SymbolPlace, string]> {
  const name = ownName(symbol);
  // Of several symbols with one name, there is no telling which is meant.
  const only = (target: string): SymbolPlace[] => {
    const [first, second] = declarationsOf(target, used);
    return first && !second ? [first] : [];
  };
  for (const place of symbol.supertypes.flatMap(only)) yield [place, `extended by ${name}`];
  for (const callee of symbol.calls) for (const place of only(callee)) yield [place, `called by ${name}`];
  for (const place of subtypesOf(name, users)) yield [place, `extends ${name}`];
  for (const place of callersOf(name, users)) yield [place, `calls ${name}`];
}

function passageOf({ file: { outline }, symbol }: SymbolPlace): Region {
  const { all, ofRegion } = passagesOf(outline);
  return all[ofRegion[regionOf(outline, symbol)] as number] as Region;
}
