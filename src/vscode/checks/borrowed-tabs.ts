import * as vscode from "vscode";
import { tabsShowing } from "../tabs.ts";

interface Loan {
  holders: number;
  opened: Promise<unknown>;
  /** The user has gone to the tab, so it is theirs now. */
  adopted: boolean;
}

/** Most language extensions check only files that have a tab. This opens such tabs out of sight, and closes them. */
export class BorrowedTabs implements vscode.Disposable {
  readonly #loans = new Map<string, Loan>();
  readonly #listener = vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
    const loan = this.#loans.get(textEditor.document.uri.toString());
    const byHand =
      kind === vscode.TextEditorSelectionChangeKind.Keyboard || kind === vscode.TextEditorSelectionChangeKind.Mouse;
    if (loan && byHand) loan.adopted = true;
  });

  has(uri: vscode.Uri): boolean {
    return this.#loans.get(uri.toString())?.adopted === false;
  }

  /** Runs `work` while each of `uris` has a tab. */
  async during<T>(uris: vscode.Uri[], work: () => Promise<T>): Promise<T> {
    const borrowed = uris.filter((uri) => this.#loans.has(uri.toString()) || tabsShowing(uri).length === 0);
    try {
      await Promise.all(borrowed.map((uri) => this.#borrow(uri)));
      return await work();
    } finally {
      await Promise.all(borrowed.map((uri) => this.#giveBack(uri)));
    }
  }

  dispose(): void {
    this.#listener.dispose();
  }

  #borrow(uri: vscode.Uri): Promise<unknown> {
    const previous = this.#loans.get(uri.toString());
    if (previous && previous.holders > 0) {
      previous.holders++;
      return previous.opened;
    }
    // Without `preview: false`, the tab would replace the user's preview tab.
    const open = (): Thenable<unknown> =>
      vscode.commands.executeCommand("vscode.openWith", uri, "default", {
        background: true,
        preserveFocus: true,
        preview: false,
      });
    const loan = { holders: 1, adopted: false, opened: (previous?.opened ?? Promise.resolve()).then(open, open) };
    this.#loans.set(uri.toString(), loan);
    return loan.opened;
  }

  async #giveBack(uri: vscode.Uri): Promise<void> {
    const loan = this.#loans.get(uri.toString());
    if (!loan || --loan.holders > 0) return;
    // A background tab is active only if it is alone in its group, or the user went to it.
    const isOurs = ({ isDirty, isActive, isPinned, group, input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputText &&
      !isDirty &&
      !isPinned &&
      (!isActive || group.tabs.every((tab) => this.#isLoaned(tab)));
    const tabs = loan.adopted ? [] : tabsShowing(uri).filter(isOurs);
    // The next loan of this file waits for the close.
    loan.opened = Promise.resolve(vscode.window.tabGroups.close(tabs, true)).catch(() => {});
    await loan.opened;
    if (this.#loans.get(uri.toString()) === loan) this.#loans.delete(uri.toString());
  }

  #isLoaned({ input }: vscode.Tab): boolean {
    return input instanceof vscode.TabInputText && this.has(input.uri);
  }
}
