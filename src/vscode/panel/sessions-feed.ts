import * as vscode from "vscode";
import type { Hub } from "../../hub/hub.ts";
import { type Client, sessionLabel } from "../../hub/session.ts";
import { ellipsize } from "../../platform/text.ts";
import { OWN_CLIENT, type Span } from "../../protocol/ide.ts";
import { folderLabel } from "../checks/documents.ts";
import { keepCurrent } from "../keep-current.ts";
import type { Feed, FeedContext } from "./feed.ts";
import type { PanelSession, SharedSelection } from "./messages.ts";

const SHOWN = { spans: 5, characters: 2000 };
const PROGRAMS: Record<string, string> = { mcp: "MCP", cli: "Command line" };

export function sessionsFeed({ hub, post }: FeedContext): Feed {
  const events = [
    hub.onClientsChange,
    hub.onActivityChange,
    hub.onRequest,
    ...(hub.selection ? [hub.selection.onChange] : []),
  ];
  return keepCurrent(events, () => {
    const listeners = new Set(hub.sessions("selection").map(({ sessionId }) => sessionId));
    const sessions = hub.sessions().map((client) => sessionOf(client, listeners.has(client.sessionId)));
    post({ type: "sessions", sessions, selection: selectionOf(hub) });
  });
}

function sessionOf(client: Client, getsSelection: boolean): PanelSession {
  const { name, mode = "", pid } = client.program;
  const { activity, lastRequest, cwd } = client;
  return {
    id: client.sessionId,
    label: sessionLabel(client),
    program: name === OWN_CLIENT ? (PROGRAMS[mode] ?? `Pi (${mode})`) : name,
    pid,
    folder: folderLabel(cwd),
    state: activity?.isWorking ? "working" : activity ? "waiting" : "connected",
    getsSelection,
    prompt: activity?.prompt?.title,
    lastRequest,
  };
}

function selectionOf(hub: Hub): SharedSelection {
  const selection = hub.selection?.shared();
  if (selection?.withheld === "paused") return { state: "paused" };
  if (!selection?.file) return { state: "none" };
  const spans = selection.spans.slice(0, SHOWN.spans);
  const place = [vscode.workspace.asRelativePath(selection.file), spans.map(linesOf).join(", ")]
    .filter(Boolean)
    .join(":");
  const texts = spans.flatMap(({ text }) => (text ? [text.head, text.tail ?? []].flat() : []));
  return {
    state: selection.withheld ? "secret" : "shared",
    place,
    text: ellipsize(texts.join("\n…\n"), SHOWN.characters),
  };
}

function linesOf({ cell, range }: Span): string {
  const lines = new Set(range ? [range.start.line + 1, range.end.line + 1] : []);
  return `${cell ? `[cell ${cell.index}] ` : ""}${[...lines].join("–")}`.trim();
}
