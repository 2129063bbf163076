import { dirname } from "node:path";
import * as vscode from "vscode";
import type { CheckEditor } from "../checks/lanes/lane.ts";
import { Hub } from "../hub/hub.ts";
import { Listing } from "../hub/listing.ts";
import { startServer } from "../hub/server.ts";
import { INSTALL_DIR } from "../install.ts";
import { canonicalPath } from "../platform/paths.ts";
import { windowRoot } from "../platform/roots.ts";
import { agentDir, stateKey } from "../platform/state.ts";
import { WINDOW_VARIABLE } from "../protocol/lockfile.ts";
import type { ReviewEditor } from "../review/approval.ts";
import { warn } from "./messages.ts";
import { WindowNavigationEditor } from "./navigation/navigation-editor.ts";
import { windowRefactorEditor } from "./refactor/refactor-editor.ts";

export function createWindowHub(editor: CheckEditor, reviewEditor: ReviewEditor): Hub {
  return new Hub({
    name: vscode.env.appName,
    version: vscode.version,
    agentDir: agentDir(),
    folders: workspaceRoots,
    rootOf: (cwd) => windowRoot(workspaceRoots(), cwd),
    // The editor does its own asking.
    trustOf: () => (vscode.workspace.isTrusted ? "granted" : "refused"),
    editor,
    reviewEditor,
    refactorEditor: windowRefactorEditor(),
    notify: warn,
    navigation: new WindowNavigationEditor(),
  });
}

/** Serves the hub and keeps its lockfile current. Resolves with the function that ends both. */
export async function serveWindow(hub: Hub): Promise<() => Promise<void>> {
  const window = windowKey();
  const server = await startServer((connection) => hub.accept(connection));
  const listing = new Listing({ port: server.port, token: server.token, ide: vscode.env.appName, window });
  // Other clients compare paths as text, so a folder behind a link is listed under both of its names.
  const publish = (): void => {
    try {
      listing.publish([...new Set([...workspacePaths(), ...workspaceRoots()])]);
    } catch (error) {
      warn(vscode.l10n.t("Pi cannot find this window, because its lockfile was not written: {0}", String(error)));
    }
  };
  const folderChanges = vscode.workspace.onDidChangeWorkspaceFolders(() => {
    publish();
    hub.foldersChanged();
  });
  publish();
  return async () => {
    folderChanges.dispose();
    listing.withdraw();
    server.close();
    await hub.dispose();
  };
}

export function nameWindowInTerminals(environment: vscode.EnvironmentVariableCollection): void {
  environment.description = vscode.l10n.t("Lets Pi find the window that it runs in.");
  environment.replace(WINDOW_VARIABLE, windowKey());
}

/** Tells this window from others, also across a reload. An editor opens a workspace once, and has its own extensions. */
export function windowKey(): string {
  const workspace = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  return stateKey(`${dirname(INSTALL_DIR)} ${workspace?.toString()}`);
}

export function workspacePaths(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === "file" ? [uri.fsPath] : []));
}

function workspaceRoots(): string[] {
  return workspacePaths().map(canonicalPath);
}
