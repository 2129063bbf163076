// What the hub asks of the tree-sitter backend's child.
import type { Answer, Job, Proposal, Span } from "./job.ts";

interface Project {
  root: string;
  /** Relative to the root, with forward slashes. */
  files: string[];
}

export interface SyntaxRequest extends Project {
  job: Job;
  /** The files that import the job's file, relative as `files` are. */
  importers: string[];
  /** A type check will judge the result, so the backend need not keep to edits that cannot change a type. */
  typeChecked: boolean;
}

/** Where a file has a word, in code or not. */
export interface Mentions {
  path: string;
  offsets: number[];
}

export type Places = (Span & { path: string })[];

export interface SyntaxApi {
  propose: { params: SyntaxRequest; result: Answer<Proposal> };
  /** Declines what a language server would get wrong, and gives the places that its edit must not leave out. */
  vet: { params: SyntaxRequest; result: Answer<Places> };
  /** Searches the files in the language of `path`. */
  mentions: { params: Project & { path: string; word: string }; result: Mentions[] };
}
