import type { Catalog } from "../catalog.ts";
import type { IndexedFile } from "../indexed-file.ts";
import { FIELD } from "../terms/words.ts";
import { expand } from "./expand.ts";
import { matchFiles, matchRegions } from "./match.ts";
import type { Question } from "./question.ts";
import { rankFiles } from "./rank.ts";

export interface Hit {
  file: IndexedFile;
  /** An index into the file's regions. */
  region: number;
  score: number;
  why: string;
}

export interface SearchOptions {
  scope(path: string): boolean;
  /** How many relations to follow. */
  depth: number;
  limit: number;
}

/** A file that scores less than this share of the best gives its place to further regions and to relations. */
const WEAK_FILE = 0.25;
/** A further region of a file must score this share of the file's best. */
const WEAK_REGION = 0.55;
const MAX_WORDS_NAMED = 4;

/** The best regions, best first: one from each good file, then others of those files, then what they relate to. */
export function search(catalog: Catalog, question: Question, { scope, depth, limit }: SearchOptions): Hit[] {
  const files = [...catalog.files.values()].filter(({ path }) => scope(path));
  const ranked = rankFiles(files, question, depth > 0 ? catalog.imports : undefined, limit);
  const good = ranked.filter(({ score }) => score >= WEAK_FILE * (ranked[0]?.score ?? 0)).slice(0, limit);
  const ofEach = good.map(({ file, score, regions, reasons }) => {
    const best = regions[0]?.score ?? 0;
    const strong = regions.slice(0, limit).filter((match) => match.score >= WEAK_REGION * best);
    return strong.map((match, at) => ({
      file,
      region: match.region,
      score: (score * match.score) / best,
      why: [...explain(file, match.region, question), ...(at === 0 ? reasons : [])].join("; "),
    }));
  });
  const further = ofEach.flatMap((hits) => hits.slice(1)).sort((a, b) => b.score - a.score);
  const hits = [...ofEach.flatMap((hits) => hits.slice(0, 1)), ...further].slice(0, limit);
  return [...hits, ...expand(hits, { files, imports: catalog.imports, depth, limit: limit - hits.length })];
}

/** The best regions of one file, best first. */
export function searchFile(file: IndexedFile, question: Question, limit: number): Hit[] {
  const regions = matchRegions(file, question, matchFiles([file], question).statistics, limit);
  return regions
    .filter(({ score }) => score >= WEAK_REGION * (regions[0]?.score ?? 0))
    .map(({ region, score }) => ({ file, region, score, why: explain(file, region, question).join("; ") }));
}

function explain({ terms }: IndexedFile, region: number, { words, names }: Question): string[] {
  const isHere = (term: number): boolean => terms.isIn(term, region);
  const declared = names.find(({ term, certainty }) => certainty > 0 && isHere(term ^ FIELD.declares));
  if (declared) return [`declares ${declared.text}`];
  const matched = words.filter(({ term }) => isHere(term)).slice(0, MAX_WORDS_NAMED);
  return [matched.length > 0 ? `has ${matched.map(({ text }) => text).join(", ")}` : "has a synonym"];
}
