// Text is searched as terms: 32-bit hashes of word stems. With no dictionary to share, any thread can make them.
import { stemmer } from "stemmer";

export type Term = number;

/** Where a term stands. The same word is a different term in each field. */
export const FIELD = {
  text: 0,
  /** A word of a declared name. */
  name: 0x1b873593,
  /** A whole declared name. */
  declares: 0x2c1b3c6d,
  /** A whole name that is declared outside any class or function. */
  declaresAtTop: 0x297a2d39,
  calls: 0x3d4d51cb,
  extends: 0x45d9f3b3,
  fileName: 0x5bd1e995,
  folder: 0x68e31da4,
} as const;

export type Field = (typeof FIELD)[keyof typeof FIELD];

/** `isWhole` marks a compound such as `readFile`, which follows its own words. */
export type WordListener = (term: Term, start: number, end: number, isWhole: boolean) => void;

const UNKNOWN = 0;
const OTHER = 1;
const LOWER = 2;
const UPPER = 3;
const DIGIT = 4;
const JOINER = 5;
const IDEOGRAPH = 6;
const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
/** Longer runs of letters are hashes or encoded data. */
const LONGEST_IDENTIFIER = 80;
const LONGEST_STEMMED = 16;
const STEM_CACHE_BITS = 17;

const classes = new Uint8Array(0x10000);
const lowerCased = new Uint16Array(0x10000);
/** Pairs of a word's hash and its stem's. A new word takes the place of whichever had its slot. */
const stems = new Int32Array(2 << STEM_CACHE_BITS);

/** Reports each word between two offsets, splitting identifiers at underscores and changes of case. */
export function scanWords(text: string, from: number, to: number, listener: WordListener): void {
  // Most words are plain, so they are hashed on the way, and each character is read once.
  let start = from;
  let hash = FNV_OFFSET;
  let isPlain = true;
  let isEnglish = true;
  for (let at = from; at <= to; at++) {
    const code = at < to ? text.charCodeAt(at) : 0;
    const kind = classOf(code);
    if (kind !== OTHER && kind !== IDEOGRAPH) {
      const lower = lowerCased[code] as number;
      hash = Math.imul(hash ^ lower, FNV_PRIME);
      if (kind === JOINER || (kind === UPPER && at > start)) isPlain = false;
      if (kind === DIGIT || lower > 127) isEnglish = false;
      continue;
    }
    if (at - start > 1 && at - start <= LONGEST_IDENTIFIER) {
      if (isPlain) listener(isEnglish ? stemmed(hash, at - start, text, start, at) : hash, start, at, false);
      else scanIdentifier(text, start, at, listener);
    }
    if (kind === IDEOGRAPH) listener(Math.imul(FNV_OFFSET ^ code, FNV_PRIME), at, at + 1, false);
    start = at + 1;
    hash = FNV_OFFSET;
    isPlain = isEnglish = true;
  }
}

/** The term for all of `name`. Case and punctuation do not count, so `read_file` is `ReadFile`. */
export function termOf(name: string): Term {
  return termAt(name, 0, name.length);
}

/** The term for `name` exactly as it is spelt, but for a leading `$`. It never equals the name's `termOf`. */
export function spellingOf(name: string): Term {
  return hashOf(`=${name.replace(/^\$/, "")}`);
}

function hashOf(text: string): Term {
  let hash = FNV_OFFSET;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
  return hash;
}

function scanIdentifier(text: string, start: number, end: number, listener: WordListener): void {
  let words = 0;
  let wordStart = start;
  let previous = OTHER;
  for (let at = start; at <= end; at++) {
    const kind = at < end ? classOf(text.charCodeAt(at)) : JOINER;
    const isGap = kind === JOINER;
    const isStart = kind === UPPER && at > wordStart && (previous !== UPPER || endsAcronym(text, at));
    previous = kind;
    if (!isGap && !isStart) continue;
    if (at > wordStart) words++;
    if (at - wordStart > 1) listener(termAt(text, wordStart, at), wordStart, at, false);
    wordStart = isGap ? at + 1 : at;
  }
  if (words > 1) listener(termAt(text, start, end), start, end, true);
}

/** After a capital, the `S` of `HTTPServer` starts a word; the `L` of `URLs` does not. */
function endsAcronym(text: string, at: number): boolean {
  const isLower = (ahead: number): boolean =>
    at + ahead < text.length && classOf(text.charCodeAt(at + ahead)) === LOWER;
  return isLower(1) && (text[at + 1] !== "s" || isLower(2));
}

function termAt(text: string, start: number, end: number): Term {
  let hash = FNV_OFFSET;
  let length = 0;
  let isEnglish = true;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    const kind = classOf(code);
    if (kind === JOINER || kind === OTHER) continue;
    const lower = lowerCased[code] as number;
    if (kind === DIGIT || lower > 127) isEnglish = false;
    hash = Math.imul(hash ^ lower, FNV_PRIME);
    length++;
  }
  return isEnglish ? stemmed(hash, length, text, start, end) : hash;
}

/** The term of the English word between two offsets, which has this hash and this many letters. */
function stemmed(hash: number, letters: number, text: string, start: number, end: number): Term {
  if (letters < 4 || letters > LONGEST_STEMMED) return hash;
  const slot = (hash >>> (32 - STEM_CACHE_BITS)) * 2;
  if (stems[slot] !== hash) {
    stems[slot] = hash;
    stems[slot + 1] = stemOf(text.slice(start, end));
  }
  return stems[slot + 1] as Term;
}

function stemOf(word: string): Term {
  return hashOf(stemmer(word.toLowerCase().replace(/[^a-z]/g, "")));
}

function classOf(code: number): number {
  const known = classes[code] as number;
  return known === UNKNOWN ? learnCharacter(code) : known;
}

function learnCharacter(code: number): number {
  const character = String.fromCharCode(code);
  const rules: [RegExp, number][] = [
    [/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u, IDEOGRAPH],
    [/\p{Lu}/u, UPPER],
    [/[\p{L}\p{M}]/u, LOWER],
    [/\p{Nd}/u, DIGIT],
    [/_/, JOINER],
  ];
  const kind = rules.find(([pattern]) => pattern.test(character))?.[1] ?? OTHER;
  classes[code] = kind;
  lowerCased[code] = character.toLowerCase().charCodeAt(0);
  return kind;
}
