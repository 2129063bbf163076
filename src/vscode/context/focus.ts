import * as vscode from "vscode";
import { cellOf, cellsPlace, type Place, textPlace } from "./places.ts";

/** What the user has selected: ranges of one text, or whole cells of a notebook. */
export type Focus =
  | { kind: "text"; document: vscode.TextDocument; selections: readonly vscode.Range[] }
  | { kind: "cells"; notebook: vscode.NotebookDocument; selections: readonly vscode.NotebookRange[] };

/** Text boxes of the workbench that count as editors, but hold nothing that the user is working on. */
const WORKBENCH_SCHEMES = new Set(["output", "debug", "vscode-scm", "comment", "chatSessionInput"]);

/** Nothing while a terminal, a webview or the output has the editor area's focus. */
export function activeFocus(): Focus | undefined {
  const { activeTextEditor: editor, activeNotebookEditor: notebookEditor } = vscode.window;
  if (editor && WORKBENCH_SCHEMES.has(editor.document.uri.scheme)) return undefined;
  if (notebookEditor && !isInSoleSelectedCell(editor, notebookEditor)) {
    return { kind: "cells", notebook: notebookEditor.notebook, selections: notebookEditor.selections };
  }
  return editor && { kind: "text", document: editor.document, selections: editor.selections };
}

export function placeOf(focus: Focus): Place {
  return focus.kind === "text"
    ? textPlace(focus.document, focus.selections)
    : cellsPlace(focus.notebook, focus.selections);
}

/** What the focus's tab shows: the document, or the notebook that it is a cell of. */
export function tabUriOf(focus: Focus): vscode.Uri {
  if (focus.kind === "cells") return focus.notebook.uri;
  return cellOf(focus.document.uri)?.notebook.uri ?? focus.document.uri;
}

function isInSoleSelectedCell(editor: vscode.TextEditor | undefined, notebookEditor: vscode.NotebookEditor): boolean {
  const selected = notebookEditor.selections.flatMap((range) => notebookEditor.notebook.getCells(range));
  return selected.length === 1 && selected[0]?.document === editor?.document;
}
