import * as vscode from "vscode";
import { NO_SELECTION, type SelectionFeed } from "../../hub/selection-feed.ts";
import { tabsShowing } from "../tabs.ts";
import { activeFocus, type Focus, placeOf, tabUriOf } from "./focus.ts";

/** Follows the user's selection, and keeps the last one while they work in a terminal or a panel. */
export class SelectionTracker implements vscode.Disposable {
  readonly #feed: SelectionFeed;
  readonly #isBorrowed: (uri: vscode.Uri) => boolean;
  readonly #listeners: vscode.Disposable;
  #focus: Focus | undefined;

  /** `isBorrowed` tells a tab that a check opened, which is no selection even when it is the active one. */
  constructor(feed: SelectionFeed, isBorrowed: (uri: vscode.Uri) => boolean) {
    this.#feed = feed;
    this.#isBorrowed = isBorrowed;
    const follow = (): void => this.#follow();
    this.#listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection(follow),
      vscode.window.onDidChangeActiveNotebookEditor(follow),
      vscode.window.onDidChangeNotebookEditorSelection(follow),
      vscode.window.tabGroups.onDidChangeTabs(follow),
      vscode.workspace.onDidChangeNotebookDocument(follow),
      vscode.workspace.onDidChangeTextDocument((change) => this.#onEdit(change)),
    );
    follow();
  }

  /** Looks again first, as a command can overtake the event of the change before it. */
  current(): Focus | undefined {
    this.#follow();
    return this.#focus;
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  #follow(): void {
    const active = activeFocus();
    if (active && !this.#isBorrowed(tabUriOf(active))) this.#publish(active);
    else if (this.#focus && tabsShowing(tabUriOf(this.#focus)).length === 0) this.#publish(undefined);
  }

  #onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const focus = this.#focus;
    if (focus?.kind !== "text" || focus.document !== document || contentChanges.length === 0) return;
    const editor = vscode.window.visibleTextEditors.find((visible) => visible.document === document);
    // The editor moves only the selections that it shows. A hidden one survives unless the edit reached it.
    const first = contentChanges.map(({ range }) => range.start).reduce((a, b) => (a.isBefore(b) ? a : b));
    const untouched = focus.selections.filter(({ end }) => first.isAfter(end));
    this.#publish({ ...focus, selections: editor?.selections ?? untouched });
  }

  #publish(focus: Focus | undefined): void {
    this.#focus = focus;
    this.#feed.update(() => (focus ? { type: "selection", ...placeOf(focus) } : NO_SELECTION));
  }
}
