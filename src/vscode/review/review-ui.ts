import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { errorMessage } from "../../platform/text.ts";
import { keepCurrent } from "../keep-current.ts";
import { warn } from "../messages.ts";
import { ReviewActions } from "./actions.ts";
import { ChangesView, type Subject } from "./changes-view.ts";
import { HunkMarks } from "./hunk-marks.ts";
import type { Snapshots } from "./snapshots.ts";

export function registerReview(hub: Hub, snapshots: Snapshots, extensionUri: vscode.Uri): vscode.Disposable {
  const view = new ChangesView(hub);
  const marks = new HunkMarks(hub, extensionUri);
  const actions = new ReviewActions(hub, snapshots);

  const atCursor = async (): Promise<Subject | undefined> => {
    const editor = vscode.window.activeTextEditor;
    return editor && marks.subjectAt(editor.document, editor.selection.active.line);
  };
  const command = (name: string, act: (subject: Subject) => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(name, async (given?: Partial<Subject>) => {
      const subject = given?.root && given.target ? (given as Subject) : await atCursor();
      if (subject) await act(subject).catch((error) => warn(errorMessage(error)));
      else void vscode.window.showInformationMessage(vscode.l10n.t("Put the cursor in a change of Pi's first."));
    });

  // A session that ran with no window has left records too, so a joining one is a reason to look again.
  const recordChanges = [hub.onWorkChange, hub.onClientsChange, vscode.workspace.onDidChangeWorkspaceFolders];
  const visibleEdits = (listener: () => void): vscode.Disposable =>
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (
        document.uri.scheme === "file" &&
        vscode.window.visibleTextEditors.some((editor) => editor.document === document)
      )
        listener();
    });
  return vscode.Disposable.from(
    view,
    marks,
    command("piHub.openChange", (subject) => actions.open(subject)),
    command("piHub.keepChange", (subject) => actions.keep(subject)),
    command("piHub.undoChange", (subject) => actions.undo(subject)),
    vscode.commands.registerCommand("piHub.keepAll", () =>
      actions.keepAll().catch((error) => warn(errorMessage(error))),
    ),
    vscode.commands.registerCommand("piHub.redoUndo", () => actions.redo().catch((error) => warn(errorMessage(error)))),
    keepCurrent(recordChanges, () => {
      view.refresh();
      marks.forget();
      snapshots.refresh();
    }),
    keepCurrent([marks.onDidChangeCodeLenses, visibleEdits, vscode.window.onDidChangeVisibleTextEditors], () =>
      marks.refreshGutters(),
    ),
  );
}
