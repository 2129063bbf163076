import { Check } from "typebox/value";
import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { errorMessage } from "../../platform/text.ts";
import { warn } from "../messages.ts";
import type { CheckHistory } from "./check-history.ts";
import { diagnosticsFeed } from "./diagnostics-feed.ts";
import type { Feed, FeedContext } from "./feed.ts";
import { indexFeed } from "./index-feed.ts";
import { FromPanel, type Tab } from "./messages.ts";
import { monitorFeed } from "./monitor-feed.ts";
import { loadPage } from "./page.ts";
import { sessionsFeed } from "./sessions-feed.ts";

const FEEDS: Record<Tab, (context: FeedContext, root: string | undefined) => Feed> = {
  diagnostics: diagnosticsFeed,
  index: indexFeed,
  sessions: sessionsFeed,
  monitor: monitorFeed,
};

export type Surface = vscode.WebviewView | vscode.WebviewPanel;
type Show = Extract<FromPanel, { type: "show" }>;

/** Runs the panel in a view or an editor tab. A hidden one loses its page, which says what it shows when it loads. */
export function attach(surface: Surface, hub: Hub, history: CheckHistory): Promise<void> {
  let shown: { feed: Feed; lifetime: AbortController; listeners: vscode.Disposable } | undefined;
  const stop = (): void => {
    shown?.lifetime.abort();
    shown?.feed.dispose();
    shown?.listeners.dispose();
    shown = undefined;
  };
  const start = (show: Show): void => {
    stop();
    const lifetime = new AbortController();
    const { signal } = lifetime;
    const context: FeedContext = {
      hub,
      history,
      signal,
      post: (message) => signal.aborted || surface.webview.postMessage(message),
      reveal: (uri, line, column) => reveal(uri, line, column, columnFor(surface)),
    };
    const roots = (): string => hub.projects.map(({ root }) => root).join("\n");
    const known = roots();
    const followProjects = (): unknown => roots() === known || start(show);
    const listeners = vscode.Disposable.from(
      hub.onClientsChange(followProjects),
      vscode.workspace.onDidChangeWorkspaceFolders(followProjects),
    );
    shown = { lifetime, listeners, feed: FEEDS[show.tab](context, show.root) };
  };

  surface.webview.onDidReceiveMessage(async (message: unknown) => {
    if (!Check(FromPanel, message) || !surface.visible) return;
    const signal = shown?.lifetime.signal;
    try {
      if (message.type === "show") start(message);
      else if (message.type === "run") await vscode.commands.executeCommand(message.command);
      else await shown?.feed.receive?.(message);
    } catch (error) {
      if (message.type === "show" || !signal?.aborted) warn(errorMessage(error));
    }
  });
  const onViewChange = "viewColumn" in surface ? surface.onDidChangeViewState : surface.onDidChangeVisibility;
  onViewChange(() => surface.visible || stop());
  surface.onDidDispose(stop);
  return loadPage(surface.webview);
}

/** From an editor tab, files open in another group, so that the panel stays in sight. */
function columnFor(surface: Surface): vscode.ViewColumn | undefined {
  if (!("viewColumn" in surface)) return undefined;
  const other = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn !== surface.viewColumn);
  return other?.viewColumn ?? vscode.ViewColumn.Beside;
}

async function reveal(
  uri: vscode.Uri,
  line: number,
  column: number,
  viewColumn: vscode.ViewColumn | undefined,
): Promise<void> {
  const position = new vscode.Position(line - 1, column - 1);
  await vscode.commands.executeCommand("vscode.open", uri, {
    selection: new vscode.Range(position, position),
    viewColumn,
  });
}
