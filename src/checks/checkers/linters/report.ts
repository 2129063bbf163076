import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { canonicalPath } from "../../../platform/paths.ts";
import { decodeText, splitLines } from "../../../platform/text.ts";
import type { Finding } from "../../../protocol/findings.ts";
import type { FileText } from "../checker.ts";
import { NotInstalledError } from "../not-installed.ts";
import { failure, type Output } from "../run-command.ts";
import type { Linter, Problem, Report } from "./linter.ts";

/** The tool's report, provided that it can be read and that the exit code agrees with it. */
export function readReport(linter: Linter, output: Output): Report {
  if (output.exitCode !== 0 && linter.missing?.test(output.stderr)) throw new NotInstalledError(linter.name);
  if (output.exitCode !== 0 && !linter.problemExitCodes.includes(output.exitCode)) throw failure(output);
  let report: Report;
  try {
    report = linter.parse(output);
  } catch {
    throw failure(output, output.exitCode === 0 ? "its output was not understood" : undefined);
  }
  if (output.exitCode !== 0 && report.problems.length === 0 && !report.ignored) throw failure(output);
  return report;
}

export function toFindings(
  problems: Problem[],
  { name: source, countsBom }: Linter,
  given: [FileText, ...FileText[]],
  cwd: string,
): Finding[] {
  const files = new Map<string, { path: string; lines: string[] }>();
  const open = (name: string): { path: string; lines: string[] } => {
    const path = canonicalPath(resolve(cwd, name));
    return { path, lines: splitLines(given.find((file) => file.path === path)?.text ?? decodeText(bytesOnDisk(path))) };
  };
  return problems.map(({ path: name = given[0].path, line, column, unit, severity, code, message }) => {
    const file = files.get(name) ?? open(name);
    files.set(name, file);
    const inText = Math.max(countsBom && line === 1 && hasBom(file.path) ? column - 1 : column, 1);
    const position = { line: Math.max(line, 1), column: utf16Column(file.lines[line - 1], inText, unit) };
    return { path: file.path, ...position, severity, source, ...(code && { code }), message };
  });
}

function utf16Column(line: string | undefined, column: number, unit: Problem["unit"]): number {
  if (line === undefined || unit === "utf16") return column;
  // No character takes more than two UTF-16 units, so the rest of a long line is not needed.
  const start = line.slice(0, column * 2);
  const before =
    unit === "byte" ? Buffer.from(start).toString("utf8", 0, column - 1) : [...start].slice(0, column - 1).join("");
  return before.length + 1;
}

function hasBom(path: string): boolean {
  return bytesOnDisk(path).toString("utf8", 0, 3) === "\uFEFF";
}

function bytesOnDisk(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch {
    return Buffer.alloc(0);
  }
}
