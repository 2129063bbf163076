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
import { createWindowHub, nameWindowInTerminals, serveWindow, windowKey } from "./window-hub.ts";

/** Set by the bundle's first line, so that activation is timed together with the loading of our code. */
declare const loadStartedAt: number;

// The hub needs nothing of `activate`'s context, which the editor fetches from the window after it has loaded this code.
const editor = new WindowCheckEditor();
const snapshots = new Snapshots();
const approvals = new Approvals(snapshots);
const hub = createWindowHub(editor, approvals);
const feed = new SelectionFeed(hub);
const serving = serveWindow(hub).then((stop) => {
  logPhase("activation", performance.now() - loadStartedAt, { budgetMs: 100, awaitedBy: "the window's start" });
  return stop;
});
// `activate` reports the failure.
serving.catch(() => {});

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  // First, as it restores a pause, and a session may be listening already.
  const statusBar = registerStatusBar(hub, feed, context.workspaceState);
  const tracker = new SelectionTracker(feed, (uri) => editor.tabs.has(uri));
  const registration = registerWithPi(context.extensionPath);
  nameWindowInTerminals(context.environmentVariableCollection);
  context.subscriptions.push(
    statusBar,
    tracker,
    registration,
    snapshots,
    approvals,
    registerSendCommands(hub, tracker),
    registerPanel(hub, context.extensionUri),
    registerReview(hub, snapshots, context.extensionUri),
    registerDoctor(),
    offerToEditorAgents(windowKey()),
    vscode.commands.registerCommand("piHub.startPi", startPi),
    vscode.commands.registerCommand("piHub.copyMcpConfiguration", () => copyConfiguration(registration.repair)),
    vscode.commands.registerCommand("piHub.writeReadout", async () =>
      (await import("./monitor.ts")).writeWindowReadout(),
    ),
    new vscode.Disposable(sampleMemory("window", () => ({ project: hub.host.folders()[0] }))),
  );
  await serving;
}

export async function deactivate(): Promise<void> {
  await Promise.allSettled([serving.then((stop) => stop()), editor.dispose()]);
  flushLogs();
}
