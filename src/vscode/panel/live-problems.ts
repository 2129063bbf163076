import * as vscode from "vscode";
import { twinFinder } from "../../checks/report/twins.ts";
import type { ReportedFinding } from "../../protocol/check-methods.ts";
import { cellOf } from "../context/places.ts";
import { codeOf, isListed, severityOf, wholePosition, worstOf } from "../diagnostics.ts";
import { type Problem, SEVERITIES } from "./messages.ts";

/** For one file, as in the editor's own list. */
const MAX_LISTED = 1000;

export interface LiveProblem {
  problem: Problem;
  diagnostic: vscode.Diagnostic;
}

/** The editor's diagnostics of a file, together with what the checks found there and the editor has not. Worst first. */
export function liveProblems(uri: vscode.Uri, all: ReportedFinding[] = []): { listed: LiveProblem[]; isCut: boolean } {
  const { files, omitted } = worstOf([[uri, vscode.languages.getDiagnostics(uri).filter(isListed)]], MAX_LISTED);
  const listed = files.flatMap(([, diagnostics]) => diagnostics.map(liveProblem));
  const introduced = all.filter(({ age }) => age === "new").slice(0, MAX_LISTED);
  const findings = [...introduced, ...all.filter(({ age }) => age !== "new")].slice(0, MAX_LISTED);
  if (findings.length > 0) {
    const isPublished = twinFinder(listed.map(({ problem }) => problem));
    const isIntroduced = twinFinder(introduced);
    for (const finding of findings) if (!isPublished(finding)) listed.push(liveProblem(diagnosticOf(finding)));
    for (const { problem } of listed) problem.introduced = isIntroduced(problem);
  }
  listed.sort((a, b) => severityOf(a.diagnostic) - severityOf(b.diagnostic) || a.problem.line - b.problem.line);
  return { listed, isCut: omitted > 0 || all.length > findings.length };
}

export function labelOf(uri: vscode.Uri): string {
  const cell = cellOf(uri);
  return vscode.workspace.asRelativePath(cell?.notebook.uri ?? uri) + (cell ? ` [cell ${cell.index}]` : "");
}

function liveProblem(diagnostic: vscode.Diagnostic): LiveProblem {
  const { line, character } = wholePosition(diagnostic.range.start);
  const problem = {
    line: line + 1,
    column: character + 1,
    severity: SEVERITIES.at(severityOf(diagnostic)) ?? "info",
    message: diagnostic.message,
    source: diagnostic.source ?? undefined,
    code: codeOf(diagnostic),
    introduced: false,
  };
  return { problem, diagnostic };
}

function diagnosticOf({ line, column, message, severity, source, code }: ReportedFinding): vscode.Diagnostic {
  const start = new vscode.Position(Math.max(0, line - 1), Math.max(0, column - 1));
  return { range: new vscode.Range(start, start), message, severity: SEVERITIES.indexOf(severity), source, code };
}
