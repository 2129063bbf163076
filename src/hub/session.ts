import type { MessageConnection } from "vscode-jsonrpc/node";
import type { Hello } from "../protocol/ide.ts";
import type { ApiOf, MethodTable } from "../protocol/methods.ts";
import type { Project } from "./project.ts";

/** One connection that has said hello. Connections with the same `sessionId` are one session. */
export interface Client {
  readonly connection: MessageConnection;
  readonly sessionId: string;
  readonly parentSessions: readonly string[];
  sessionName: string | undefined;
  readonly program: Hello["client"];
  readonly subscriptions: ReadonlySet<string>;
  /** Canonical. Paths in its requests, and in text for its model, are relative to this. */
  readonly cwd: string;
  readonly project: Project;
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

/** How a person tells one session from another. */
export function sessionLabel(client: Client): string {
  return client.sessionName || `Session ${client.sessionId.slice(-6)}`;
}
