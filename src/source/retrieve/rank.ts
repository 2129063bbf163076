import type { IndexedFile } from "../indexed-file.ts";
import type { ImportGraph } from "../relations/import-graph.ts";
import { FIELD, type Term } from "../terms/words.ts";
import { matchFileName } from "./file-name.ts";
import { bestRegionScores, type FileMatch, matchFiles, type Statistics } from "./match.ts";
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
  files: IndexedFile[],
  question: Question,
  imports: ImportGraph | undefined,
  limit: number,
): { ranked: RankedFile[]; statistics: Statistics } {
  const { matches, statistics } = matchFiles(files, question);
  const relevanceOf = relevanceFor(question.text);
  const candidates = shortlist(matches, question, relevanceOf, Math.max(CANDIDATES, 2 * limit)).map(
    (match): Candidate => ({
      ...match,
      regions: bestRegionScores(match.file, question, statistics, REGIONS_KEPT),
      name: matchFileName(match.file, question),
      relevance: relevanceOf(match.file),
      importers: imports?.popularity(match.file) ?? 0,
    }),
  );
  const context = contextOf(question, statistics, candidates, matches, files.length);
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
  relevanceOf: (file: IndexedFile) => number,
  size: number,
): FileMatch[] {
  const highest = matches.reduce((score, match) => Math.max(score, match.score), 0);
  const certain = names.filter(({ certainty }) => certainty > 0);
  const promises = matches.map((match) => {
    const { file, counts } = match;
    let score = match.score / highest;
    for (const [at, { term }] of words.entries()) {
      if (counts[at] && file.terms.has(term ^ FIELD.fileName)) score += SHORTLIST_BONUS.wordInName;
    }
    for (const { term, certainty } of certain) {
      if (file.terms.has(term ^ FIELD.declares)) score += certainty * SHORTLIST_BONUS.declaresName;
    }
    return { match, file, score: score * relevanceOf(file) };
  });
  // Numbers sort natively, so most files never meet the comparison below.
  const floor =
    Float64Array.from(promises, ({ score }) => score)
      .sort()
      .at(-size) ?? 0;
  return promises
    .filter(({ score }) => score >= floor)
    .sort(byScore)
    .slice(0, size)
    .map(({ match }) => match);
}

function contextOf(
  question: Question,
  statistics: Statistics,
  candidates: Candidate[],
  matches: FileMatch[],
  fileCount: number,
): Context {
  const counted = new Map<Term, number>();
  const holders = (term: Term): number => {
    if (!counted.has(term))
      counted.set(
        term,
        matches.reduce((sum, { file }) => sum + Number(file.terms.has(term)), 0),
      );
    return counted.get(term) || 1;
  };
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
