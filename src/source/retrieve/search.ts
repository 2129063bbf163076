import type { Catalog } from "../catalog.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { Term } from "../terms/words.ts";
import { expand } from "./expand.ts";
import { type Located, locate } from "./locate.ts";
import { matchFiles } from "./match.ts";
import type { Question } from "./question.ts";
import { rankFiles } from "./rank.ts";

export interface Hit extends Located {
  file: IndexedFile;
}

export interface SearchOptions {
  scope(path: string): boolean;
  /** How many relations to follow. */
  depth: number;
  limit: number;
}

/** A file that scores less than this share of the best gives its place to further passages and to relations. */
const WEAK_FILE = 0.25;
/** A further passage of a file must score this share of the file's best. */
const WEAK_PASSAGE = 0.55;
/** This share of the places goes to further passages of good files, if they outscore the last files. */
const SHARE_OF_FURTHER = 0.25;

/** The best passages: one from each good file, best first, then others of those files, then what the best relates to. */
export function search(catalog: Catalog, question: Question, { scope, depth, limit }: SearchOptions): Hit[] {
  const files = [...catalog.files.values()].filter(({ path }) => scope(path));
  const candidates = (term: Term): IndexedFile[] => catalog.sieve.candidates(term).filter(({ path }) => scope(path));
  const { ranked, statistics } = rankFiles(
    { files, candidates },
    question,
    depth > 0 ? catalog.imports : undefined,
    limit,
  );
  const good = ranked.filter(({ score }) => score >= WEAK_FILE * (ranked[0]?.score ?? 0)).slice(0, limit);
  const ofEach = good.map(({ file, score, reasons }) => {
    const passages = strong(
      locate(file, question, statistics, Math.max(1 + limit * SHARE_OF_FURTHER, limit - good.length + 1) | 0),
    );
    return passages.map((located, at) => ({
      file,
      passage: located.passage,
      score: (score * located.score) / (passages[0]?.score ?? 1),
      why: [located.why, ...(at === 0 ? reasons : [])].join("; "),
    }));
  });
  const firsts = ofEach.flatMap((hits) => hits.slice(0, 1));
  const further = ofEach.flatMap((hits) => hits.slice(1)).sort(byScore);
  const certain = Math.ceil(limit * (1 - SHARE_OF_FURTHER));
  const kept = new Set(
    [...firsts.slice(0, certain), ...[...firsts.slice(certain), ...further].sort(byScore)].slice(0, limit),
  );
  const hits = [...firsts, ...further].filter((hit) => kept.has(hit));
  return [...hits, ...expand(hits, { files, imports: catalog.imports, depth, limit: limit - hits.length })];
}

/** The best passages of one file, best first. */
export function searchFile(file: IndexedFile, question: Question, limit: number): Located[] {
  return strong(
    locate(file, question, matchFiles({ files: [file], candidates: () => [file] }, question).statistics, limit),
  );
}

export function byScore(a: Located, b: Located): number {
  return b.score - a.score;
}

function strong(passages: Located[]): Located[] {
  return passages.filter(({ score }) => score >= WEAK_PASSAGE * (passages[0]?.score ?? 0));
}
