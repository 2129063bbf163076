import type TypeScript from "typescript-api";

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
