// Converts the editor's documents and ranges to the protocol's files, cells and spans.
import * as vscode from "vscode";
import { excerptOf } from "../../protocol/excerpt.ts";
import type { Cell, Excerpt, Range, Reference, Span } from "../../protocol/ide.ts";
import { wholePosition } from "../diagnostics.ts";

/** More cursors or cells than this are cut to the first ones. */
export const MAX_SPANS = 100;

export type Place = Omit<Reference, "type">;

export function cellOf(uri: vscode.Uri): vscode.NotebookCell | undefined {
  if (uri.scheme !== "vscode-notebook-cell") return undefined;
  return vscode.workspace.notebookDocuments
    .filter((notebook) => notebook.uri.path === uri.path)
    .flatMap((notebook) => notebook.getCells())
    .find((cell) => cell.document.uri.fragment === uri.fragment);
}

export function cellAddress(cell: vscode.NotebookCell): Cell {
  const id: unknown = cell.metadata.id;
  return { index: cell.index, id: typeof id === "string" ? id : undefined };
}

/** The file on this machine that a document shows: itself, its notebook, or the one that it is an earlier version of. */
export function fileOf(documentUri: vscode.Uri): Pick<Place, "file" | "earlierVersion"> {
  const uri = cellOf(documentUri)?.notebook.uri ?? documentUri;
  if (uri.scheme === "file") return { file: uri.fsPath };
  const current = uri.scheme === "git" ? uri : modifiedSideOf(uri);
  return current ? { file: current.fsPath, earlierVersion: true } : { file: null };
}

export function textPlace(document: vscode.TextDocument, selections: readonly vscode.Range[]): Place {
  const origin = fileOf(document.uri);
  if (origin.file === null) return { file: null, spans: [] };
  const cell = cellOf(document.uri);
  const spans = selections.slice(0, MAX_SPANS).map((range) => spanOf(document, range));
  return { ...origin, spans: cell ? spans.map((span) => ({ cell: cellAddress(cell), ...span })) : spans };
}

export function cellsPlace(notebook: vscode.NotebookDocument, selections: readonly vscode.NotebookRange[]): Place {
  const origin = fileOf(notebook.uri);
  const cells = origin.file === null ? [] : selections.flatMap((range) => notebook.getCells(range));
  const spans = cells.slice(0, MAX_SPANS).map((cell) => ({
    cell: cellAddress(cell),
    text: excerptIn(cell.document, cell.document.validateRange(new vscode.Range(0, 0, cell.document.lineCount, 0))),
  }));
  return { ...origin, spans };
}

/** A selection that ends at the start of a line takes nothing of that line, nor the break before it. */
export function withoutFinalBreak(document: vscode.TextDocument, selection: vscode.Range): vscode.Range {
  const range = document.validateRange(selection);
  if (range.isEmpty || range.end.character > 0) return range;
  return new vscode.Range(range.start, document.lineAt(range.end.line - 1).range.end);
}

export function excerptIn(document: vscode.TextDocument, range: vscode.Range): Excerpt {
  const start = document.offsetAt(range.start);
  return excerptOf({
    length: document.offsetAt(range.end) - start,
    lineCount: range.end.line - range.start.line + 1,
    slice: (from, to) =>
      document.getText(new vscode.Range(document.positionAt(start + from), document.positionAt(start + to))),
  });
}

export function wireRange({ start, end }: vscode.Range): Range {
  return { start: wholePosition(start), end: wholePosition(end) };
}

function spanOf(document: vscode.TextDocument, selection: vscode.Range): Span {
  const range = withoutFinalBreak(document, selection);
  if (range.isEmpty) return { range: wireRange(range) };
  const lastCharacter = range.end.with({ character: Math.max(0, range.end.character - 1) });
  const wholeLines = range.start.character === 0 && range.end.isEqual(document.lineAt(range.end.line).range.end);
  return {
    range: wireRange(range.with({ end: lastCharacter })),
    text: excerptIn(document, range),
    wholeLines: wholeLines || undefined,
  };
}

function modifiedSideOf(original: vscode.Uri): vscode.Uri | undefined {
  for (const { input } of vscode.window.tabGroups.all.flatMap((group) => group.tabs)) {
    if (!(input instanceof vscode.TabInputTextDiff) || input.modified.scheme !== "file") continue;
    if (input.original.toString() === original.toString()) return input.modified;
  }
  return undefined;
}
