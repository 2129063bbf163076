// BM25, over whole files and over their regions at once.
import type { IndexedFile } from "../indexed-file.ts";
import { FIELD, type Term } from "../terms/words.ts";
import { P } from "./params.ts";
import type { Question } from "./question.ts";

/** What the files that are searched say about the question's words. */
export interface Statistics {
  /** For each word, how much it tells: the rarer, the more. */
  rarity: number[];
  totalRarity: number;
  averageRegionWords: number;
  averageFileWords: number;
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

/** The files that hold any of the words, best first. */
export function matchFiles(
  files: IndexedFile[],
  { words }: Question,
): { matches: FileMatch[]; statistics: Statistics } {
  const matches: FileMatch[] = [];
  const spread = words.map(() => ({ files: 0, regions: 0 }));
  const total = { regions: 0, words: 0 };
  let [count, regions] = [0, 0];
  const tally = (_region: number, occurrences: number): void => {
    count += occurrences;
    regions++;
  };
  for (const file of files) {
    let counts: number[] | undefined;
    total.regions += file.terms.regionCount;
    total.words += file.terms.wordCount;
    for (let at = 0; at < words.length; at++) {
      count = regions = 0;
      file.terms.forEachRegion(words[at]?.term as Term, tally);
      if (count === 0) continue;
      const seen = spread[at] as (typeof spread)[number];
      seen.files++;
      seen.regions += regions;
      counts ??= words.map(() => 0);
      counts[at] = count;
    }
    if (counts) matches.push({ file, counts, score: 0 });
  }

  const rarity = spread.map((seen) =>
    seen.files === 0
      ? 0
      : (1 - P.fileIdf) * idf(seen.regions, total.regions) + P.fileIdf * idf(seen.files, files.length),
  );
  const statistics = {
    rarity,
    totalRarity: rarity.reduce((sum, value) => sum + value, 0),
    averageRegionWords: total.words / total.regions || 1,
    averageFileWords: total.words / files.length || 1,
  };
  for (const match of matches) {
    const damping = P.fileK * (1 - P.fileB + (P.fileB * match.file.terms.wordCount) / statistics.averageFileWords);
    match.score = match.counts.reduce(
      (sum, count, at) => sum + ((rarity[at] as number) * count) / (count + damping),
      0,
    );
  }
  return { matches: matches.sort((a, b) => b.score - a.score || (a.file.path < b.file.path ? -1 : 1)), statistics };
}

/** The regions of one file that hold any of the words, best first. A word of a declared name counts for more. */
export function matchRegions({ terms }: IndexedFile, question: Question, statistics: Statistics): RegionMatch[] {
  const scores = new Map<number, number>();
  const add = (region: number, score: number): unknown => scores.set(region, (scores.get(region) ?? 0) + score);
  question.words.forEach(({ term }, at) => {
    const rarity = statistics.rarity[at] as number;
    terms.forEachRegion(term, (region, count) => {
      const damping = P.regionK * (1 - P.regionB + (P.regionB * terms.wordsIn(region)) / statistics.averageRegionWords);
      add(region, (rarity * count) / (count + damping));
    });
    terms.forEachRegion(term ^ FIELD.name, (region) => add(region, rarity * P.regionName));
  });
  for (const { term, certainty, words } of question.names) {
    const weight = rarityOf(words, statistics) * (P.regionRun + certainty * P.regionDeclares);
    terms.forEachRegion(term ^ FIELD.declares, (region) => add(region, weight));
    terms.forEachRegion(term ^ FIELD.declaresAtTop, (region) => add(region, weight * certainty * P.regionTop));
  }
  return Array.from(scores, ([region, score]) => ({ region, score })).sort(
    (a, b) => b.score - a.score || a.region - b.region,
  );
}

export function rarityOf(words: number[], { rarity }: Statistics): number {
  return words.reduce((sum, at) => sum + (rarity[at] as number), 0);
}

function idf(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}
