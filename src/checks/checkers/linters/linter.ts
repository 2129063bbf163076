import type { Static, TSchema } from "typebox";
import { Compile, type Validator } from "typebox/compile";
import { remembered } from "../../../platform/collections.ts";
import { splitLines } from "../../../platform/text.ts";
import type { Finding } from "../../../protocol/findings.ts";
import type { CheckerResult } from "../checker.ts";
import type { ConfigRule } from "../config-search.ts";
import type { Output } from "../run-command.ts";

/** A linter that runs as a command: one row of the table. */
export interface Linter {
  name: string;
  /** The paths that it lints. */
  files: RegExp;
  configs: ConfigRule[];
  /** Where the project keeps it: an npm package, or a program that may be in a virtual environment or a bundle. */
  program: { npm: string } | { python: string } | { gem: string } | { system: string };
  /** What one run takes: a file's text on stdin, one file, one folder, or all the files. */
  input: "stdin" | "file" | "folder" | "batch";
  /** It runs in the folder of its config, unless this is set. */
  runsBesideFile?: boolean;
  args(run: Run): string[];
  env?(run: Run): NodeJS.ProcessEnv;
  /** The exit codes, apart from 0, that mean "problems found". */
  problemExitCodes: number[];
  /** How many columns of the first line it counts for a byte order mark. */
  bomColumns?: number;
  /** A comment that turns it off for the whole file. */
  optOut?: RegExp;
  /** What the tool says when a part of it is not installed. */
  missing?: RegExp;
  /** Throws if the output is not the tool's report. */
  parse(output: Output, input: string): Report;
  /** For a tool that may skip a file and not say so: which of the files that seem clean it did not look at. */
  passedOver?(inquiry: Inquiry): Promise<string[]>;
}

export interface Run {
  /** Absolute, so that none is taken for an option. */
  paths: [string, ...string[]];
  /** A folder outside the project. */
  cache: string;
  cwd: string;
  configHolds(pattern: RegExp): boolean;
}

/** A run that has ended, with only the `paths` that had no findings, and the means to ask further. */
export interface Inquiry extends Run {
  output: Output;
  /** Runs the linter again. */
  lint(args: string[], input?: string): Promise<Pick<CheckerResult, "findings" | "incomplete">>;
  /** Runs another of the machine's programs, in the same folder and environment. */
  run(program: string, args: string[]): Promise<Output>;
}

export interface Report {
  problems: Problem[];
  /** The tool's configuration told it to pass over the input. */
  ignored?: boolean;
  incomplete?: string;
  /** A file that cannot be linted together with the others. */
  needsOwnRun?: string;
}

/** A finding as the tool gives it. Its column counts from 1, in `unit`s. */
export interface Problem extends Pick<Finding, "line" | "column" | "severity" | "message"> {
  /** Relative to the working directory. Without it, the file that was given. */
  path?: string;
  code: string | null | undefined;
  unit: "byte" | "character" | "utf16";
}

/** Compiled, as a report may hold thousands of problems. */
const validators = new WeakMap<TSchema, Validator>();

export function parseJson<S extends TSchema>(schema: S, text: string): Static<S> {
  const value: unknown = JSON.parse(text);
  if (!remembered(validators, schema, () => Compile<TSchema>(schema)).Check(value)) throw new Error("unexpected JSON");
  return value as Static<S>;
}

export function outputLines(text: string): string[] {
  return splitLines(text).filter((line) => line.trim());
}

export function severity(isError: boolean): Finding["severity"] {
  return isError ? "error" : "warning";
}
