import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { CheckHistory } from "./check-history.ts";
import type { Surface } from "./surface.ts";

const VIEW_ID = "piHub.panel";
const EDITOR_ID = "piHub.panelEditor";

export function registerPanel(hub: Hub, extensionUri: vscode.Uri): vscode.Disposable {
  const history = new CheckHistory(hub);
  let editor: vscode.WebviewPanel | undefined;
  const attach = async (surface: Surface): Promise<void> =>
    (await import("./surface.ts")).attach(surface, hub, history);
  const attachEditor = (panel: vscode.WebviewPanel): Promise<void> => {
    editor = panel;
    panel.iconPath = vscode.Uri.joinPath(extensionUri, "media", "icon.png");
    panel.onDidDispose(() => {
      if (editor === panel) editor = undefined;
    });
    return attach(panel);
  };
  return vscode.Disposable.from(
    history,
    vscode.window.registerWebviewViewProvider(VIEW_ID, { resolveWebviewView: attach }),
    vscode.window.registerWebviewPanelSerializer(EDITOR_ID, { deserializeWebviewPanel: attachEditor }),
    vscode.commands.registerCommand("piHub.showPanel", () => vscode.commands.executeCommand(`${VIEW_ID}.focus`)),
    vscode.commands.registerCommand("piHub.openPanelInEditor", () =>
      editor
        ? editor.reveal()
        : attachEditor(vscode.window.createWebviewPanel(EDITOR_ID, "Pi Hub", vscode.ViewColumn.Active)),
    ),
  );
}
