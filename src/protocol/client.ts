import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { ErrorCodes, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import { VERSION } from "../install.ts";
import { logEvent } from "../log/log.ts";
import { agentDir } from "../platform/state.ts";
import { isTrustedByEnvironment } from "../platform/trust.ts";
import { fitsInFrame } from "./frame-limits.ts";
import { type Activity, type Hello, OWN_CLIENT, PROTOCOL_VERSION } from "./ide.ts";
import { lockFolder } from "./lockfile.ts";
import type { HubApi } from "./methods.ts";
import { type HubLauncher, launchHubChild, OwnHub } from "./own-hub.ts";
import type { PeerListeners } from "./peer.ts";
import { refusal } from "./refusal.ts";
import { type Caller, caller, notify, untilAborted } from "./rpc.ts";
import { type Window, WindowLink, type WindowLinkOptions } from "./window-link.ts";

/** How long a window that went away gets to come back before the client starts a hub of its own. */
const RELOAD_GRACE_MS = 4000;
/** Above every limit that the hub sets itself, so it is reached only if the hub is stuck. */
const CALL_TIMEOUT_MS = 10 * 60_000;

export interface HubClientOptions extends PeerListeners, Partial<Pick<WindowLinkOptions, "mayConnect">> {
  cwd: string;
  /** Pi's mode, or `mcp` or `cli`. */
  mode: string;
  session?: Hello["session"];
  subscriptions?: string[];
  agentDir?: string;
  /** A person allowed the project's tools to run in `cwd`, for this process alone. */
  trusted?: boolean;
  launchHub?: HubLauncher;
  onWindow?(window: Window | undefined): void;
}

/** A client's way to a hub: the window that has its folder open, or else a hub of its own. */
export class HubClient implements Caller<HubApi> {
  readonly link: WindowLink;
  readonly #options: HubClientOptions;
  readonly #started: Promise<void>;
  readonly #trusted: boolean;
  #session: Hello["session"];
  #ownHub: OwnHub | undefined;
  #grace: { over: Promise<void>; end(): void } | undefined;
  #closed = false;

  constructor(options: HubClientOptions) {
    this.#options = options;
    this.#trusted = isTrustedByEnvironment(options.cwd) || options.trusted === true;
    this.#session = options.session ?? { id: randomUUID() };
    this.link = new WindowLink({
      ...options,
      lockFolders: [...new Set([lockFolder(), join(options.agentDir ?? agentDir(), "..", "ide")])],
      hello: () => this.#hello(options.subscriptions),
      mayConnect: options.mayConnect ?? (() => true),
      onChange: (window, lost) => this.#onWindow(window, lost),
    });
    this.#started = this.link.start();
  }

  async call<M extends keyof HubApi>(
    method: M,
    params: HubApi[M]["params"],
    signal?: AbortSignal,
  ): Promise<HubApi[M]["result"]> {
    // Not `withDeadline`, which would keep something of every call for ten minutes.
    const deadline = new AbortController();
    const giveUp = (): void => deadline.abort(refusal("unavailable", "The hub did not answer within 10 minutes."));
    const timer = setTimeout(giveUp, CALL_TIMEOUT_MS).unref();
    const bounded = signal ? AbortSignal.any([deadline.signal, signal]) : deadline.signal;
    return this.#call(method, params, bounded).finally(() => clearTimeout(timer));
  }

  async #call<M extends keyof HubApi>(
    method: M,
    params: HubApi[M]["params"],
    bounded: AbortSignal,
  ): Promise<HubApi[M]["result"]> {
    const send = (connection: MessageConnection): Promise<HubApi[M]["result"]> =>
      caller<HubApi>(connection).call(method, params, bounded).catch(explainLostHub);
    await untilAborted(
      this.#started.then(() => this.#grace?.over),
      bounded,
    );
    if (this.#closed) throw refusal("unavailable", "The session has ended.");
    const { window } = this.link;
    if (window?.info.capabilities?.methods?.includes(method)) {
      if (fitsInFrame(method, params)) return send(window.connection);
      throw refusal("limit_exceeded", "The request is too large for the editor: over 4 MiB or 20,000 values.");
    }
    if (!this.#ownHub?.running) {
      const { cwd, launchHub = launchHubChild } = this.#options;
      const trusted = this.#trusted;
      const launched = launchHub({ folder: cwd, agentDir: this.#options.agentDir ?? agentDir(), trusted });
      this.#ownHub = new OwnHub(launched, this.#hello(), this.#options);
      logEvent("own_hub_started", { project: cwd });
    }
    return untilAborted(this.#ownHub.use(send), bounded);
  }

  rename(name: string | undefined): void {
    this.#session = { ...this.#session, name };
    if (this.link.window) this.#sendSessionInfo(this.link.window.connection);
  }

  /** Tells the hub what the session is doing. It starts none for that. */
  report(activity: Activity): void {
    this.#session = { ...this.#session, activity: { ...this.#session.activity, ...activity } };
    if (this.link.window?.info.capabilities?.hub) this.#sendSessionInfo(this.link.window.connection);
    if (this.#ownHub?.running)
      this.#ownHub.use(async (connection) => this.#sendSessionInfo(connection)).catch(() => {});
  }

  /** Resolves once a hub of our own, if there is one, has ended. */
  async close(): Promise<void> {
    this.#closed = true;
    this.#grace?.end();
    this.link.close();
    await this.#ownHub?.stop();
  }

  #sendSessionInfo(connection: MessageConnection): void {
    const { name, activity } = this.#session;
    notify(connection, "session_info_changed", { name, activity });
  }

  #hello(subscriptions?: string[]): Hello {
    return {
      version: PROTOCOL_VERSION,
      client: { name: OWN_CLIENT, pid: process.pid, version: VERSION, mode: this.#options.mode },
      session: this.#session,
      connection: { id: randomUUID(), subscriptions },
      workspace: this.#options.cwd,
    };
  }

  #onWindow(window: Window | undefined, lost: boolean): void {
    this.#grace?.end();
    if (window?.info.capabilities?.hub) {
      this.#ownHub?.retire();
      // It may have changed while the hello was on its way.
      this.#sendSessionInfo(window.connection);
    }
    if (lost && !this.#ownHub?.running) this.#startGrace();
    this.#options.onWindow?.(window);
  }

  #startGrace(): void {
    let end = (): void => {};
    const over = new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, RELOAD_GRACE_MS);
      end = () => {
        clearTimeout(timer);
        resolve();
      };
    });
    this.#grace = { over, end };
  }
}

function explainLostHub(error: unknown): never {
  const lost = error instanceof ResponseError && error.code === ErrorCodes.PendingResponseRejected;
  throw lost ? refusal("unavailable", "The hub went away before it answered. Try again.") : error;
}
