import type { Job, Proposal } from "./job.ts";

/** A file's text before and after a refactoring. `null` where it does not exist. */
export interface TextChange {
  path: string;
  before: string | null;
  after: string | null;
}

/** What the refactorings need from an editor. Paths are canonical. */
export interface RefactorEditor {
  hasUnsavedChanges(path: string): boolean;
  /**
   * What its language server offers for the job, best first. Throws `Declined` with the reason if that is nothing.
   * `related` are the files that mention what the job is about.
   */
  proposals(job: Job, related: string[], signal: AbortSignal): AsyncIterable<Proposal>;
  /** Whether `newErrors` can judge a change to this file. */
  checksTypes(path: string): boolean;
  /** The errors that the changes would bring, each with its place. Nothing is written. */
  newErrors(changes: TextChange[], related: string[], signal: AbortSignal): Promise<NewError[]>;
}

export interface NewError {
  path: string;
  line: number;
  message: string;
}
