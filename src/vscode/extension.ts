import * as vscode from "vscode";
import { SelectionFeed } from "../hub/selection-feed.ts";
import { flushLogs, logPhase } from "../log/log.ts";
import { SelectionTracker } from "./context/selection-tracker.ts";
import { registerSendCommands } from "./context/send-to-pi.ts";
import { registerWithPi } from "./registration/auto-register.ts";
import { registerStatusBar } from "./status-bar.ts";
import { startPi } from "./terminal.ts";
import { createWindowHub, serveWindow } from "./window-hub.ts";

/** Set by the bundle's first line, so that activation is timed together with the loading of our code. */
declare const loadStartedAt: number;

let stopServing: (() => Promise<void>) | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const hub = createWindowHub();
  const feed = new SelectionFeed(hub);
  const tracker = new SelectionTracker(feed, () => false);
  context.subscriptions.push(
    tracker,
    registerSendCommands(hub, tracker),
    registerStatusBar(hub, feed, context.workspaceState),
    vscode.commands.registerCommand("piHub.startPi", startPi),
  );
  stopServing = await serveWindow(hub, context);
  logPhase("activation", performance.now() - loadStartedAt, { budgetMs: 100 });
  context.subscriptions.push(registerWithPi(context.extensionPath));
}

export async function deactivate(): Promise<void> {
  await stopServing?.();
  flushLogs();
}
