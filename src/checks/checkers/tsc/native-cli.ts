import { readFile } from "node:fs/promises";
import { dirname, isAbsolute, resolve } from "node:path";
import { splitLines } from "../../../platform/text.ts";
import { failure, type Output } from "../run-command.ts";
import { type Compilation, type CompileRequest, compilerFinding } from "./compilation.ts";

/** Only the build info is written, so this is about our disk and not about the project. */
const COULD_NOT_WRITE = "5033";
const DIAGNOSTIC = /^(?:(.+?)\((\d+),(\d+)\): )?error TS(\d+): (.*)$/;

/** For TypeScript 7, where only the command line is incremental. */
export function nativeArguments({ config, buildInfo }: CompileRequest): string[] {
  const writeNothingElse = ["--noEmit", "--generateTrace", "null"];
  const incremental = ["--incremental", "--tsBuildInfoFile", buildInfo];
  return ["--project", config, ...writeNothingElse, ...incremental, "--listFiles", "--pretty", "false"];
}

export async function nativeCompilation(output: Output, { config, buildInfo }: CompileRequest): Promise<Compilation> {
  const { files, findings: all } = parseNativeOutput(output, config);
  const findings = all.filter(({ code }) => code !== COULD_NOT_WRITE);
  if (findings.length === 0) return { files, findings, stoppedEarly: false };
  if (findings.length < all.length) return { files, findings, stoppedEarly: true };
  // The output does not tell a syntax error from a type error, but the build info marks the first kind.
  const stoppedEarly = await readFile(buildInfo, "utf8").then(
    (text) => /"errors":true/.test(text),
    () => true,
  );
  return { files, findings, stoppedEarly };
}

export function parseNativeOutput(output: Output, config: string): Pick<Compilation, "files" | "findings"> {
  const { files, findings }: Pick<Compilation, "files" | "findings"> = { files: [], findings: [] };
  for (const text of splitLines(output.stdout)) {
    const [, file = config, line = 1, column = 1, code, message = ""] = DIAGNOSTIC.exec(text) ?? [];
    const last = findings.at(-1);
    if (code) findings.push(compilerFinding(resolve(dirname(config), file), +line, +column, +code, message));
    else if (isAbsolute(text)) files.push(text);
    else if (last && files.length === 0 && text.startsWith(" ")) last.message += `\n${text}`;
  }
  const expected = findings.length > 0 ? [1, 2].includes(output.exitCode) : output.exitCode === 0 && files.length > 0;
  if (!expected || /^(panic|fatal error):/m.test(output.stderr)) throw failure(output);
  return { files, findings };
}
