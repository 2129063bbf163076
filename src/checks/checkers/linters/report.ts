import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { remembered } from "../../../platform/collections.ts";
import { forEachPaced } from "../../../platform/pace.ts";
import { canonicalPath } from "../../../platform/paths.ts";
import { decodeText, splitLines } from "../../../platform/text.ts";
import type { Finding } from "../../../protocol/findings.ts";
import type { FileText } from "../checker.ts";
import { NotInstalledError } from "../not-installed.ts";
import { failure, type Output } from "../run-command.ts";
import type { Linter, Problem, Report } from "./linter.ts";

interface SourceFile {
  path: string;
  lines: string[];
  firstLineShift: number;
}

/** The tool's report, provided that it can be read and that the exit code agrees with it. */
export function readReport(linter: Linter, output: Output, input = ""): Report {
  if (output.exitCode !== 0 && linter.missing?.test(output.stderr)) throw new NotInstalledError(linter.name);
  if (output.exitCode !== 0 && !linter.problemExitCodes.includes(output.exitCode)) throw failure(output);
  let report: Report;
  try {
    report = linter.parse(output, input);
  } catch {
    throw failure(output, output.exitCode === 0 ? "its output was not understood" : undefined);
  }
  if (output.exitCode !== 0 && report.problems.length === 0 && !report.ignored) throw failure(output);
  return report;
}

export async function toFindings(
  problems: Problem[],
  { name: source, bomColumns = 0 }: Linter,
  given: [FileText, ...FileText[]],
  cwd: string,
  signal: AbortSignal,
): Promise<Finding[]> {
  const files = new Map<string, SourceFile>();
  const open = (name: string): SourceFile => {
    const path = canonicalPath(resolve(cwd, name));
    const text = given.find((file) => file.path === path)?.text ?? decodeText(bytesOnDisk(path));
    return { path, lines: splitLines(text), firstLineShift: bomColumns && hasBom(path) ? bomColumns : 0 };
  };
  const findings: Finding[] = [];
  await forEachPaced(
    problems,
    signal,
    ({ path: name = given[0].path, line, column, unit, severity, code, message }) => {
      const { path, lines, firstLineShift } = remembered(files, name, () => open(name));
      const inText = Math.max(line === 1 ? column - firstLineShift : column, 1);
      const position = { line: Math.max(line, 1), column: utf16Column(lines[line - 1], inText, unit) };
      findings.push({ path, ...position, severity, source, ...(code && { code }), message });
    },
  );
  return findings;
}

function utf16Column(line: string | undefined, column: number, unit: Problem["unit"]): number {
  if (line === undefined || unit === "utf16") return column;
  let offset = 0;
  for (let counted = 1; counted < column && offset < line.length; ) {
    const point = line.codePointAt(offset) ?? 0;
    counted += unit === "character" || point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    offset += point < 0x10000 ? 1 : 2;
  }
  return offset + 1;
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
