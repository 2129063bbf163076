import { remembered } from "../../platform/collections.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { ImportGraph } from "../relations/import-graph.ts";
import { FIELD, type Term } from "../terms/words.ts";
import { matchFileName } from "./file-name.ts";
import { bestRegionScores, type FileMatch, matchFiles, type Searched, type Statistics } from "./match.ts";
import type { Question } from "./question.ts";
import { relevanceFor } from "./roles.ts";
import { type Candidate, type Context, SIGNALS } from "./signals.ts";

export interface RankedFile {
  file: IndexedFile;
  score: number;
  reasons: string[];
}

/** Only this many files, or twice the number asked for, are looked at closely. */
const CANDIDATES = 30;
const REGIONS_KEPT = 5;
/** What gets a file a closer look although others have more of the words. */
const SHORTLIST_BONUS = { wordInName: 0.3, declaresName: 0.6 };
const STRONG_SIGNAL = 0.4;

/** The files that answer `question`, best first. Without `imports`, relations do not count. */
export function rankFiles(
  searched: Searched,
  question: Question,
  imports: ImportGraph | undefined,
  limit: number,
): { ranked: RankedFile[]; statistics: Statistics } {
  const { matches, statistics } = matchFiles(searched, question);
  const known = new Map<Term, IndexedFile[]>();
  const holdersOf = (term: Term): IndexedFile[] =>
    remembered(known, term, () => searched.candidates(term).filter(({ terms }) => terms.has(term)));
  const relevanceOf = relevanceFor(question.text);
  const candidates = shortlist(matches, question, holdersOf, relevanceOf, Math.max(CANDIDATES, 2 * limit)).map(
    (match): Candidate => ({
      ...match,
      regions: bestRegionScores(match.file, question, statistics, REGIONS_KEPT),
      name: matchFileName(match.file, question),
      relevance: relevanceOf(match.file),
      importers: imports?.popularity(match.file) ?? 0,
    }),
  );
  const context = contextOf(question, statistics, candidates, holdersOf, searched.files.length);
  const ranked = candidates.map(({ file }): RankedFile => ({ file, score: 0, reasons: [] }));
  for (const { weight, isRelative, reason, measure } of Object.values(SIGNALS)) {
    const values = candidates.map((candidate) => measure(candidate, context) * candidate.relevance);
    const scale = (isRelative && Math.max(...values)) || 1;
    ranked.forEach((entry, at) => {
      const value = (values[at] as number) / scale;
      entry.score += weight * value;
      if (reason && value >= STRONG_SIGNAL) entry.reasons.push(reason);
    });
  }
  return { ranked: ranked.sort(byScore), statistics };
}

function shortlist(
  matches: FileMatch[],
  { words, names }: Question,
  holdersOf: (term: Term) => IndexedFile[],
  relevanceOf: (file: IndexedFile) => number,
  size: number,
): FileMatch[] {
  const highest = matches.reduce((score, match) => Math.max(score, match.score), 0);
  const bonuses = new Map<IndexedFile, number>();
  const reward = (term: Term, bonus: number): void => {
    for (const file of holdersOf(term)) bonuses.set(file, (bonuses.get(file) ?? 0) + bonus);
  };
  for (const { term } of words) reward(term ^ FIELD.fileName, SHORTLIST_BONUS.wordInName);
  for (const { term, certainty } of names) {
    if (certainty > 0) reward(term ^ FIELD.declares, certainty * SHORTLIST_BONUS.declaresName);
  }
  const promises = matches.map(({ file, score }) => (score / highest + (bonuses.get(file) ?? 0)) * relevanceOf(file));
  // Numbers sort natively, so most files never meet the comparison below.
  const floor = new Float64Array(promises).sort().at(-size) ?? 0;
  const kept: { match: FileMatch; file: IndexedFile; score: number }[] = [];
  promises.forEach((score, at) => {
    const match = matches[at] as FileMatch;
    if (score >= floor) kept.push({ match, file: match.file, score });
  });
  return kept
    .sort(byScore)
    .slice(0, size)
    .map(({ match }) => match);
}

function contextOf(
  question: Question,
  statistics: Statistics,
  candidates: Candidate[],
  holdersOf: (term: Term) => IndexedFile[],
  fileCount: number,
): Context {
  const holders = (term: Term): number => holdersOf(term).length || 1;
  const heaviest = Math.max(...statistics.weights);
  const pathWeights = question.words.map(({ term, emphasis }, at) => {
    const inNames = Math.log1p(fileCount / holders(term ^ FIELD.fileName)) / Math.log1p(fileCount);
    return (emphasis * inNames + (statistics.weights[at] || heaviest) / heaviest) / 2;
  });
  const highestCounts = question.words.map((_, at) =>
    Math.max(...candidates.map(({ counts, relevance }) => (relevance < 1 ? 0 : (counts[at] ?? 0)))),
  );
  return { ...statistics, question, pathWeights, highestCounts, holders };
}

function byScore(a: { score: number; file: IndexedFile }, b: { score: number; file: IndexedFile }): number {
  return b.score - a.score || (a.file.path < b.file.path ? -1 : 1);
}
