// BM25, over whole files and over the regions of one.
import type { IndexedFile } from "../indexed-file.ts";
import { FIELD, type Term } from "../terms/words.ts";
import { type Question, SYNONYM_WEIGHT, type Word } from "./question.ts";

/** What the files that are searched say about the question's words. */
export interface Statistics {
  /** For each word, how much it tells: the rarer, the more. They add up to 1. */
  weights: number[];
  averageRegionWords: number;
}

export interface FileMatch {
  file: IndexedFile;
  /** How often each word stands in it. */
  counts: number[];
  score: number;
}

export interface RegionMatch {
  region: number;
  score: number;
}

export const BM25 = { k1: 1.2, fileB: 0.5, regionB: 0.35 };
/** In code, a common word is often the subject, so rarity counts for less than in prose. */
export const RARITY = { exponent: 0.55, shareOfFiles: 0.3 };
/** What a region earns beyond its text, for each word of a name that it declares. */
export const DECLARED = { word: 0.3, plainName: 0.1, certainName: 0.5, atTop: 0.3 };
/** Synonyms vouch for a word only this many times in a file. */
const MAX_SYNONYM_COUNT = 4;

/** The files that hold any of the words. */
export function matchFiles(
  files: IndexedFile[],
  { words }: Question,
): { matches: FileMatch[]; statistics: Statistics } {
  const matches: FileMatch[] = [];
  const spreads = words.map(() => ({ files: 0, regions: 0 }));
  const total = { regions: 0, words: 0 };
  for (const file of files) {
    const { terms } = file;
    let counts: number[] | undefined;
    total.regions += terms.regionCount;
    total.words += terms.wordCount;
    for (let at = 0; at < words.length; at++) {
      const { term, synonyms } = words[at] as Word;
      const own = terms.count(term);
      let others = 0;
      for (const synonym of synonyms) others += terms.count(synonym);
      if (own + others === 0) continue;
      const spread = spreads[at] as (typeof spreads)[number];
      spread.files += own > 0 ? 1 : SYNONYM_WEIGHT;
      spread.regions += own > 0 ? terms.spread(term) : SYNONYM_WEIGHT;
      counts ??= words.map(() => 0);
      counts[at] = own + SYNONYM_WEIGHT * Math.min(others, MAX_SYNONYM_COUNT);
    }
    if (counts) matches.push({ file, counts, score: 0 });
  }

  const rarities = spreads.map((spread, at) => {
    const mixed =
      RARITY.shareOfFiles * idf(spread.files, files.length) +
      (1 - RARITY.shareOfFiles) * idf(spread.regions, total.regions);
    return spread.files === 0 ? 0 : (words[at] as Word).emphasis * mixed ** RARITY.exponent;
  });
  const weights = asShares(rarities);
  for (const match of matches) {
    const length = (match.file.terms.wordCount * files.length) / (total.words || 1);
    match.score = weighted(weights, (at) => saturate(match.counts[at] as number, length, BM25.fileB));
  }
  return { matches, statistics: { weights, averageRegionWords: total.words / total.regions || 1 } };
}

/** The best `limit` regions of one file, best first. */
export function matchRegions(
  { terms }: IndexedFile,
  question: Question,
  statistics: Statistics,
  limit: number,
): RegionMatch[] {
  const scores = new Float64Array(terms.regionCount);
  const reward = (term: Term, score: number): void =>
    terms.forEachRegion(term, (region) => {
      (scores[region] as number) += score;
    });
  const lastWordSeen = new Int8Array(terms.regionCount).fill(-1);
  question.words.forEach(({ term, synonyms }, at) => {
    const weight = statistics.weights[at] as number;
    const add = (region: number, count: number): void => {
      if (lastWordSeen[region] === at) return;
      lastWordSeen[region] = at;
      (scores[region] as number) +=
        weight * saturate(count, terms.wordsIn(region) / statistics.averageRegionWords, BM25.regionB);
    };
    terms.forEachRegion(term, add);
    for (const synonym of synonyms) terms.forEachRegion(synonym, (region) => add(region, SYNONYM_WEIGHT));
    reward(term ^ FIELD.name, weight * DECLARED.word);
  });
  for (const { term, spelling, certainty, words } of question.names) {
    const weight = weightOf(words, statistics);
    reward(term ^ FIELD.declares, weight * (DECLARED.plainName + certainty * DECLARED.certainName));
    reward(term ^ FIELD.declaresAtTop, weight * certainty * DECLARED.atTop);
    reward(spelling ^ FIELD.declares, weight * certainty * DECLARED.atTop);
  }
  return best(scores, limit);
}

/** The mean of `value` over the question's words, by their weights. */
export function weighted(weights: number[], value: (word: number) => number): number {
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += (weights[at] as number) * value(at);
  return sum;
}

export function weightOf(words: number[], { weights }: Statistics): number {
  return words.reduce((sum, at) => sum + (weights[at] as number), 0);
}

export function asShares(values: number[]): number[] {
  const total = values.reduce((sum, value) => sum + value, 0) || 1;
  return values.map((value) => value / total);
}

function saturate(count: number, relativeLength: number, b: number): number {
  return count / (count + BM25.k1 * (1 - b + b * relativeLength));
}

function idf(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}

function best(scores: Float64Array, limit: number): RegionMatch[] {
  const top: RegionMatch[] = [];
  let floor = 0;
  for (let region = 0; region < scores.length; region++) {
    const score = scores[region] as number;
    if (score <= floor) continue;
    top.splice(top.findLastIndex((other) => other.score >= score) + 1, 0, { region, score });
    if (top.length > limit) top.pop();
    floor = top[limit - 1]?.score ?? 0;
  }
  return top;
}
