import type { Lines } from "../lines.ts";
import { type LineRange, type Region, type SourceSymbol, TOP_LEVEL } from "../outline.ts";

/** A longer stretch is split into blocks, at blank lines where it has them. */
const MAX_REGION_LINES = 60;
const MIN_BLOCK_LINES = 25;
/** A symbol this short is one region, whatever it contains. */
const UNDIVIDED_LINES = 8;
/** Comments, decorators and attributes, which belong to the declaration below them. */
const PREAMBLE = /^\s*(?:\/[/*]|\*|#(?!include|define|endif|if|pragma)|@|\[[A-Z]|template\b)/;

/** Divides a file into regions: one for each symbol with its comments, and blocks for all that lies between. */
export function coverWithRegions(lines: Lines, symbols: readonly SourceSymbol[]): Region[] {
  const regions: Region[] = [];
  const members = new Map<number, number[]>();
  symbols.forEach(({ parent }, index) => {
    if (!members.get(parent)?.push(index)) members.set(parent, [index]);
  });

  const addBlocks = (range: LineRange, symbol: number): void => {
    const previous = regions.at(-1);
    if (range.startLine > range.endLine) return;
    // Blank lines and closing brackets are not worth a region of their own.
    if (
      previous &&
      range.endLine - range.startLine < UNDIVIDED_LINES &&
      /^[\s\])};,]*(end\s*)*$/.test(lines.span(range))
    ) {
      previous.endLine = range.endLine;
    } else for (const block of blocks(lines, range)) regions.push({ ...block, symbol });
  };

  const cover = (range: LineRange, owner: number): void => {
    let next = range.startLine;
    const isDivided =
      owner === TOP_LEVEL || symbols[owner]?.kind === "heading" || range.endLine - range.startLine >= UNDIVIDED_LINES;
    for (const index of (isDivided && members.get(owner)) || []) {
      const member = symbols[index] as SourceSymbol;
      const earliest = Math.max(next, (symbols[owner]?.startLine ?? 0) + 1);
      if (member.startLine < earliest || member.endLine > range.endLine) continue;
      const startLine = member.kind === "heading" ? member.startLine : preambleStart(lines, member.startLine, earliest);
      addBlocks({ startLine: next, endLine: startLine - 1 }, owner);
      cover({ startLine, endLine: member.endLine }, index);
      next = member.endLine + 1;
    }
    addBlocks({ startLine: next, endLine: range.endLine }, owner);
  };

  cover({ startLine: 1, endLine: lines.count }, TOP_LEVEL);
  return regions;
}

/** The first line of the comments and decorators directly above `line`. */
export function preambleStart(lines: Lines, line: number, earliest = 1): number {
  let start = line;
  while (start > earliest) {
    const above = lines.line(start - 1).trim();
    if (above.endsWith("*/") && !above.includes("/*")) {
      start--;
      while (start > earliest && !lines.line(start).includes("/*")) start--;
    } else if (PREAMBLE.test(above)) start--;
    else break;
  }
  return start;
}

function* blocks(lines: Lines, { startLine, endLine }: LineRange): Generator<LineRange> {
  while (endLine - startLine >= MAX_REGION_LINES) {
    const limit = Math.min(startLine + MAX_REGION_LINES - 1, endLine - UNDIVIDED_LINES);
    let end = startLine + MIN_BLOCK_LINES;
    while (end < limit && !lines.isBlank(end)) end++;
    yield { startLine, endLine: end };
    startLine = end + 1;
  }
  yield { startLine, endLine };
}
