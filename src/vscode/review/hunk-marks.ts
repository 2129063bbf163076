import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { canonicalPath, isWithin } from "../../platform/paths.ts";
import { type PlacedHunk, placedHunks } from "../../review/overview.ts";
import type { Subject } from "./changes-view.ts";

type Mark = PlacedHunk & Subject;

/** Marks the agent's unreviewed lines in the gutter, and puts Keep and Undo above each hunk. */
export class HunkMarks implements vscode.CodeLensProvider, vscode.Disposable {
  readonly #hub: Hub;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #written: vscode.TextEditorDecorationType;
  readonly #removed: vscode.TextEditorDecorationType;
  readonly #provider: vscode.Disposable;
  #known = new WeakMap<vscode.TextDocument, { version: number; hunks: Promise<Mark[]> }>();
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

  async refreshGutters(): Promise<void> {
    for (const editor of vscode.window.visibleTextEditors) {
      const hunks = await this.#hunksIn(editor.document);
      editor.setDecorations(this.#written, hunks.filter(({ added }) => added > 0).map(rangeOf));
      editor.setDecorations(this.#removed, hunks.filter(({ added }) => added === 0).map(rangeOf));
    }
  }

  /** The records have changed. After an edit of the text, the editor asks for lenses by itself. */
  forget(): void {
    this.#known = new WeakMap();
    this.#changed.fire();
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    return (await this.#hunksIn(document)).flatMap((hunk) => {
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
  async subjectAt(document: vscode.TextDocument, line: number): Promise<Subject | undefined> {
    return (await this.#hunksIn(document)).find((hunk) => rangeOf(hunk).contains(new vscode.Position(line, 0)));
  }

  dispose(): void {
    vscode.Disposable.from(this.#provider, this.#written, this.#removed).dispose();
  }

  #hunksIn(document: vscode.TextDocument): Promise<Mark[]> {
    const { version } = document;
    const known = this.#known.get(document);
    const hunks = known?.version === version ? known.hunks : this.#place(document);
    this.#known.set(document, { version, hunks });
    return hunks;
  }

  async #place(document: vscode.TextDocument): Promise<Mark[]> {
    if (document.uri.scheme !== "file") return [];
    const path = canonicalPath(document.uri.fsPath);
    const placing = this.#hub.projects
      .filter(({ root }) => isWithin(root, path))
      .map(async ({ root, review }) =>
        (await placedHunks(review, path, () => document.getText())).map((hunk) => ({ ...hunk, root })),
      );
    return (await Promise.all(placing)).flat();
  }
}

function rangeOf({ line, added }: PlacedHunk): vscode.Range {
  return new vscode.Range(line, 0, line + Math.max(added - 1, 0), 0);
}
