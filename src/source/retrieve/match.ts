// BM25, over whole files and over the regions of one.
import { remembered } from "../../platform/collections.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { TermTable } from "../terms/term-table.ts";
import { FIELD, type Term } from "../terms/words.ts";
import { type Question, SYNONYM_WEIGHT, type Word } from "./question.ts";

/** What the files that are searched say about the question's words. */
export interface Statistics {
  /** For each word, how much it tells: the rarer, the more. They add up to 1. */
  weights: number[];
  averageRegionWords: number;
}

export interface Searched {
  files: IndexedFile[];
  /** Those of them that may hold `term`. */
  candidates(term: Term): IndexedFile[];
}

export interface FileMatch {
  file: IndexedFile;
  /** How often each word stands in it. */
  counts: number[];
  score: number;
}

/** The parts of a file that are scored: its regions, or runs of them. */
export interface Units {
  count: number;
  of(region: number): number;
  words(unit: number): number;
  /** How much a unit's length counts against it. */
  b: number;
  /** What a word earns for standing in a declared name. */
  nameBonus: number;
}

const BM25 = { k1: 1.2, fileB: 0.5, regionB: 0.35 };
/** In code, a common word is often the subject, so rarity counts for less than in prose. */
const RARITY = { exponent: 0.55, shareOfFiles: 0.3 };
/** What a region earns beyond its text, for each word of a name that it declares. */
const DECLARED = { word: 0.3, plainName: 0.1, certainName: 0.5, atTop: 0.3 };
/** Synonyms vouch for a word only this many times in a file. */
const MAX_SYNONYM_COUNT = 4;

/** The files that hold any of the words. */
export function matchFiles(
  { files, candidates }: Searched,
  { words }: Question,
): { matches: FileMatch[]; statistics: Statistics } {
  const total = { regions: 0, words: 0 };
  for (const { terms } of files) {
    total.regions += terms.regionCount;
    total.words += terms.wordCount;
  }
  const byFile = new Map<IndexedFile, FileMatch>();
  const spreads = words.map(({ term, synonyms }, at) => {
    const spread = { files: 0, regions: 0 };
    const synonymCounts = new Map<IndexedFile, number>();
    const note = (file: IndexedFile, own: number, others: number): void => {
      if (own + others === 0) return;
      spread.files += own > 0 ? 1 : SYNONYM_WEIGHT;
      spread.regions += own > 0 ? file.terms.spread(term) : SYNONYM_WEIGHT;
      const match = remembered(byFile, file, () => ({ file, counts: words.map(() => 0), score: 0 }));
      match.counts[at] = own + SYNONYM_WEIGHT * Math.min(others, MAX_SYNONYM_COUNT);
    };
    for (const synonym of synonyms) {
      for (const file of candidates(synonym)) {
        synonymCounts.set(file, (synonymCounts.get(file) ?? 0) + file.terms.count(synonym));
      }
    }
    for (const file of candidates(term)) {
      note(file, file.terms.count(term), synonymCounts.get(file) ?? 0);
      synonymCounts.delete(file);
    }
    for (const [file, others] of synonymCounts) note(file, 0, others);
    return spread;
  });
  const matches = [...byFile.values()];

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

/** The scores of a file's best `limit` regions, best first. */
export function bestRegionScores(
  { terms }: IndexedFile,
  question: Question,
  statistics: Statistics,
  limit: number,
): number[] {
  const regions: Units = {
    count: terms.regionCount,
    of: (region) => region,
    words: (region) => terms.wordsIn(region),
    b: BM25.regionB,
    nameBonus: DECLARED.word,
  };
  return best(scoreUnits(terms, regions, question, statistics), limit).map(({ score }) => score);
}

/** How well each unit of a file matches. What a unit declares counts for more than what it mentions. */
export function scoreUnits(terms: TermTable, units: Units, question: Question, statistics: Statistics): Float64Array {
  const scores = new Float64Array(units.count);
  // A unit's regions follow one another, so its postings do too.
  const forEachUnit = (term: Term, visit: (unit: number, count: number) => void): void => {
    let [unit, total] = [-1, 0];
    terms.forEachRegion(term, (region, count) => {
      if (units.of(region) !== unit) {
        if (total > 0) visit(unit, total);
        unit = units.of(region);
        total = 0;
      }
      total += count;
    });
    if (total > 0) visit(unit, total);
  };
  const reward = (term: Term, score: number): void =>
    forEachUnit(term, (unit) => {
      (scores[unit] as number) += score;
    });
  const lastWordSeen = new Int8Array(units.count).fill(-1);
  question.words.forEach(({ term, synonyms }, at) => {
    const weight = statistics.weights[at] as number;
    const add = (unit: number, count: number): void => {
      if (lastWordSeen[unit] === at) return;
      lastWordSeen[unit] = at;
      (scores[unit] as number) += weight * saturate(count, units.words(unit) / statistics.averageRegionWords, units.b);
    };
    forEachUnit(term, add);
    for (const synonym of synonyms) forEachUnit(synonym, (unit) => add(unit, SYNONYM_WEIGHT));
    reward(term ^ FIELD.name, weight * units.nameBonus);
  });
  for (const { term, spelling, certainty, words } of question.names) {
    const weight = weightOf(words, statistics);
    reward(term ^ FIELD.declares, weight * (DECLARED.plainName + certainty * DECLARED.certainName));
    reward(term ^ FIELD.declaresAtTop, weight * certainty * DECLARED.atTop);
    reward(spelling ^ FIELD.declares, weight * certainty * DECLARED.atTop);
  }
  return scores;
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

/** The highest `limit` scores above zero, highest first. */
export function best(scores: Float64Array, limit: number): { unit: number; score: number }[] {
  const top: { unit: number; score: number }[] = [];
  let floor = 0;
  for (let unit = 0; unit < scores.length; unit++) {
    const score = scores[unit] as number;
    if (score <= floor) continue;
    top.splice(top.findLastIndex((other) => other.score >= score) + 1, 0, { unit, score });
    if (top.length > limit) top.pop();
    floor = top[limit - 1]?.score ?? 0;
  }
  return top;
}
