import type { Finding } from "../../protocol/findings.ts";

/** A file's content at one moment. `path` is absolute and canonical. */
export interface FileText {
  path: string;
  text: string;
}

/** One of the project's tools, bound to one configuration. It only reports, and never writes into the project. */
export interface Checker {
  row: "prettier" | "linters" | "tsc";
  /** The tool's name in lower case, which is also the `source` of its findings. */
  name: string;
  /**
   * `text`: it checks the text that it is given, whatever the disk holds, so it can check earlier content too.
   * `disk`: it reads the files itself, and may report on others, as a compiler does.
   */
  reads: "text" | "disk";
  /**
   * Runs the project's code, so it needs trust. Rejects with the cause if the tool crashed or printed rubbish. An abort
   * ends the tool's process tree.
   */
  check(files: FileText[], signal: AbortSignal): Promise<CheckerResult>;
}

export interface CheckerResult {
  findings: Finding[];
  /** The given files that the tool's own configuration tells it to pass over. */
  ignored: string[];
  /**
   * Why the tool stopped early, as a compiler does at a syntax error. The findings are real, but one that is missing
   * may still be there: such a result fixes nothing, and is no baseline.
   */
  incomplete?: string;
}
