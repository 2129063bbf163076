import { Check } from "typebox/value";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { logError, timed } from "../log/log.ts";
import { Hello, type HelloResult, SessionInfo } from "../protocol/ide.ts";
import { METHODS, type MethodTable } from "../protocol/methods.ts";
import { refusal } from "../protocol/refusal.ts";
import { methodNotFound, onEveryRequest } from "../protocol/rpc.ts";
import { validParams } from "../protocol/validate.ts";
import { ANALYSIS_HANDLERS } from "./analysis-handlers.ts";
import { CHECK_HANDLERS } from "./check-handlers.ts";
import { NAVIGATION_HANDLERS } from "./navigation-handlers.ts";
import { REFACTOR_HANDLERS } from "./refactor-handlers.ts";
import { REVIEW_HANDLERS } from "./review-handlers.ts";
import { askingClient, type Client, type HandlersOf } from "./session.ts";
import { SESSION_HANDLERS } from "./session-handlers.ts";
import { SOURCE_HANDLERS } from "./source-handlers.ts";

const HELLO_TIMEOUT_MS = 10_000;
export const MAX_REQUESTS_IN_FLIGHT = 256;

const HANDLERS: HandlersOf<typeof METHODS> = {
  ...ANALYSIS_HANDLERS,
  ...CHECK_HANDLERS,
  ...NAVIGATION_HANDLERS,
  ...REVIEW_HANDLERS,
  ...REFACTOR_HANDLERS,
  ...SESSION_HANDLERS,
  ...SOURCE_HANDLERS,
};

export interface Reception {
  /** Throws a refusal if the client is not welcome. */
  admit(hello: Hello): { client: Client; result: HelloResult };
  update(client: Client, info: SessionInfo): void;
  noteRequest(client: Client, method: string): void;
}

/** Answers one connection: a hello first, then the method table. */
export function route(connection: MessageConnection, reception: Reception): void {
  let client: Client | undefined;
  let inFlight = 0;
  const helloDeadline = setTimeout(() => connection.dispose(), HELLO_TIMEOUT_MS);
  connection.onDispose(() => clearTimeout(helloDeadline));

  onEveryRequest(connection, async (method, params, signal) => {
    if (method === "hello") {
      if (client) throw refusal("invalid_params", "This connection has said hello already.");
      const admitted = reception.admit(validParams(Hello, params));
      client = admitted.client;
      clearTimeout(helloDeadline);
      return admitted.result;
    }
    if (!client) throw refusal("hello_required", "Say hello first.");
    if (method === "ping") return {};
    if (inFlight >= MAX_REQUESTS_IN_FLIGHT) {
      throw refusal("limit_exceeded", `More than ${MAX_REQUESTS_IN_FLIGHT} requests are in flight.`);
    }
    inFlight++;
    reception.noteRequest(client, method);
    try {
      return await answer(method, params, askingClient(client, params), signal);
    } finally {
      inFlight--;
    }
  });

  connection.onNotification((method, params = {}) => {
    if (!client) connection.dispose();
    else if (method === "session_info_changed" && Check(SessionInfo, params)) reception.update(client, params);
  });
  connection.listen();
}

function answer(method: string, params: unknown, client: Client, signal: AbortSignal): Promise<unknown> {
  const spec = Object.hasOwn(METHODS, method) ? (METHODS as MethodTable)[method] : undefined;
  const handler = (HANDLERS as unknown as HandlersOf<MethodTable>)[method];
  if (!spec || !handler) throw methodNotFound(method);
  const valid = validParams(spec.params, params ?? {});
  const phase = `request:${method}`;
  return timed(phase, { project: client.project.root }, () => handler(valid, { client, signal })).catch((error) => {
    if (!signal.aborted) logError(phase, error);
    throw error;
  });
}
