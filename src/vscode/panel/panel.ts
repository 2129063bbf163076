import { Check } from "typebox/value";
import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { errorMessage } from "../../platform/text.ts";
import { warn } from "../messages.ts";
import { PanelFeed } from "./feed.ts";
import { FromPanel } from "./messages.ts";
import { loadPage } from "./page.ts";

const VIEW_ID = "piHub.panel";

export function registerPanel(hub: Hub, extensionUri: vscode.Uri): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(VIEW_ID, {
      resolveWebviewView: (view) => attach(view, hub, extensionUri),
    }),
    vscode.commands.registerCommand("piHub.showPanel", () => vscode.commands.executeCommand(`${VIEW_ID}.focus`)),
  );
}

/** The editor drops a hidden view's page, and the page says which tab it shows each time that it loads. */
function attach(view: vscode.WebviewView, hub: Hub, extensionUri: vscode.Uri): void {
  let feed: PanelFeed | undefined;
  const stop = (): void => {
    feed?.dispose();
    feed = undefined;
  };
  view.webview.onDidReceiveMessage((message: unknown) => {
    if (!Check(FromPanel, message)) return;
    feed ??= new PanelFeed(hub, (update) => void view.webview.postMessage(update));
    feed.receive(message).catch((error) => warn(errorMessage(error)));
  });
  view.onDidChangeVisibility(() => view.visible || stop());
  view.onDidDispose(stop);
  loadPage(view.webview, extensionUri);
}
