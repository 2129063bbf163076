import { stemmer } from "stemmer";
import { scanWords, spellingOf, type Term, termOf } from "../terms/words.ts";
import { synonymsOf } from "./synonyms.ts";

export interface Word {
  text: string;
  term: Term;
  /** Terms that code might use for it: its beginnings, as `auth` is of `authentication`. */
  abbreviations: Term[];
  synonyms: Term[];
  stem: string;
  /** A question names its subject first, so later words count for a little less. */
  emphasis: number;
}

/** A name that the code might declare. */
export interface Name {
  text: string;
  term: Term;
  /** Its term in exactly this case. */
  spelling: Term;
  /** How surely it is meant as a name: wholly if it is written like code, less if it is a run of plain words. */
  certainty: number;
  /** The indexes of the words that it spans. */
  words: number[];
}

export interface Question {
  text: string;
  /** Each once, in order, without the words that any sentence has. */
  words: Word[];
  names: Name[];
  /** It is nothing but a name. */
  isName: boolean;
}

const STOP_WORDS = new Set(
  `a about an and any are as at be been before being between both but by can could did do does doing each for from has
  have how i if in into is it its me my of on onto or our should so such than that the their them then there these they
  this those through to up us via was we were what when where whether which while who why will with within without would
  you your work works`.split(/\s+/),
);

export const ABBREVIATION_WEIGHT = 0.7;
export const SYNONYM_WEIGHT = 0.5;
const FADE_PER_WORD = 0.08;
const MAX_WORDS = 32;
const LONGEST_RUN = 3;
const SHORTEST_ABBREVIATION = 3;

export function readQuestion(text: string): Question {
  const tokens = [...text.matchAll(/[\p{L}\p{M}\p{N}_]+/gu)].slice(0, 4 * MAX_WORDS);
  const isName = /^\S+$/.test(text.trim());
  const meaningful = tokens.filter(([token]) => !STOP_WORDS.has(token.toLowerCase()));
  const kept = new Set(isName || meaningful.length === 0 ? tokens : meaningful);

  const words: Word[] = [];
  const wordsOfToken = tokens.map((token) => (kept.has(token) ? addWords(words, token[0]) : []));
  const names: Name[] = [];
  tokens.forEach((token, at) => {
    if (!kept.has(token)) return;
    const certainty = isName ? (at === tokens.length - 1 ? 1 : 0.3) : certaintyOf(text, token);
    names.push({
      text: token[0],
      term: termOf(token[0]),
      spelling: spellingOf(token[0]),
      certainty,
      words: wordsOfToken[at] ?? [],
    });
    for (let end = at + 2; end <= Math.min(tokens.length, at + LONGEST_RUN); end++) {
      const run = tokens
        .slice(at, end)
        .map(([part]) => part)
        .join(" ");
      names.push({
        text: run,
        term: termOf(run),
        spelling: spellingOf(run),
        certainty: 0,
        words: wordsOfToken.slice(at, end).flat(),
      });
    }
  });
  return { text, words, names, isName };
}

/** How well something has `word`: as it is, abbreviated, as a synonym, or not at all. */
export function likeness(word: Word, has: (term: Term) => boolean): number {
  if (has(word.term)) return 1;
  if (word.abbreviations.some(has)) return ABBREVIATION_WEIGHT;
  return word.synonyms.some(has) ? SYNONYM_WEIGHT : 0;
}

/** Adds the words of a token that are new, and gives the indexes of all of them. */
function addWords(words: Word[], token: string): number[] {
  const indexes: number[] = [];
  scanWords(token, 0, token.length, (term, start, end, isWhole) => {
    const text = token.slice(start, end);
    if (end - start < token.length && STOP_WORDS.has(text.toLowerCase())) return;
    const known = words.findIndex((word) => word.term === term);
    if (known >= 0) indexes.push(known);
    else if (words.length < MAX_WORDS) {
      const abbreviations = isWhole ? [] : abbreviationsOf(text, term);
      const emphasis = 1 / (1 + FADE_PER_WORD * words.length);
      indexes.push(words.length);
      words.push({ text, term, abbreviations, synonyms: synonymsOf(term), stem: stemmer(text), emphasis });
    }
  });
  return indexes;
}

function abbreviationsOf(word: string, own: Term): Term[] {
  const terms = new Set<Term>();
  for (let length = SHORTEST_ABBREVIATION; length < word.length - 1; length++) terms.add(termOf(word.slice(0, length)));
  terms.delete(own);
  return [...terms];
}

function certaintyOf(text: string, { 0: token, index }: RegExpExecArray): number {
  const [before, after] = [text[index - 1] ?? "", text[index + token.length] ?? ""];
  if (/\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|_/u.test(token) || /[.:`]/.test(before) || after === "(") return 1;
  return index > 0 && /^\p{Lu}\p{Ll}/u.test(token) ? 0.5 : 0;
}
