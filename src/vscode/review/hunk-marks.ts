import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { canonicalPath, isWithin } from "../../platform/paths.ts";
import { type PlacedHunk, placedHunks } from "../../review/overview.ts";
import type { Subject } from "./changes-view.ts";

/** Marks the agent's unreviewed lines in the gutter, and puts Keep and Undo above each hunk. */
export class HunkMarks implements vscode.CodeLensProvider, vscode.Disposable {
  readonly #hub: Hub;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #written: vscode.TextEditorDecorationType;
  readonly #removed: vscode.TextEditorDecorationType;
  readonly #provider: vscode.Disposable;
  readonly onDidChangeCodeLenses = this.#changed.event;

  constructor(hub: Hub, extensionUri: vscode.Uri) {
    this.#hub = hub;
    const mark = (icon: string): vscode.TextEditorDecorationType =>
      vscode.window.createTextEditorDecorationType({
        gutterIconPath: vscode.Uri.joinPath(extensionUri, "media", icon),
        gutterIconSize: "cover",
        overviewRulerColor: new vscode.ThemeColor("charts.purple"),
        overviewRulerLane: vscode.OverviewRulerLane.Left,
      });
    this.#written = mark("gutter-written.svg");
    this.#removed = mark("gutter-removed.svg");
    this.#provider = vscode.languages.registerCodeLensProvider({ scheme: "file" }, this);
  }

  refreshGutters(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const hunks = this.#hunksIn(editor.document);
      editor.setDecorations(this.#written, hunks.filter(({ added }) => added > 0).map(rangeOf));
      editor.setDecorations(this.#removed, hunks.filter(({ added }) => added === 0).map(rangeOf));
    }
  }

  /** After an edit of the text, the editor asks for lenses by itself. */
  refreshLenses(): void {
    this.#changed.fire();
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    return this.#hunksIn(document).flatMap((hunk) => {
      const subject: Subject = { root: hunk.root, target: hunk.target };
      const lens = (title: string, command: string): vscode.CodeLens =>
        new vscode.CodeLens(document.validateRange(rangeOf(hunk)), { title, command, arguments: [subject] });
      return [
        lens(`Pi +${hunk.added} −${hunk.removed}`, "piHub.openChange"),
        lens(vscode.l10n.t("Keep"), "piHub.keepChange"),
        lens(vscode.l10n.t("Undo"), "piHub.undoChange"),
      ];
    });
  }

  /** The hunk that holds a line, for the commands that come from the keyboard. */
  subjectAt(document: vscode.TextDocument, line: number): Subject | undefined {
    return this.#hunksIn(document).find((hunk) => rangeOf(hunk).contains(new vscode.Position(line, 0)));
  }

  dispose(): void {
    vscode.Disposable.from(this.#provider, this.#written, this.#removed).dispose();
  }

  #hunksIn(document: vscode.TextDocument): (PlacedHunk & Subject)[] {
    if (document.uri.scheme !== "file") return [];
    const path = canonicalPath(document.uri.fsPath);
    return this.#hub.projects
      .filter(({ root }) => isWithin(root, path))
      .flatMap(({ root, review }) =>
        placedHunks(review, path, () => document.getText()).map((hunk) => ({ ...hunk, root })),
      );
  }
}

function rangeOf({ line, added }: PlacedHunk): vscode.Range {
  return new vscode.Range(line, 0, line + Math.max(added - 1, 0), 0);
}
