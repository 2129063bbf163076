import type TypeScript from "typescript-api";
import type { FileEdit } from "../../../refactor/job.ts";

/** What one of TypeScript's actions works with. */
export interface Actions {
  ts: typeof TypeScript;
  service: TypeScript.LanguageService;
  program: TypeScript.Program;
  /** The file that the job names. */
  file: TypeScript.SourceFile;
  format: TypeScript.FormatCodeSettings;
  preferences: TypeScript.UserPreferences;
}

export type Changes = readonly TypeScript.FileTextChanges[];

export function textEdits({ textChanges }: TypeScript.FileTextChanges): FileEdit["edits"] {
  return textChanges.map(({ span: { start, length }, newText }) => ({ start, end: start + length, text: newText }));
}
