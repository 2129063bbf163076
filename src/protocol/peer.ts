import { Check } from "typebox/value";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { type Hello, HelloResult, IdeEvent, Notice } from "./ide.ts";
import { untilAborted } from "./rpc.ts";

const HELLO_TIMEOUT_MS = 5000;

/** An editor or a hub that has answered our hello. */
export interface Peer {
  connection: MessageConnection;
  info: HelloResult;
}

export interface PeerListeners {
  onEvent?(event: IdeEvent): void;
  /** Something to tell the user, from a hub that has no editor to show it in. */
  onNotice?(message: string): void;
  /** Every notification as it arrived, valid or not. */
  onNotification?(method: string, params: unknown): void;
}

/** Starts listening and says hello. If that fails, the connection is closed. */
export async function greet(connection: MessageConnection, hello: Hello, listeners: PeerListeners): Promise<Peer> {
  connection.onRequest("ping", () => ({}));
  connection.onNotification((method, params) => {
    listeners.onNotification?.(method, params);
    if (method === "event" && Check(IdeEvent, params)) listeners.onEvent?.(params);
    if (method === "notice" && Check(Notice, params)) listeners.onNotice?.(params.message);
  });
  connection.listen();
  try {
    const info = await untilAborted(connection.sendRequest("hello", hello), AbortSignal.timeout(HELLO_TIMEOUT_MS));
    if (!Check(HelloResult, info)) throw new Error("it does not speak version 1 of the protocol");
    return { connection, info };
  } catch (error) {
    connection.dispose();
    throw error;
  }
}
