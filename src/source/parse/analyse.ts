import type { Analysis } from "../indexed-file.ts";
import { Lines } from "../lines.ts";
import { lineCount, type Outline, outerSymbols, packOutline, regionOf, TOP_LEVEL } from "../outline.ts";
import type { Snapshot } from "../snapshot.ts";
import { collectTerms } from "../terms/collect.ts";
import { coverWithRegions } from "./cover.ts";
import { extractStructure, type Structure } from "./extract.ts";
import { withTree } from "./grammars.ts";
import { type Language, languageOf } from "./languages.ts";
import { findSections } from "./sections.ts";
import { SYNTAXES } from "./syntax/all.ts";

const GENERATED = /@generated|do not edit|auto-?generated|automatically generated/i;
const HEADER_LENGTH = 600;

/** All that the index keeps of one file. With a `parserFault`, the grammar is left alone and regions are generic. */
export async function analyse(path: string, snapshot: Snapshot, parserFault?: string): Promise<Analysis> {
  const { lines } = snapshot;
  const language = languageOf(path, lines.text);
  const { symbols, calls, ...found } = await findStructure(parserFault ? "text" : language, lines);
  const regions = coverWithRegions(lines, symbols);
  const outline = { symbols, regions, calls };
  const facts = {
    language,
    bytes: snapshot.size,
    lines: lines.count,
    symbols: symbols.length,
    regions: regions.length,
    symbolLines: regions.reduce((sum, region) => sum + (region.symbol === TOP_LEVEL ? 0 : lineCount(region)), 0),
    mainRegion: mainRegion(outline),
    generated: GENERATED.test(lines.text.slice(0, HEADER_LENGTH)),
    ...found,
    ...(parserFault && { parserFault }),
  };
  // A notebook keeps its pictures as long lines of base64.
  const searched = language === "notebook" ? new Lines(lines.text.replace(/^.{1000,}/gm, " ")) : lines;
  return { hash: snapshot.hash, facts, outline: packOutline(outline), terms: collectTerms(path, searched, outline) };
}

function mainRegion(outline: Outline): number {
  const [largest] = outerSymbols(outline.symbols).sort((a, b) => lineCount(b) - lineCount(a));
  return largest ? regionOf(outline, largest) : 0;
}

async function findStructure(language: Language, lines: Lines): Promise<Structure> {
  const syntax = SYNTAXES[language];
  if (!syntax) return { symbols: findSections(language, lines), calls: [], imports: [], modules: [] };
  const text = syntax.simplify?.(lines.text) ?? lines.text;
  return withTree(syntax.grammar, text, (tree) => extractStructure(tree, syntax, lines));
}
