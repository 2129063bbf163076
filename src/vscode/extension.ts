import * as vscode from "vscode";
import { SelectionFeed } from "../hub/selection-feed.ts";
import { flushLogs, logPhase } from "../log/log.ts";
import { sampleMemory } from "../log/memory.ts";
import { WindowCheckEditor } from "./checks/check-editor.ts";
import { SelectionTracker } from "./context/selection-tracker.ts";
import { registerSendCommands } from "./context/send-to-pi.ts";
import { registerDoctor } from "./doctor.ts";
import { copyConfiguration } from "./mcp/configuration.ts";
import { offerToEditorAgents } from "./mcp/provider.ts";
import { registerPanel } from "./panel/panel.ts";
import { registerWithPi } from "./registration/auto-register.ts";
import { Approvals } from "./review/approvals.ts";
import { registerReview } from "./review/review-ui.ts";
import { Snapshots } from "./review/snapshots.ts";
import { registerStatusBar } from "./status-bar.ts";
import { startPi } from "./terminal.ts";
import { createWindowHub, serveWindow, windowKey } from "./window-hub.ts";

/** Set by the bundle's first line, so that activation is timed together with the loading of our code. */
declare const loadStartedAt: number;

let stop: (() => Promise<unknown>) | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const editor = new WindowCheckEditor();
  const snapshots = new Snapshots();
  const approvals = new Approvals(snapshots);
  const hub = createWindowHub(editor, approvals);
  const feed = new SelectionFeed(hub);
  const tracker = new SelectionTracker(feed, (uri) => editor.tabs.has(uri));
  context.subscriptions.push(
    tracker,
    snapshots,
    approvals,
    registerSendCommands(hub, tracker),
    registerStatusBar(hub, feed, context.workspaceState),
    registerPanel(hub, context.extensionUri),
    registerDoctor(),
    offerToEditorAgents(windowKey(context)),
    vscode.commands.registerCommand("piHub.startPi", startPi),
  );
  const stopServing = await serveWindow(hub, context);
  stop = () => Promise.all([stopServing(), editor.dispose()]);
  logPhase("activation", performance.now() - loadStartedAt, { budgetMs: 100, awaitedBy: "the window's start" });
  const registration = registerWithPi(context.extensionPath);
  context.subscriptions.push(
    registration,
    vscode.commands.registerCommand("piHub.writeReadout", async () =>
      (await import("./monitor.ts")).writeWindowReadout(),
    ),
    new vscode.Disposable(sampleMemory("window", () => ({ project: hub.host.folders()[0] }))),
    registerReview(hub, snapshots, context.extensionUri),
    vscode.commands.registerCommand("piHub.copyMcpConfiguration", () => copyConfiguration(registration.repair)),
  );
}

export async function deactivate(): Promise<void> {
  await stop?.();
  flushLogs();
}
