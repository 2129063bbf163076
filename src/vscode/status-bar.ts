import * as vscode from "vscode";
import type { Hub } from "../hub/hub.ts";
import type { SelectionFeed } from "../hub/selection-feed.ts";
import { sessionLabel } from "../hub/session.ts";
import { ellipsize } from "../platform/text.ts";
import { withoutIcons } from "./messages.ts";

const PAUSED_KEY = "sharingPaused";

/** Shows the connected sessions, and owns the switch that pauses sharing. A pause outlasts a reload. */
export function registerStatusBar(hub: Hub, feed: SelectionFeed, memory: vscode.Memento): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("piHub.sessions", vscode.StatusBarAlignment.Right, 100);
  item.name = "Pi Hub";
  const render = (): void => {
    const sessions = hub.sessions();
    const [first] = sessions;
    const summary = !first
      ? vscode.l10n.t("Pi")
      : sessions.length === 1 && first.sessionName
        ? vscode.l10n.t("Pi: {0}", ellipsize(first.sessionName, 24))
        : vscode.l10n.t("Pi: {0} connected", sessions.length);
    const label = feed.paused ? vscode.l10n.t("{0} (sharing paused)", summary) : summary;
    item.text = `$(${feed.paused ? "eye-closed" : first ? "plug" : "debug-disconnect"}) ${withoutIcons(label)}`;
    item.tooltip = first
      ? sessions.map((client) => `${sessionLabel(client)} (${client.program.mode ?? client.program.name})`).join("\n")
      : vscode.l10n.t("No Pi session is connected. Click to start one.");
    item.command = first ? "piHub.showPanel" : "piHub.startPi";
    item.accessibilityInformation = { label };
  };
  feed.paused = memory.get(PAUSED_KEY, false);
  render();
  item.show();
  return vscode.Disposable.from(
    item,
    hub.onClientsChange(render),
    vscode.commands.registerCommand("piHub.toggleSharing", () => {
      feed.paused = !feed.paused;
      render();
      return memory.update(PAUSED_KEY, feed.paused);
    }),
  );
}
