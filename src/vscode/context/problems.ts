import * as vscode from "vscode";
import type { Diagnostic, ProblemDocument, Problems } from "../../protocol/ide.ts";
import { type Focus, tabUriOf } from "./focus.ts";
import { cellAddress, cellOf, excerptIn, fileOf, wireRange, withoutFinalBreak } from "./places.ts";

const SEVERITIES = ["Error", "Warning", "Information", "Hint"] as const;

/** The problems under the selection, or those of the whole file when nothing is selected. */
export function problemsAt(focus: Focus): Problems {
  const uri = tabUriOf(focus);
  const { file } = fileOf(uri);
  const selected = focus.kind === "text" ? focus.selections.filter((range) => !range.isEmpty) : [];
  if (focus.kind === "cells" || selected.length === 0) {
    const documents = listedProblems((shown) => (cellOf(shown)?.notebook.uri ?? shown).toString() === uri.toString());
    return { type: "diagnostics", scope: "file", file, documents };
  }
  const { document } = focus;
  const ranges = selected.map((range) => withoutFinalBreak(document, range));
  const under = vscode.languages
    .getDiagnostics(document.uri)
    .filter((diagnostic) => ranges.some((range) => overlaps(range, diagnostic.range)));
  const problems = problemDocument(document.uri, under);
  return {
    type: "diagnostics",
    scope: "selection",
    file,
    cell: problems.cell,
    selectionLines: ranges.map(({ start, end }) => ({
      start: start.line,
      end: end.line,
      text: excerptIn(document, new vscode.Range(start.with({ character: 0 }), document.lineAt(end.line).range.end)),
    })),
    documents: under.length > 0 ? [problems] : [],
  };
}

export function workspaceProblems(): Problems {
  return { type: "diagnostics", scope: "workspace", file: null, documents: listedProblems(() => true) };
}

export function codeOf({ code }: vscode.Diagnostic): string | undefined {
  return (typeof code === "object" ? code?.value : code)?.toString();
}

/** What the Problems view lists, which leaves out hints. */
function listedProblems(wanted: (uri: vscode.Uri) => boolean): ProblemDocument[] {
  return vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
    const listed = diagnostics.filter(({ severity }) => severity !== vscode.DiagnosticSeverity.Hint);
    return listed.length > 0 && wanted(uri) ? [problemDocument(uri, listed)] : [];
  });
}

export function problemDocument(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): ProblemDocument {
  const cell = cellOf(uri);
  const notebook = cell && { file: cell.notebook.uri.fsPath, cell: cellAddress(cell) };
  return { uri: uri.toString(), ...notebook, diagnostics: diagnostics.map(wireDiagnostic) };
}

function wireDiagnostic(diagnostic: vscode.Diagnostic): Diagnostic {
  return {
    message: diagnostic.message,
    range: wireRange(diagnostic.range),
    severity: SEVERITIES[diagnostic.severity],
    source: diagnostic.source ?? undefined,
    code: codeOf(diagnostic),
  };
}

/** Ranges that only touch do not overlap, unless the problem has no width. */
function overlaps(selection: vscode.Range, problem: vscode.Range): boolean {
  const shared = selection.intersection(problem);
  return shared !== undefined && (!shared.isEmpty || problem.isEmpty);
}
