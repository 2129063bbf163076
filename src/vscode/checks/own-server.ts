import { createRequire } from "node:module";
import * as vscode from "vscode";
import { type LaneContext, Skipped, withTimeout } from "../../checks/lanes/lane.ts";
import { findServer, type ServerLookup } from "../../checks/servers/find-server.ts";
import { distFile } from "../../install.ts";
import { errorMessage } from "../../platform/text.ts";
import { outputChannel } from "../messages.ts";
import { editorUri } from "./documents.ts";
import type { RunningServer, startServer } from "./language-client.ts";

const IDLE_MS = 10 * 60_000;

export function lookUpServer(path: string, { root, settings }: LaneContext): ServerLookup {
  const roots = [root, ...(vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath)];
  return findServer(path, { roots, extraPath: settings.extraPath });
}

/** The server of one language in one root, where no extension provides one. It starts on demand and stops when idle. */
export class OwnServer {
  #running: { server: RunningServer; since: number } | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  /** Resolves once it runs: true if it began only moments ago, and may still be loading the project. */
  async ensureRunning(path: string, context: LaneContext): Promise<boolean> {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => void this.stop(), IDLE_MS).unref();
    this.#running ??= { server: this.#start(path, context), since: performance.now() };
    const { server, since } = this.#running;
    const { tscTimeoutMs } = context.settings;
    try {
      await withTimeout(tscTimeoutMs, context.signal, () => server.started);
    } catch (error) {
      context.signal.throwIfAborted();
      void this.stop();
      throw new Error(`its server did not start: ${errorMessage(error)}`);
    }
    return performance.now() - since < tscTimeoutMs;
  }

  readonly reportedAt = (uri: vscode.Uri): number | undefined => this.#running?.server.reportedAt(uri);

  async stop(): Promise<void> {
    const server = this.#running?.server;
    this.#running = undefined;
    clearTimeout(this.#idleTimer);
    await server?.stop();
  }

  #start(path: string, context: LaneContext): RunningServer {
    const lookup = lookUpServer(path, context);
    if (lookup.kind !== "found") throw new Skipped(lookup.kind === "missing" ? lookup.reason : "no server is known");
    const clients: { startServer: typeof startServer } = createRequire(import.meta.url)(
      distFile("language-client.cjs"),
    );
    const server = clients.startServer(lookup.recipe, lookup.launch, editorUri(context.root), outputChannel());
    void server.ended.then(() => (this.#running?.server === server ? this.stop() : undefined));
    return server;
  }
}
