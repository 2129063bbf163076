// What a backend is asked, and what it answers.
import type { Parameter } from "../protocol/refactor-methods.ts";

/** Offsets in a file's decoded text, which has its own line breaks and no BOM. */
export interface Span {
  start: number;
  end: number;
}

export interface TextEdit extends Span {
  text: string;
}

export interface FileEdit {
  path: string;
  /** The `contentHash` of the text that the edits were computed from, or `null` for a new file. */
  base: string | null;
  edits: TextEdit[];
  moveTo?: string;
}

export interface Proposal {
  files: FileEdit[];
  /** What the model should know about the edit. */
  notes: string[];
}

/** A name, and where in the file it stands. */
interface Named {
  symbol: string;
  at: number;
}

export type Operation =
  | ({ kind: "extractFunction"; name: string } & Span)
  | ({ kind: "inlineFunction" } & Named)
  | ({ kind: "moveToFile"; to: string } & Named)
  // `uses` marks where a language server sees the name, as the edits that would rename it.
  | ({ kind: "changeSignature"; parameters: Parameter[]; uses?: FileEdit[] } & Named)
  | ({ kind: "rename"; name: string } & Named)
  | { kind: "moveFile"; to: string }
  | ({ kind: "quickFix"; fix?: string } & Span);

/** Paths are canonical. `base` is the `contentHash` of the text that the offsets refer to. */
export type Job = Operation & { path: string; base: string };
export type JobOf<K extends Job["kind"]> = Extract<Job, { kind: K }>;

/** A backend will not do a job, because it has no such action or cannot show that behaviour is kept. */
export class Declined extends Error {}

export function decline(reason: string): never {
  throw new Declined(reason);
}

/** How a result or a `Declined` crosses between processes. */
export type Answer<T> = { value: T } | { declined: string };

export function answerOf<T>(work: () => T): Answer<T> {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof Declined) return { declined: error.message };
    throw error;
  }
}

export function unwrap<T>(answer: Answer<T>): T {
  return "value" in answer ? answer.value : decline(answer.declined);
}
