import * as vscode from "vscode";

/** Runs Pi in the user's own shell, in the workspace folder of the active file. */
export function startPi(): void {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folder = (active && vscode.workspace.getWorkspaceFolder(active)) ?? vscode.workspace.workspaceFolders?.[0];
  const terminal = vscode.window.createTerminal({ name: "Pi", cwd: folder?.uri });
  terminal.show();
  terminal.sendText(vscode.workspace.getConfiguration("piHub").get("piCommand", "pi"));
}
