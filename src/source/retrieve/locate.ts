import type { IndexedFile } from "../indexed-file.ts";
import { type Region, TOP_LEVEL } from "../outline.ts";
import { FIELD } from "../terms/words.ts";
import { asShares, best, type Statistics, scoreUnits } from "./match.ts";
import { isExecutable, passagesOf } from "./passages.ts";
import type { Question } from "./question.ts";

export interface Located {
  passage: Region;
  score: number;
  why: string;
}

const LOCATING = {
  /** The words of a file's own name chose the file, and say little about where in it to look. */
  wordOfFileName: 0.4,
  /** A sentence asks what code does, so functions come before declarations, and those before loose lines. */
  declaration: 0.8,
  fallback: 0.7,
  /** A longer passage holds more words by chance, but less so than prose does. */
  b: 0.15,
  word: 0.2,
};
const MAX_WORDS_NAMED = 4;

/** The passages of one file that answer the question best, best first. */
export function locate(file: IndexedFile, question: Question, statistics: Statistics, limit: number): Located[] {
  const { terms, outline } = file;
  const { all, ofRegion } = passagesOf(outline);
  const lengths = new Float64Array(all.length);
  ofRegion.forEach((passage, region) => {
    (lengths[passage] as number) += terms.wordsIn(region);
  });
  const weights = question.words.map(({ term }, at) => {
    const rarityHere = Math.log1p(terms.regionCount / Math.max(1, terms.spread(term))) ** 0.5;
    return (
      (statistics.weights[at] as number) * rarityHere * (terms.has(term ^ FIELD.fileName) ? LOCATING.wordOfFileName : 1)
    );
  });
  const units = {
    count: all.length,
    of: (region: number) => ofRegion[region] as number,
    words: (unit: number) => lengths[unit] as number,
    b: LOCATING.b,
    nameBonus: LOCATING.word,
  };
  const scores = scoreUnits(terms, units, question, { ...statistics, weights: asShares(weights) });
  all.forEach(({ symbol }, at) => {
    if (symbol === TOP_LEVEL) (scores[at] as number) *= LOCATING.fallback;
    else if (!question.isName && !isExecutable(outline.symbols[symbol])) (scores[at] as number) *= LOCATING.declaration;
  });

  const explain = (unit: number): string => {
    const isHere = (term: number): boolean => {
      let found = false;
      terms.forEachRegion(term, (region) => {
        found ||= ofRegion[region] === unit;
      });
      return found;
    };
    const declared = question.names.find(({ term, certainty }) => certainty > 0 && isHere(term ^ FIELD.declares));
    if (declared) return `declares ${declared.text}`;
    const matched = question.words.filter(({ term }) => isHere(term)).slice(0, MAX_WORDS_NAMED);
    return matched.length > 0 ? `has ${matched.map(({ text }) => text).join(", ")}` : "has a synonym";
  };
  return best(scores, limit).map(({ unit, score }) => ({ passage: all[unit] as Region, score, why: explain(unit) }));
}
