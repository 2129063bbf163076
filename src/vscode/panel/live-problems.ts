import * as vscode from "vscode";
import { twinFinder } from "../../checks/report/twins.ts";
import type { ReportedFinding } from "../../protocol/check-methods.ts";
import { cellOf } from "../context/places.ts";
import { codeOf } from "../context/problems.ts";
import { type Problem, SEVERITIES } from "./messages.ts";

export interface LiveProblem {
  problem: Problem;
  diagnostic: vscode.Diagnostic;
}

/** The editor's diagnostics of a file, together with what the checks found there and the editor has not. Worst first. */
export function liveProblems(uri: vscode.Uri, findings: ReportedFinding[] = []): LiveProblem[] {
  const published = vscode.languages.getDiagnostics(uri).flatMap(listed);
  if (findings.length > 0) {
    const isPublished = twinFinder(published.map(({ problem }) => problem));
    const isIntroduced = twinFinder(findings.filter(({ age }) => age === "new"));
    for (const finding of findings) if (!isPublished(finding)) published.push(...listed(diagnosticOf(finding)));
    for (const { problem } of published) problem.introduced = isIntroduced(problem);
  }
  return published.sort((a, b) => a.diagnostic.severity - b.diagnostic.severity || a.problem.line - b.problem.line);
}

export function labelOf(uri: vscode.Uri): string {
  const cell = cellOf(uri);
  return vscode.workspace.asRelativePath(cell?.notebook.uri ?? uri) + (cell ? ` [cell ${cell.index}]` : "");
}

/** Nothing for a hint, as in the editor's own list. */
function listed(diagnostic: vscode.Diagnostic): LiveProblem[] {
  const { range, message, source } = diagnostic;
  const severity = SEVERITIES.at(diagnostic.severity);
  if (!severity) return [];
  const [line, column] = [Math.trunc(range.start.line) + 1, Math.trunc(range.start.character) + 1];
  const problem = {
    line,
    column,
    severity,
    message,
    source: source ?? undefined,
    code: codeOf(diagnostic),
    introduced: false,
  };
  return [{ problem, diagnostic }];
}

function diagnosticOf({ line, column, message, severity, source, code }: ReportedFinding): vscode.Diagnostic {
  const start = new vscode.Position(Math.max(0, line - 1), Math.max(0, column - 1));
  return { range: new vscode.Range(start, start), message, severity: SEVERITIES.indexOf(severity), source, code };
}
