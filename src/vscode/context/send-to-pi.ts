import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { type Client, sessionLabel } from "../../hub/session.ts";
import type { IdeEvent, Problems } from "../../protocol/ide.ts";
import { notify } from "../../protocol/rpc.ts";
import { folderLabel } from "../checks/documents.ts";
import { withoutIcons, withoutLinks } from "../messages.ts";
import { startPi } from "../terminal.ts";
import { type Focus, placeOf } from "./focus.ts";
import { fileOf } from "./places.ts";
import { problemsAt, workspaceProblems } from "./problems.ts";
import type { SelectionTracker } from "./selection-tracker.ts";

/** How long what the user sent waits for a Pi that they then started. */
const PI_START_MS = 60_000;

export function registerSendCommands(hub: Hub, tracker: SelectionTracker): vscode.Disposable {
  const { registerCommand } = vscode.commands;
  const atFocus = <T>(read: (focus: Focus) => T): T | undefined => {
    const focus = tracker.current();
    return focus && read(focus);
  };
  return vscode.Disposable.from(
    registerCommand("piHub.mentionSelection", () => {
      const place = atFocus(placeOf);
      if (!place?.file) return explainNoFile();
      return sendToPi(hub, [{ type: "mention", ...place }]);
    }),
    registerCommand("piHub.mentionFile", (clicked?: unknown, selected?: unknown) => {
      const given: unknown[] = Array.isArray(selected) && selected.length > 0 ? selected : [clicked];
      const uris = given.filter((uri) => uri instanceof vscode.Uri);
      const files = uris.length > 0 ? uris.map((uri) => fileOf(uri).file) : [atFocus(placeOf)?.file];
      const mentions = files.flatMap((file): IdeEvent[] => (file ? [{ type: "mention", file, spans: [] }] : []));
      return mentions.length > 0 ? sendToPi(hub, mentions) : explainNoFile();
    }),
    registerCommand("piHub.attachProblems", () => {
      const problems = atFocus(problemsAt);
      return problems?.file ? sendProblems(hub, problems) : explainNoFile();
    }),
    registerCommand("piHub.attachWorkspaceProblems", () => sendProblems(hub, workspaceProblems())),
  );
}

export async function sendProblems(hub: Hub, problems: Problems): Promise<void> {
  if (problems.documents.length > 0) return sendToPi(hub, [problems]);
  const where = {
    selection: vscode.l10n.t("There are no problems under the selection."),
    file: vscode.l10n.t("This file has no problems."),
    workspace: vscode.l10n.t("The workspace has no problems."),
  };
  void vscode.window.showInformationMessage(where[problems.scope]);
}

/** Delivers events of one type to exactly one session. */
async function sendToPi(hub: Hub, events: IdeEvent[]): Promise<void> {
  const type = events[0]?.type;
  const sessions = hub.sessions(type);
  const deliver = (client: Client): void => {
    for (const event of events) notify(client.connection, "event", event);
    vscode.window.setStatusBarMessage(vscode.l10n.t("Sent to Pi: {0}", withoutIcons(sessionLabel(client))), 3000);
  };
  if (sessions.length === 0) return void offerToStartPi(hub, type, deliver);
  const picked = sessions.length === 1 ? sessions[0] : await pickSession(sessions);
  if (!picked) return;
  // The session may have reconnected, or left, while the user was choosing.
  const client = hub.sessions(type).find(({ sessionId }) => sessionId === picked.sessionId);
  if (client) deliver(client);
  else void vscode.window.showWarningMessage(vscode.l10n.t("{0} has left.", withoutLinks(sessionLabel(picked))));
}

async function pickSession(sessions: Client[]): Promise<Client | undefined> {
  const items = sessions.map((client) => ({
    client,
    label: withoutIcons(sessionLabel(client)),
    description: withoutIcons(`${folderLabel(client.cwd)} · pid ${client.program.pid}`),
  }));
  const placeHolder = vscode.l10n.t("Send to which Pi session?");
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.client;
}

async function offerToStartPi(hub: Hub, type: string | undefined, deliver: (client: Client) => void): Promise<void> {
  const start = vscode.l10n.t("Start Pi in a Terminal");
  const answer = await vscode.window.showInformationMessage(vscode.l10n.t("No Pi session is connected."), start);
  if (answer !== start) return;
  const waiting = hub.onJoin((client) => {
    if (!type || !client.subscriptions.has(type)) return;
    waiting.dispose();
    deliver(client);
  });
  setTimeout(() => waiting.dispose(), PI_START_MS).unref();
  startPi();
}

function explainNoFile(): void {
  void vscode.window.showInformationMessage(vscode.l10n.t("Open a saved file first."));
}
