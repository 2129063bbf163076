// What speaks for a file, beyond holding the words. Each signal lies between 0 and 1, and a file's score is their
// weighted sum. The weights were fitted on the retrieval benchmark, which shows what a change to them does.
import { FIELD, type Field } from "../terms/words.ts";
import type { NameMatch } from "./file-name.ts";
import { type FileMatch, type Statistics, weighted, weightOf } from "./match.ts";
import { likeness, type Question, type Word } from "./question.ts";

export interface Candidate extends FileMatch {
  /** The scores of its best few regions, best first. */
  regions: number[];
  name: NameMatch;
  /** The share of its score that it keeps for the kind of file that it is. */
  relevance: number;
  /** How many files import it. */
  importers: number;
}

/** What all the candidates are measured against. */
export interface Context extends Statistics {
  question: Question;
  /** For each word, how much it tells as part of a path, up to 1. */
  pathWeights: number[];
  /** For each word, how often it stands in the candidate that has it most. */
  highestCounts: number[];
  /** How many files have this term. */
  holders(term: number): number;
}

export interface Signal {
  weight: number;
  /** It is measured against the best candidate. */
  isRelative?: boolean;
  /** Told to the reader when the signal is strong. */
  reason?: string;
  measure(candidate: Candidate, context: Context): number;
}

export const SIGNALS: Record<string, Signal> = {
  text: { weight: 0.18, isRelative: true, measure: ({ score }) => score },
  bestRegion: { weight: 0.33, isRelative: true, measure: ({ regions }) => regions[0] ?? 0 },
  severalRegions: {
    weight: 0.7,
    isRelative: true,
    measure: ({ regions }) => regions.reduce((sum, score) => sum + score, 0),
  },
  allWords: {
    weight: 0.2,
    measure: ({ counts }, { weights }) => weighted(weights, (at) => Math.min(1, counts[at] ?? 0)),
  },
  // The file that says a word most often is likely to be where that thing lives.
  homeOfWords: {
    weight: 0.25,
    measure: ({ counts }, { weights, highestCounts }) =>
      weighted(weights, (at) => Math.sqrt(Math.min(1, (counts[at] ?? 0) / (highestCounts[at] || 1)))),
  },
  // A file's header and the head of its largest symbol say what it is for.
  introduction: {
    weight: 0.23,
    measure: ({ file: { terms, facts } }, { weights, question }) =>
      weighted(weights, (at) => {
        const { term } = question.words[at] as Word;
        return Number(terms.isIn(term, 0) || terms.isIn(term, facts.mainRegion));
      }),
  },
  wordInName: { weight: 0.3, measure: (candidate, context) => bestWordInName(candidate, context) },
  wholeName: {
    weight: 0.2,
    reason: "file name",
    measure: (candidate, context) => candidate.name.precision ** 2 * bestWordInName(candidate, context),
  },
  subjectInName: { weight: 0.2, measure: ({ name }) => (name.words[0] ?? 0) * name.precision },
  folder: {
    weight: 0.1,
    reason: "folder",
    measure: ({ file }, { question, pathWeights }) =>
      weighted(pathWeights, (at) =>
        likeness(question.words[at] as Word, (term) => file.terms.has(term ^ FIELD.folder)),
      ) / weighted(pathWeights, () => 1),
  },
  declares: { weight: 0.1, measure: (candidate, context) => namesDeclared(candidate, context, FIELD.declares) },
  declaresAtTop: {
    weight: 0.2,
    measure: (candidate, context) => namesDeclared(candidate, context, FIELD.declaresAtTop),
  },
  // Who asks for a bare name wants its declaration, however often others use it.
  declaresTheName: {
    weight: 0.6,
    measure({ file: { terms } }, { question }) {
      const name = question.isName ? question.names.findLast(({ certainty }) => certainty === 1) : undefined;
      if (!name) return 0;
      return (
        (2 * Number(terms.has(name.spelling ^ FIELD.declares)) + Number(terms.has(name.term ^ FIELD.declaresAtTop))) / 3
      );
    },
  },
  declaresPhrase: {
    weight: 0.12,
    measure: ({ file }, context) =>
      context.question.names.reduce((best, { term, certainty, words }) => {
        const atTop = term ^ FIELD.declaresAtTop;
        if (certainty > 0 || !file.terms.has(atTop)) return best;
        return Math.max(best, weightOf(words, context) / Math.sqrt(context.holders(atTop)));
      }, 0),
  },
  imported: { weight: 0.28, isRelative: true, measure: ({ importers }) => Math.log1p(importers) },
};

function bestWordInName({ name }: Candidate, { pathWeights }: Context): number {
  return Math.max(0, ...name.words.map((strength, at) => strength * (pathWeights[at] ?? 0)));
}

/** The share of the question's names that the file declares. A name that many files declare counts for less. */
function namesDeclared({ file }: Candidate, { question, holders }: Context, field: Field): number {
  let [declared, all] = [0, 0];
  for (const { term, certainty } of question.names) {
    all += certainty;
    if (certainty > 0 && file.terms.has(term ^ field)) declared += certainty / Math.sqrt(holders(term ^ field));
  }
  return declared / Math.max(1, all);
}
