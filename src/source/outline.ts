// What the index knows of a file's structure. Lines count from 1, and ranges include both ends.

const SYMBOL_KINDS = [
  "function",
  "method",
  "class",
  "interface",
  "struct",
  "enum",
  "type",
  "impl",
  "module",
  "variable",
  "property",
  "macro",
  "rule",
  "key",
  "heading",
  "cell",
] as const;

export type SymbolKind = (typeof SYMBOL_KINDS)[number];

/** Stands where a symbol's index would, for whatever lies outside all symbols. */
export const TOP_LEVEL = -1;

export interface LineRange {
  startLine: number;
  endLine: number;
}

export interface SourceSymbol extends LineRange {
  name: string;
  kind: SymbolKind;
  /** The index of the symbol that contains it, which always comes earlier. */
  parent: number;
  /** The names that it calls, outside the symbols that it contains. */
  calls: string[];
  /** The names of the types that it extends or implements. */
  supertypes: string[];
}

/** The unit of search. A file's regions follow one another and cover every line once. */
export interface Region extends LineRange {
  /** The index of the innermost symbol that holds it, comments included. A fallback region has `TOP_LEVEL`. */
  symbol: number;
}

export interface Outline {
  symbols: SourceSymbol[];
  regions: Region[];
  /** The names that are called outside all symbols. */
  calls: string[];
}

type PackedSymbol = [string, number, number, number, number, string[]?, string[]?];
type PackedOutline = [symbols: PackedSymbol[], regions: [endLine: number, symbol: number][], calls: string[]];

/** An outline as bytes, which are several times smaller than its objects and quick to pass on and store. */
export function packOutline({ symbols, regions, calls }: Outline): Uint8Array {
  const packSymbol = ({ name, kind, startLine, endLine, parent, calls, supertypes }: SourceSymbol): PackedSymbol => {
    const packed: PackedSymbol = [name, SYMBOL_KINDS.indexOf(kind), startLine, endLine, parent];
    if (calls.length + supertypes.length > 0) packed.push(calls, supertypes);
    return packed;
  };
  const packed: PackedOutline = [symbols.map(packSymbol), regions.map((at) => [at.endLine, at.symbol]), calls];
  return new TextEncoder().encode(JSON.stringify(packed));
}

export function unpackOutline(packed: Uint8Array): Outline {
  const [symbols, regions, calls]: PackedOutline = JSON.parse(new TextDecoder().decode(packed));
  return {
    symbols: symbols.map(([name, kind, startLine, endLine, parent, calls = [], supertypes = []]) => {
      return { name, kind: SYMBOL_KINDS[kind] as SymbolKind, startLine, endLine, parent, calls, supertypes };
    }),
    regions: regions.map(([endLine, symbol], at) => ({ startLine: (regions[at - 1]?.[0] ?? 0) + 1, endLine, symbol })),
    calls,
  };
}

export function newSymbol(name: string, kind: SymbolKind, range: LineRange, parent = TOP_LEVEL): SourceSymbol {
  return { name, kind, startLine: range.startLine, endLine: range.endLine, parent, calls: [], supertypes: [] };
}

/** `symbols` in source order, each with its parent set from the lines that it spans. */
export function nestByLines(symbols: SourceSymbol[]): SourceSymbol[] {
  const sorted = symbols.toSorted((a, b) => a.startLine - b.startLine || b.endLine - a.endLine);
  const open: number[] = [];
  sorted.forEach((symbol, index) => {
    const holds = (outer?: SourceSymbol): boolean =>
      !outer || (outer.endLine >= symbol.endLine && outer.endLine > outer.startLine);
    while (!holds(sorted[open.at(-1) ?? TOP_LEVEL])) open.pop();
    symbol.parent = open.at(-1) ?? TOP_LEVEL;
    open.push(index);
  });
  return sorted;
}

/** The symbols that contain `symbol`, innermost first. Namespaces are left out. */
export function ownersOf(symbols: readonly SourceSymbol[], symbol: SourceSymbol): SourceSymbol[] {
  const owners: SourceSymbol[] = [];
  for (let owner = symbols[symbol.parent]; owner; owner = symbols[owner.parent]) {
    if (owner.kind !== "module") owners.push(owner);
  }
  return owners;
}

/** The symbols that only namespaces contain, without those. */
export function outerSymbols(symbols: readonly SourceSymbol[]): SourceSymbol[] {
  return symbols.filter(({ kind, parent }) => kind !== "module" && (symbols[parent]?.kind ?? "module") === "module");
}

/** The index of the region in which `symbol` starts. */
export function regionOf({ regions }: Outline, symbol: SourceSymbol): number {
  return regions.findIndex(({ endLine }) => endLine >= symbol.startLine);
}

/** A symbol's name after that of its owner, such as `Client.send`. */
export function qualifiedName(symbols: readonly SourceSymbol[], symbol: SourceSymbol): string {
  const [owner] = symbol.kind === "heading" ? [] : ownersOf(symbols, symbol);
  return owner ? `${owner.name}.${symbol.name}` : symbol.name;
}

export function overlaps(a: LineRange, b: LineRange): boolean {
  return a.startLine <= b.endLine && b.startLine <= a.endLine;
}

export function lineCount({ startLine, endLine }: LineRange): number {
  return endLine - startLine + 1;
}
