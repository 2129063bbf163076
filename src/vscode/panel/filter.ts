import type { Filter, Problem } from "./messages.ts";

/** The test of one file's problems. The page lists by it, and the extension sends by it. */
export function problemTest(
  { text, source, hidden, onlyIntroduced }: Filter,
  fileLabel: string,
): (problem: Problem) => boolean {
  // A pattern spares a lower-case copy of every message at each keystroke.
  const wanted = new RegExp(text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const holds = (words: string | undefined): boolean => words !== undefined && wanted.test(words);
  const isFileWanted = holds(fileLabel);
  return (problem) =>
    !hidden.includes(problem.severity) &&
    (problem.introduced || !onlyIntroduced) &&
    (source === "" || problem.source === source) &&
    (isFileWanted || holds(problem.message) || holds(problem.code) || holds(problem.source));
}
