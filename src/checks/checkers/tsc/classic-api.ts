import { createRequire } from "node:module";
import { resolve } from "node:path";
import type TypeScript from "typescript-api";
import { replaceFileSync } from "../../../platform/atomic-file.ts";
import type { Finding } from "../../../protocol/findings.ts";
import { type Compilation, type CompileRequest, compilerFinding, runStages } from "./compilation.ts";

/** TypeScript up to 6. Unlike its command line, its API can read referenced projects that were never built. */
export function compileWithClassicApi({ packageFolder, config, buildInfo }: CompileRequest): Compilation {
  const ts: typeof TypeScript = createRequire(config)(packageFolder);
  const messageOf = ({ messageText }: TypeScript.Diagnostic): string =>
    ts.flattenDiagnosticMessageText(messageText, "\n");
  const overrides = { noEmit: true, emitDeclarationOnly: false, incremental: true, tsBuildInfoFile: buildInfo };
  const parsed = ts.getParsedCommandLineOfConfigFile(config, overrides, {
    ...ts.sys,
    onUnRecoverableConfigFileDiagnostic(diagnostic) {
      throw new Error(messageOf(diagnostic));
    },
  });
  if (!parsed) throw new Error(`${config} cannot be read`);

  const { options, fileNames: rootNames, projectReferences } = parsed;
  const host = Object.assign(ts.createIncrementalCompilerHost(options), {
    useSourceOfProjectReferenceRedirect: () => true,
    jsDocParsingMode: ts.JSDocParsingMode?.ParseForTypeErrors,
  });
  const program = ts.createIncrementalProgram({ rootNames, options, projectReferences, host });
  const { diagnostics, stoppedEarly } = runStages<TypeScript.Diagnostic>({
    config: () => ts.getConfigFileParsingDiagnostics(parsed),
    syntax: () => program.getSyntacticDiagnostics(),
    options: () => [...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()],
    types: () => program.getSemanticDiagnostics(),
    declarations: () => (options.declaration || options.composite ? program.getDeclarationDiagnostics() : []),
  });
  program.emit(undefined, (file, text) => {
    try {
      if (resolve(file) === buildInfo) replaceFileSync(buildInfo, text);
    } catch {
      // On a full disk, the next run is only slower.
    }
  });

  const toFinding = (diagnostic: TypeScript.Diagnostic): Finding => {
    const { file, start = 0, code } = diagnostic;
    const { line = 0, character = 0 } = file?.getLineAndCharacterOfPosition(start) ?? {};
    return compilerFinding(file?.fileName ?? config, line + 1, character + 1, code, messageOf(diagnostic));
  };
  const files = program.getSourceFiles().map(({ fileName }) => fileName);
  return { files, findings: ts.sortAndDeduplicateDiagnostics(diagnostics).map(toFinding), stoppedEarly };
}
