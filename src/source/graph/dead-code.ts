// A symbol is suspected when no indexed file has its name, be it in code, a string or a comment, outside itself.
import { groupBy, remembered } from "../../platform/collections.ts";
import { forEachPaced } from "../../platform/pace.ts";
import { plural } from "../../platform/text.ts";
import { placeLabel } from "../answers/page.ts";
import type { Request } from "../answers/request.ts";
import { isAtOrBelow } from "../discover/globs.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { Lines } from "../lines.ts";
import { lineCount, ownersOf, type SourceSymbol } from "../outline.ts";
import { languageOf } from "../parse/languages.ts";
import { ownName } from "../terms/collect.ts";
import type { Report } from "./api.ts";
import { type Certainty, judge } from "./certainty.ts";
import { areKin, isCode, isScript, preambleStart } from "./code-text.ts";
import { publicScripts } from "./entry-points.ts";
import { isTest, isVendored } from "./file-roles.ts";
import { keyOf, scanNames } from "./name-counts.ts";
import { readNamed } from "./reading.ts";
import { unusedFiles } from "./unused-files.ts";

/** How often a name stands in the project. */
interface Tally {
  declarations: number;
  mentions: number;
  inTests: number;
}

interface Candidate {
  symbol: SourceSymbol;
  key: number;
  tally: Tally;
  /** The mentions in its own declaration, comment and body. */
  own: number;
}

type Group = Certainty | "tests_only";

const JUDGED_KINDS = new Set(["function", "method", "class", "interface", "struct", "enum", "type", "variable"]);

export async function reportDeadCode(request: Request, scope: string): Promise<Report> {
  const files = [...request.index.catalog.files.values()]
    .filter(({ path, facts }) => isAtOrBelow(scope, path) && isCode(facts.language) && !facts.generated)
    .filter(({ path }) => !isTest(path) && !isVendored(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const candidates = await countMentions(request, files);
  const entries = publicScripts(request);
  const unread = unreadLanguages(request);
  const findings: { group: Group; lines: number; row: string }[] = [];
  let publicCount = 0;
  await forEachPaced(candidates, request.signal, ([indexed, own]) => {
    const suspects = own.filter(({ tally, own }) => tally.mentions - own < tally.declarations);
    const file = suspects.length > 0 ? readNamed(request, indexed) : undefined;
    if (!file) return;
    const { language } = indexed.facts;
    const mayBeUsedUnseen = !isScript(language) && unread.some((other) => areKin(other, language));
    const reported = new Set<string>();
    for (const { symbol, tally } of suspects) {
      const name = file.nameOf(symbol);
      const isPartOfReported = ownersOf(file.symbols, symbol).some((owner) => reported.has(owner.name));
      if (reported.has(name) || isPartOfReported) continue;
      const verdict = judge(file, symbol, entries.has(indexed.path));
      if (verdict === "public") publicCount++;
      if (typeof verdict === "string") continue;
      reported.add(name);
      const certainty = verdict.certainty === "certain" && mayBeUsedUnseen ? "likely" : verdict.certainty;
      const group = tally.inTests > 0 ? "tests_only" : certainty;
      const row = `${placeLabel(request.show(indexed.path), symbol)} ${symbol.kind} ${name}`;
      findings.push({ group, lines: lineCount(symbol), row: `${row} (${verdict.why})` });
    }
  });
  const groups = groupBy(
    findings.sort((a, b) => b.lines - a.lines),
    ({ group }) => group,
  );
  const rows = (group: Group): string[] => groups.get(group)?.map(({ row }) => row) ?? [];
  const unused = await unusedFiles(request, files, entries);
  return {
    summary: [
      `Searched ${plural(files.length, "code file")} for symbols that no indexed file names.`,
      `Left out as public API: ${publicCount}. Dead code that shares a name, or that other dead code uses, is missed.`,
      ...rows("certain")
        .slice(0, 3)
        .map((row) => `Certain: ${row}`),
    ],
    sections: {
      certain: { about: "Private, and named nowhere else. The largest come first.", rows: rows("certain") },
      likely: { about: "Named nowhere else. Check the remark before you delete one.", rows: rows("likely") },
      possible: { about: "Named nowhere else, but often used all the same.", rows: rows("possible") },
      tests_only: { about: "Named only by tests.", rows: rows("tests_only") },
      files: {
        about: "No entry point, and neither imported nor named as a path. A framework may still load one.",
        rows: unused.map(({ path, facts }) => `${request.show(path)}: ${plural(facts.lines, "line")}`),
      },
    },
  };
}

/** The symbols of `files`, each with the mentions of its name in all indexed files. */
async function countMentions(request: Request, files: IndexedFile[]): Promise<Map<IndexedFile, Candidate[]>> {
  const tallies = new Map<number, Tally>();
  const candidates = new Map<IndexedFile, Candidate[]>();
  await forEachPaced(files, request.signal, (file) => {
    const { symbols } = file.outline;
    const own = symbols.flatMap((symbol) => {
      const key = isJudged(symbols, symbol) ? keyOf(ownName(symbol)) : undefined;
      if (key === undefined) return [];
      const tally = remembered(tallies, key, () => ({ declarations: 0, mentions: 0, inTests: 0 }));
      tally.declarations++;
      return { symbol, key, tally, own: 0 };
    });
    candidates.set(file, own);
  });
  await forEachPaced([...request.index.catalog.files.values()], request.signal, (file) => {
    const lines = readNamed(request, file)?.lines;
    if (!lines) return;
    const counter = isTest(file.path) ? "inTests" : "mentions";
    const declared = candidates.get(file) ?? [];
    const offsets = new Map(declared.map(({ key }): [number, number[]] => [key, []]));
    scanNames(lines.text, (key, start) => {
      const tally = tallies.get(key);
      if (!tally) return;
      tally[counter]++;
      offsets.get(key)?.push(start);
    });
    for (const candidate of declared) candidate.own = ownMentions(lines, candidate.symbol, offsets.get(candidate.key));
  });
  return candidates;
}

/** Top-level symbols, and the methods of top-level types. An interface only describes its methods. */
function isJudged(symbols: SourceSymbol[], symbol: SourceSymbol): boolean {
  const [owner, outer] = ownersOf(symbols, symbol);
  if (!owner) return JUDGED_KINDS.has(symbol.kind);
  return symbol.kind === "method" && !outer && ["class", "struct", "impl"].includes(owner.kind);
}

/** Other code can share a symbol's first and last line, so only one mention on those is taken for its own. */
function ownMentions(lines: Lines, { startLine, endLine, kind }: SourceSymbol, offsets: number[] = []): number {
  const count = (first: number, last: number): number => {
    const [start, end] = [lines.offsetOf(first), lines.offsetOf(last + 1)];
    return offsets.reduce((sum, at) => sum + Number(at >= start && at < end), 0);
  };
  const inComment = count(preambleStart(lines, startLine), startLine - 1);
  // The body of a variable or a class runs when it is declared, and a method may call another object's namesake.
  const inBody = kind === "function" ? count(startLine + 1, endLine - 1) : 0;
  return inComment + inBody + 1;
}

/** The languages with a file that is too large or odd to be indexed, and that may use anything. */
function unreadLanguages({ index }: Request): string[] {
  const paths = [...index.catalog.rejected.keys(), ...index.tree.skipped.keys()];
  return [...new Set(paths.map((path) => languageOf(path)))];
}
