import * as vscode from "vscode";
import { commandLinePath } from "../registration/command-line.ts";
import { workspacePaths } from "../window-hub.ts";

/** Copies an entry for another MCP client's settings. `installed` resolves once the command that it names is there. */
export async function copyConfiguration(installed: () => Promise<void>): Promise<void> {
  await installed();
  await vscode.env.clipboard.writeText(configuration([]));
  void offerOneFolder();
}

/** Some clients start their servers in no project at all. */
async function offerOneFolder(): Promise<void> {
  const folders = workspacePaths();
  const message = vscode.l10n.t(
    "Copied. Paste it into your MCP client's settings. It serves the folder that the client runs in.",
  );
  const actions = folders.length > 0 ? [vscode.l10n.t("Copy for This Project Only")] : [];
  if (!(await vscode.window.showInformationMessage(message, ...actions))) return;
  const folder = folders.length > 1 ? await vscode.window.showQuickPick(folders) : folders[0];
  if (folder !== undefined) await vscode.env.clipboard.writeText(configuration([folder]));
}

function configuration(folder: string[]): string {
  // Clients start a server without a shell, and Windows runs a batch file only in one.
  const shell = process.platform === "win32" ? ["cmd", "/d", "/c", "call"] : [];
  const [command, ...args] = [...shell, commandLinePath(), "mcp", ...folder];
  return JSON.stringify({ mcpServers: { "pi-hub": { command, args } } }, null, 2);
}
