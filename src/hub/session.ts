import type { MessageConnection } from "vscode-jsonrpc/node";
import { remembered } from "../platform/collections.ts";
import type { Activity, Hello } from "../protocol/ide.ts";
import type { ApiOf, MethodTable } from "../protocol/methods.ts";
import { GUEST_PARAM } from "../protocol/session-methods.ts";
import type { Hub } from "./hub.ts";
import type { Project } from "./project.ts";

/** One connection that has said hello. Connections with the same `sessionId` are one session. */
export interface Client {
  readonly hub: Hub;
  readonly connection: MessageConnection;
  readonly sessionId: string;
  readonly parentSessions: readonly string[];
  sessionName: string | undefined;
  activity: Activity | undefined;
  lastRequest?: { method: string; at: number };
  readonly program: Hello["client"];
  readonly subscriptions: ReadonlySet<string>;
  /** Canonical. Paths in its requests, and in text for its model, are relative to this. */
  readonly cwd: string;
  readonly project: Project;
  /** The agents that share this connection, each a session of its own. */
  readonly guests: Map<string, Client>;
}

export interface Request {
  client: Client;
  signal: AbortSignal;
}

export type HandlersOf<T extends MethodTable> = {
  [M in keyof T]: (
    params: ApiOf<T>[M]["params"],
    request: Request,
  ) => ApiOf<T>[M]["result"] | Promise<ApiOf<T>[M]["result"]>;
};

/** The client itself, or the guest that its request names. */
export function askingClient(client: Client, params: unknown): Client {
  const guest = (params as Record<string, unknown> | undefined)?.[GUEST_PARAM];
  if (typeof guest !== "string") return client;
  return remembered(client.guests, guest, () => ({ ...client, sessionId: `${client.sessionId}-${guest}` }));
}

/** How a person tells one session from another. */
export function sessionLabel(client: Client): string {
  return client.sessionName || `Session ${client.sessionId.slice(-6)}`;
}
