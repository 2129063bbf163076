import * as vscode from "vscode";
import { twinFinder } from "../../checks/report/twins.ts";
import { groupBy } from "../../platform/collections.ts";
import type { ReportedFinding } from "../../protocol/check-methods.ts";
import { editorUri } from "../checks/documents.ts";
import { cellOf } from "../context/places.ts";
import { codeOf } from "../context/problems.ts";
import type { Problem, ProblemFile } from "./messages.ts";

const SEVERITIES = ["error", "warning", "info"] as const;

/** The editor's diagnostics, together with what the checks found in files that the editor has not looked at. */
export function liveProblems(checked: ReportedFinding[]): ProblemFile[] {
  const findings = groupBy(checked, ({ path }) => path);
  const fromChecks = new Map([...findings].map(([path, found]) => [editorUri(path).toString(), found]));
  const fromEditor = new Map(
    vscode.languages.getDiagnostics().map(([uri, diagnostics]) => [uri.toString(), diagnostics]),
  );
  return [...new Set([...fromEditor.keys(), ...fromChecks.keys()])]
    .map((uri) => ({ uri, label: labelOf(uri), problems: merge(fromEditor.get(uri) ?? [], fromChecks.get(uri) ?? []) }))
    .filter(({ problems }) => problems.length > 0)
    .sort((a, b) => worstOf(a) - worstOf(b) || (a.label < b.label ? -1 : 1));
}

function merge(diagnostics: vscode.Diagnostic[], findings: ReportedFinding[]): Problem[] {
  const isIntroduced = twinFinder(findings.filter(({ age }) => age === "new"));
  const published = diagnostics.flatMap((diagnostic) => {
    const { range, message, source } = diagnostic;
    const severity = SEVERITIES.at(diagnostic.severity);
    const place = { line: range.start.line + 1, column: range.start.character + 1 };
    return severity ? [{ ...place, severity, message, source: source ?? undefined, code: codeOf(diagnostic) }] : [];
  });
  const isPublished = twinFinder(published);
  const unpublished = findings
    .filter((finding) => !isPublished(finding))
    .map(({ path, sourceLine, age, ...rest }) => rest);
  return [...published, ...unpublished]
    .map((problem) => ({ ...problem, introduced: isIntroduced(problem) }))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || a.line - b.line);
}

function labelOf(address: string): string {
  const uri = vscode.Uri.parse(address);
  const cell = cellOf(uri);
  return vscode.workspace.asRelativePath(cell?.notebook.uri ?? uri) + (cell ? ` [cell ${cell.index}]` : "");
}

function worstOf({ problems: [worst] }: ProblemFile): number {
  return SEVERITIES.indexOf(worst?.severity ?? "info");
}
