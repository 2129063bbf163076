import { PassThrough } from "node:stream";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { serveStandalone } from "../hub/standalone.ts";
import type { LaunchedHub, StandaloneOptions } from "../protocol/own-hub.ts";

/** The command line has no host to protect, so it saves the start of a process and runs its own hub itself. */
export function launchHubInProcess(options: StandaloneOptions): LaunchedHub {
  const [requests, answers] = [new PassThrough(), new PassThrough()];
  const connection = createMessageConnection(answers, requests);
  const hub = serveStandalone(createMessageConnection(requests, answers), options);
  const ended = new Promise<void>((resolve) => connection.onDispose(resolve)).then(() => hub.dispose());
  return { connection, ended: ended.then(() => "stopped"), stop: () => connection.dispose() };
}
