import { lineCount, type Outline, type Region, type SourceSymbol } from "../outline.ts";

/** What a reader is shown as one piece: a function with all that it contains, or else one region. */
export interface Passages {
  /** Their lines are the code alone, without the comments above it. */
  all: Region[];
  /** For each region, the index of the passage that its words count towards. */
  ofRegion: number[];
}

/** A longer function is shown block by block, and of a longer type only the head. */
const LONGEST = { function: 120, type: 50 };
const cache = new WeakMap<Outline, Passages>();

export function passagesOf(outline: Outline): Passages {
  const passages = cache.get(outline) ?? group(outline);
  cache.set(outline, passages);
  return passages;
}

export function isExecutable(symbol: SourceSymbol | undefined): boolean {
  return symbol?.kind === "function" || symbol?.kind === "method" || symbol?.kind === "variable";
}

function group({ symbols, regions }: Outline): Passages {
  const all: Region[] = [];
  const wholes = wholeFunctions(symbols);
  const ofRegion = regions.map((region) => {
    const index = wholes[region.symbol] ?? region.symbol;
    const symbol = symbols[index];
    const isHead = symbol && region.startLine <= symbol.startLine;
    let passage = region;
    if (symbol && (wholes[region.symbol] !== undefined || isHead)) {
      const isWhole = wholes[region.symbol] !== undefined || lineCount(symbol) <= LONGEST.type;
      passage = { startLine: symbol.startLine, endLine: isWhole ? symbol.endLine : region.endLine, symbol: index };
    }
    const last = all.at(-1);
    // The comments above a symbol may fill several regions before the one that it starts in.
    if (last?.symbol === passage.symbol && last.startLine === passage.startLine) all.pop();
    return all.push(passage) - 1;
  });
  return { all, ofRegion };
}

/** For each symbol, the outermost function that holds it and is short enough. An overload has its implementation. */
function wholeFunctions(symbols: SourceSymbol[]): (number | undefined)[] {
  const wholes: (number | undefined)[] = [];
  symbols.forEach((symbol, index) => {
    const isShort = isExecutable(symbol) && lineCount(symbol) <= LONGEST.function;
    wholes.push(wholes[symbol.parent] ?? (isShort ? index : undefined));
  });
  for (let index = symbols.length - 2; index >= 0; index--) {
    const [symbol, next] = [symbols[index], symbols[index + 1]] as [SourceSymbol, SourceSymbol];
    const isSignature = symbol.kind === "function" && symbol.calls.length === 0;
    if (isSignature && next.name === symbol.name && next.parent === symbol.parent) wholes[index] = wholes[index + 1];
  }
  return wholes;
}
