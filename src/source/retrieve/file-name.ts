import type { IndexedFile } from "../indexed-file.ts";
import { baseName } from "../terms/collect.ts";
import { FIELD, scanWords, type Term, termOf } from "../terms/words.ts";
import { ABBREVIATION_WEIGHT, likeness, type Question, type Word } from "./question.ts";

export interface NameMatch {
  /** For each word of the question, how well the name has it. */
  words: number[];
  /** The share of the name that the question accounts for. */
  precision: number;
}

const SHORTEST = { prefix: 3, infix: 4 };

/** Compares a file's name with the question. Names such as `urlparse` join their words, so letters count too. */
export function matchFileName({ path, terms }: IndexedFile, question: Question): NameMatch {
  const name = baseName(path);
  const parts: { term: Term; text: string; covered: number }[] = [];
  scanWords(name, 0, name.length, (term, start, end, isWhole) => {
    if (!isWhole) parts.push({ term, text: name.slice(start, end).toLowerCase(), covered: 0 });
  });
  const words = question.words.map((word) => {
    let strength = Number(terms.has(word.term ^ FIELD.fileName));
    for (const part of parts) {
      const alike = likeness(word, (term) => term === part.term);
      const isInside = alike < ABBREVIATION_WEIGHT && holdsStem(part.text, word);
      part.covered += isInside ? word.text.length / part.text.length : alike;
      strength = Math.max(strength, isInside ? ABBREVIATION_WEIGHT : alike);
    }
    return strength;
  });
  const whole = termOf(name);
  const covered = parts.reduce((sum, part) => sum + Math.min(1, part.covered), 0);
  return { words, precision: question.names.some(({ term }) => term === whole) ? 1 : covered / (parts.length || 1) };
}

function holdsStem(text: string, { stem }: Word): boolean {
  return stem.length >= SHORTEST.infix ? text.includes(stem) : stem.length >= SHORTEST.prefix && text.startsWith(stem);
}
