import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { API, Diagnostic } from "typescript/sync";
import { decodeText } from "../../../platform/text.ts";
import type { Finding } from "../../../protocol/findings.ts";
import { type Compilation, type CompileRequest, compilerFinding, runStages } from "./compilation.ts";

/** TypeScript 7 with project references, which its command line can read only once they are built. */
export async function compileWithNativeApi({ packageFolder, config }: CompileRequest): Promise<Compilation> {
  const require = createRequire(join(packageFolder, "package.json"));
  const { name, exports } = require("./package.json") as { name: string; exports: object };
  // Version 7.0 has other names for the entry point and for the call that opens a project.
  const entry = require.resolve(`${name}/${"./sync" in exports ? "sync" : "unstable/sync"}`);
  const loaded: { API: typeof API } = await import(pathToFileURL(entry).href);
  const api = new loaded.API({ cwd: dirname(config) });
  try {
    const open: API["createSnapshot"] = api.createSnapshot ?? Reflect.get(api, "updateSnapshot").bind(api);
    const [project] = open({ openProjects: [config] }).getProjects();
    if (!project) throw new Error(`${config} cannot be read`);
    const { program } = project;
    const compilerOptions = program.getCompilerOptions();
    const { diagnostics, stoppedEarly } = runStages<Diagnostic>({
      config: () => program.getConfigFileParsingDiagnostics(),
      syntax: () => program.getSyntacticDiagnostics(),
      options: () => [...program.getProgramDiagnostics(), ...program.getGlobalDiagnostics()],
      types: () => program.getSemanticDiagnostics(),
      declarations: () =>
        compilerOptions.declaration || compilerOptions.composite ? program.getDeclarationDiagnostics() : [],
    });
    return { files: [...program.getSourceFileNames()], findings: toFindings(diagnostics, config), stoppedEarly };
  } finally {
    api.close();
  }
}

function toFindings(diagnostics: Diagnostic[], config: string): Finding[] {
  const lineStarts = new Map<string, number[]>();
  return diagnostics.map((diagnostic) => {
    const { fileName, pos, code } = diagnostic;
    if (!fileName) return compilerFinding(config, 1, 1, code, messageOf(diagnostic));
    const starts = lineStarts.get(fileName) ?? lineStartsOf(fileName);
    lineStarts.set(fileName, starts);
    const line = starts.findLastIndex((start) => start <= pos);
    return compilerFinding(
      fileName,
      Math.max(line, 0) + 1,
      pos - (starts[line] ?? pos) + 1,
      code,
      messageOf(diagnostic),
    );
  });
}

function lineStartsOf(file: string): number[] {
  const breaks = decodeText(readFileSync(file)).matchAll(/\r\n|\r|\n/g);
  return [0, ...Array.from(breaks, (match) => match.index + match[0].length)];
}

function messageOf({ text, messageChain = [] }: Diagnostic): string {
  return [text, ...messageChain.map((cause) => messageOf(cause).replace(/^/gm, "  "))].join("\n");
}
