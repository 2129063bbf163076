import type { IndexedFile } from "../indexed-file.ts";
import type { ImportGraph } from "../relations/import-graph.ts";
import { matchFiles, matchRegions, type RegionMatch } from "./match.ts";
import type { Question } from "./question.ts";

export interface RankedFile {
  file: IndexedFile;
  score: number;
  /** Best first. */
  regions: RegionMatch[];
  reasons: string[];
}

const CANDIDATES = 60;

/** The files that answer `question`, best first. */
export function rankFiles(files: IndexedFile[], question: Question, _imports: ImportGraph | undefined): RankedFile[] {
  const { matches, statistics } = matchFiles(files, question);
  return matches
    .slice(0, CANDIDATES)
    .map(({ file, score }) => {
      const regions = matchRegions(file, question, statistics);
      return { file, score: score + (regions[0]?.score ?? 0), regions, reasons: [] };
    })
    .sort((a, b) => b.score - a.score);
}
