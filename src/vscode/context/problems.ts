import * as vscode from "vscode";
import type { Diagnostic, ProblemDocument, Problems } from "../../protocol/ide.ts";
import { codeOf, isListed, type Published, severityOf, worstOf } from "../diagnostics.ts";
import { type Focus, tabUriOf } from "./focus.ts";
import { cellAddress, cellOf, excerptIn, fileOf, MAX_SPANS, wireRange, withoutFinalBreak } from "./places.ts";

const SEVERITIES = ["Error", "Warning", "Information", "Hint"] as const;

/** More would hold up the editor, and are far more than a prompt takes. */
const MAX_SENT = 5000;

/** The problems under the selection, or those of the whole file when nothing is selected. */
export function problemsAt(focus: Focus): Problems {
  const uri = tabUriOf(focus);
  const { file } = fileOf(uri);
  const selected = focus.kind === "text" ? focus.selections.filter((range) => !range.isEmpty) : [];
  if (focus.kind === "cells" || selected.length === 0) {
    const notebook = focus.kind === "cells" ? focus.notebook : cellOf(focus.document.uri)?.notebook;
    const parts = [uri, ...(notebook?.getCells() ?? []).map(({ document }) => document.uri)];
    const published = parts.map((part): Published => [part, vscode.languages.getDiagnostics(part)]);
    return { type: "diagnostics", scope: "file", file, ...problemDocuments(listed(published)) };
  }
  const { document } = focus;
  const cell = cellOf(document.uri);
  const ranges = selected.slice(0, MAX_SPANS).map((range) => withoutFinalBreak(document, range));
  const under = vscode.languages.getDiagnostics(document.uri).filter(({ range }) => overlapsAny(ranges, range));
  return {
    type: "diagnostics",
    scope: "selection",
    file,
    cell: cell && cellAddress(cell),
    selectionLines: ranges.map(({ start, end }) => ({
      start: start.line,
      end: end.line,
      text: excerptIn(document, new vscode.Range(start.with({ character: 0 }), document.lineAt(end.line).range.end)),
    })),
    ...problemDocuments([[document.uri, under]]),
  };
}

export function workspaceProblems(): Problems {
  const published = listed(vscode.languages.getDiagnostics());
  return { type: "diagnostics", scope: "workspace", file: null, ...problemDocuments(published) };
}

export function problemDocuments(published: Published[]): Pick<Problems, "documents" | "omitted"> {
  const { files, omitted } = worstOf(published, MAX_SENT);
  return { documents: files.map(problemDocument), omitted: omitted || undefined };
}

function listed(published: Published[]): Published[] {
  return published.map(([uri, diagnostics]) => [uri, diagnostics.filter(isListed)]);
}

function problemDocument([uri, diagnostics]: Published): ProblemDocument {
  const cell = cellOf(uri);
  const notebook = cell && { file: cell.notebook.uri.fsPath, cell: cellAddress(cell) };
  return { uri: uri.toString(), ...notebook, diagnostics: diagnostics.map(wireDiagnostic) };
}

function wireDiagnostic(diagnostic: vscode.Diagnostic): Diagnostic {
  return {
    message: diagnostic.message,
    range: wireRange(diagnostic.range),
    severity: SEVERITIES[severityOf(diagnostic)],
    source: diagnostic.source ?? undefined,
    code: codeOf(diagnostic),
  };
}

/** Ranges that only touch do not overlap, unless the problem has no width. */
function overlapsAny(selections: vscode.Range[], problem: vscode.Range): boolean {
  const [first, last] = [problem.start.line, problem.end.line];
  return selections.some((selection) => {
    const shared = selection.start.line <= last && first <= selection.end.line && selection.intersection(problem);
    return shared && (!shared.isEmpty || problem.isEmpty);
  });
}
