import type { Filter, Problem } from "./messages.ts";

/** The test of one file's problems. The page lists by it, and the extension sends by it. */
export function problemTest(
  { text, source, hidden, onlyIntroduced }: Filter,
  fileLabel: string,
): (problem: Problem) => boolean {
  const wanted = text.trim().toLowerCase();
  const holds = (words: string | undefined): boolean => words?.toLowerCase().includes(wanted) === true;
  const isFileWanted = holds(fileLabel);
  return (problem) =>
    !hidden.includes(problem.severity) &&
    (problem.introduced || !onlyIntroduced) &&
    (source === "" || problem.source === source) &&
    (isFileWanted || holds(problem.message) || holds(problem.code) || holds(problem.source));
}
