// What the suites share: the user's side of the editor, and a client of its hub.
import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { Agent } from "../../support/agent.ts";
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

/** A project with an agent in it. Its checks are given all the time that they need, as the machine may be busy. */
export async function agentIn(files: Record<string, string | Uint8Array>) {
  writeFiles(workspaceRoot(), { ".pi/pi-hub.json": '{"checks": {"waitMs": 60000}}' });
  const project = projectWith(files);
  const agent = new Agent(await joinHub(project.folder), project.folder);
  await agent.client.call("source/index", {});
  return { ...project, agent };
}

/** All that the user would notice if it changed. A star marks unsaved text, a tilde a preview. */
export function userView() {
  const { activeTextEditor, tabGroups } = vscode.window;
  return {
    tabs: tabGroups.all.flatMap(({ tabs }) =>
      tabs.map(({ label, isDirty, isPreview }) => `${label}${isDirty ? "*" : ""}${isPreview ? "~" : ""}`),
    ),
    active: activeTextEditor?.document.fileName,
    cursor: JSON.stringify(activeTextEditor?.selection),
    unsaved: vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map((document) => document.getText()),
  };
}

export async function closeAllEditors() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
}
