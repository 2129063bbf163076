import type { Finding } from "../../../protocol/findings.ts";

export interface CompileRequest {
  packageFolder: string;
  native: boolean;
  config: string;
  buildInfo: string;
}

/** One run of the compiler. Paths are as the compiler spells them. */
export interface Compilation {
  /** Every file in the program. */
  files: string[];
  /** One that concerns no file is placed at the start of the tsconfig. */
  findings: Finding[];
  /** Errors in syntax or options kept it from checking types. */
  stoppedEarly: boolean;
}

/** The stages of a check, which the compilers' APIs share. */
export interface Stages<D> {
  config(): readonly D[];
  syntax(): readonly D[];
  options(): readonly D[];
  types(): readonly D[];
  declarations(): readonly D[];
}

/** Goes through the stages as `tsc` does, where each runs only if the ones before it found nothing. */
export function runStages<D>(stages: Stages<D>): { diagnostics: D[]; stoppedEarly: boolean } {
  const orElse = (found: readonly D[], next: () => readonly D[]): readonly D[] => (found.length > 0 ? found : next());
  const early = orElse(stages.syntax(), stages.options);
  const found = orElse(early, () => orElse(stages.types(), stages.declarations));
  return { diagnostics: [...stages.config(), ...found], stoppedEarly: early.length > 0 };
}

export function compilerFinding(path: string, line: number, column: number, code: number, message: string): Finding {
  return { path, line, column, severity: "error", source: "tsc", code: String(code), message };
}
