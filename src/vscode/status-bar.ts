import * as vscode from "vscode";
import type { Hub } from "../hub/hub.ts";
import type { SelectionFeed } from "../hub/selection-feed.ts";
import { type Client, sessionLabel } from "../hub/session.ts";
import { groupBy } from "../platform/collections.ts";
import { ellipsize } from "../platform/text.ts";
import { withoutIcons, withoutLinks } from "./messages.ts";

const PAUSED_KEY = "sharingPaused";

/** Shows the connected sessions, and owns the switch that pauses sharing. A pause outlasts a reload. */
export function registerStatusBar(hub: Hub, feed: SelectionFeed, memory: vscode.Memento): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("piHub.sessions", vscode.StatusBarAlignment.Right, 100);
  item.name = "Pi Hub";
  const render = (): void => {
    const sessions = hub.sessions();
    const [first] = sessions;
    const working = sessions.filter(isWorking).length;
    const summary = summaryOf(sessions);
    const label = feed.paused ? vscode.l10n.t("{0} (sharing paused)", summary) : summary;
    item.text = `$(${feed.paused ? "eye-closed" : working > 0 ? "pulse" : first ? "plug" : "debug-disconnect"}) ${withoutIcons(label)}`;
    item.tooltip = first
      ? sessions
          .map(
            (client) => `${sessionLabel(client)} (${client.program.mode ?? client.program.name}): ${stateOf(client)}`,
          )
          .join("\n")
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
    hub.onActivityChange(render),
    announceFinishes(hub),
    vscode.commands.registerCommand("piHub.toggleSharing", () => {
      feed.paused = !feed.paused;
      render();
      return memory.update(PAUSED_KEY, feed.paused);
    }),
  );
}

function summaryOf(sessions: Client[]): string {
  const [first] = sessions;
  if (!first) return "Pi";
  if (sessions.length === 1) return `${first.sessionName ? ellipsize(first.sessionName, 24) : "Pi"}: ${stateOf(first)}`;
  const counts = [...groupBy(sessions, stateOf)].map(([state, group]) => `${group.length} ${state}`);
  return `Pi: ${counts.join(", ")}`;
}

function isWorking({ activity }: Client): boolean {
  return activity?.isWorking === true;
}

/** Only Pi Hub's own Pi half says what it is doing. */
function stateOf(client: Client): string {
  if (isWorking(client)) return vscode.l10n.t("working");
  return client.activity ? vscode.l10n.t("waiting") : vscode.l10n.t("connected");
}

function announceFinishes(hub: Hub): vscode.Disposable {
  const wereWorking = new WeakSet<Client>();
  return hub.onActivityChange(() => {
    for (const client of hub.sessions()) {
      if (isWorking(client)) wereWorking.add(client);
      // A child agent's end is only a step of its parent's work.
      else if (wereWorking.delete(client) && client.parentSessions.length === 0) void announceFinish(client);
    }
  });
}

async function announceFinish(client: Client): Promise<void> {
  if (!vscode.workspace.getConfiguration("piHub").get("notifyWhenFinished")) return;
  const review = vscode.l10n.t("Review Changes");
  const message = withoutLinks(vscode.l10n.t("{0} has finished.", sessionLabel(client)));
  if ((await vscode.window.showInformationMessage(message, review)) === review)
    await vscode.commands.executeCommand("piHub.changes.focus");
}
