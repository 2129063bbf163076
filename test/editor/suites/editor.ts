// What the suites share: the user's side of the editor, and a client of its hub.
import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { closing } from "../../support/cleanup.ts";
import { writeFiles } from "../../support/scratch.ts";
import { lockfilesIn, WireClient } from "../../support/wire.ts";

export const workspaceRoot = () => vscode.workspace.workspaceFolders[0].uri.fsPath;

/** A new folder in the workspace, so that no test meets another's documents. */
export function projectWith(files: Record<string, string | Uint8Array>) {
  const folder = mkdtempSync(join(workspaceRoot(), "p"));
  writeFiles(folder, files);
  return {
    folder,
    path: (name: string) => join(folder, name),
    uri: (name: string) => vscode.Uri.file(join(folder, name)),
  };
}

export function joinHub(cwd = workspaceRoot(), overrides = {}) {
  return closing(WireClient.join(lockfilesIn(homedir())[0], cwd, overrides));
}

export async function show(uri: vscode.Uri, ...selections: [number, number, number, number][]) {
  const editor = await vscode.window.showTextDocument(uri, { preview: false });
  if (selections.length > 0) editor.selections = selections.map((numbers) => new vscode.Selection(...numbers));
  return editor;
}

export async function closeAllEditors() {
  await vscode.workspace.saveAll(false);
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
}
