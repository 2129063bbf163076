import { once } from "node:events";
import { type FSWatcher, mkdirSync, watch } from "node:fs";
import { logEvent } from "../log/log.ts";
import { OWNER_ONLY_FOLDER } from "../platform/state.ts";
import { errorMessage } from "../platform/text.ts";
import { compareEndpoints, type Discovery, discover, type Endpoint, endpointKey } from "./discovery.ts";
import { type Hello, TOKEN_HEADER } from "./ide.ts";
import { greet, type Peer, type PeerListeners } from "./peer.ts";
import { socketConnection } from "./socket.ts";

/** Lockfile changes arrive as events. This covers a folder that cannot be watched, and a server that was not ready. */
const RESCAN_MS = 2000;
const UPGRADE_TIMEOUT_MS = 3000;

export interface Window extends Peer {
  endpoint: Endpoint;
}

export interface WindowLinkOptions extends PeerListeners {
  cwd: string;
  /** The first is created if it is missing, so that it can be watched. */
  lockFolders: string[];
  hello(): Hello;
  /** Whether to connect unasked: for the first time, or again after a drop. */
  mayConnect(endpoint: Endpoint, occasion: "startup" | "reconnect"): boolean;
  /** `lost` is true if the window went away of its own accord. */
  onChange(window: Window | undefined, lost: boolean): void;
}

/** `auto` follows the best window. A user's pick holds until that window goes, and a user's drop until a pick. */
type Intent = "auto" | "picked" | "dropped" | "closed";

/** Keeps a client connected to the editor window that best matches its working directory. */
export class WindowLink {
  readonly #options: WindowLinkOptions;
  readonly #refusals = new Map<string, string>();
  #watchers: FSWatcher[] = [];
  #rescan: NodeJS.Timeout | undefined;
  #intent: Intent = "auto";
  #everConnected = false;
  #window: Window | undefined;
  #work: Promise<unknown> = Promise.resolve();
  #scanQueued = false;

  constructor(options: WindowLinkOptions) {
    this.#options = options;
  }

  get window(): Window | undefined {
    return this.#window;
  }

  /** Resolves once the first look for a window is over. */
  async start(): Promise<void> {
    this.#watchers = this.#options.lockFolders.flatMap((folder, index) => {
      try {
        if (index === 0) mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
        return watch(folder, { persistent: false }, () => this.#scanSoon()).on("error", () => {});
      } catch {
        return [];
      }
    });
    this.#rescan = setInterval(() => this.#window || this.#scanSoon(), RESCAN_MS).unref();
    this.#scanSoon();
    await this.#work;
  }

  /** The windows on offer, and why each other lockfile, or a window that refused us, was passed over. */
  async discover(): Promise<Discovery> {
    const { endpoints, passedOver } = await discover(this.#options.lockFolders, this.#options.cwd);
    const refused = endpoints.flatMap(({ file }) => {
      const reason = this.#refusals.get(file);
      return reason ? [{ file, reason }] : [];
    });
    return { endpoints, passedOver: [...passedOver, ...refused] };
  }

  async pick(endpoint: Endpoint): Promise<void> {
    const picking = this.#work.then(async () => {
      const before = this.#intent;
      if (before === "closed") return;
      this.#intent = "picked";
      if (this.#window && endpointKey(this.#window.endpoint) === endpointKey(endpoint)) return;
      await this.#connect(endpoint).catch((error) => {
        if (this.#intent === "picked") this.#intent = before;
        throw error;
      });
    });
    this.#work = picking.catch(() => {});
    await picking;
  }

  drop(): void {
    this.#intent = "dropped";
    this.#replace(undefined, false);
  }

  close(): void {
    this.#intent = "closed";
    clearInterval(this.#rescan);
    for (const watcher of this.#watchers) watcher.close();
    this.#replace(undefined, false);
  }

  #scanSoon(): void {
    if (this.#scanQueued) return;
    this.#scanQueued = true;
    this.#work = this.#work.then(() => {
      this.#scanQueued = false;
      return this.#scan();
    });
  }

  async #scan(): Promise<void> {
    const { endpoints } = await discover(this.#options.lockFolders, this.#options.cwd);
    for (const endpoint of endpoints) {
      const occasion = this.#everConnected ? "reconnect" : "startup";
      if (this.#intent !== "auto" || !this.#options.mayConnect(endpoint, occasion)) return;
      if (this.#window && compareEndpoints(endpoint, this.#window.endpoint) >= 0) return;
      try {
        return await this.#connect(endpoint);
      } catch (error) {
        this.#refusals.set(endpoint.file, `connecting failed: ${errorMessage(error)}`);
      }
    }
  }

  async #connect(endpoint: Endpoint): Promise<void> {
    // Not the global WebSocket, which Pi sends through HTTP_PROXY even to this machine.
    const { WebSocket } = await import("ws");
    const socket = new WebSocket(`ws://127.0.0.1:${endpoint.lock.port}`, {
      headers: { [TOKEN_HEADER]: endpoint.lock.token },
      handshakeTimeout: UPGRADE_TIMEOUT_MS,
    });
    const connection = socketConnection(socket);
    await once(socket, "open");
    // Events count only while this is our window, and the first can overtake the hello's continuation.
    const early: (() => void)[] = [];
    let greeted = false;
    const whenOurs = (deliver: () => void): void => {
      if (!greeted) early.push(deliver);
      else if (this.#window?.connection === connection) deliver();
    };
    const peer = await greet(connection, this.#options.hello(), {
      onEvent: (event) => whenOurs(() => this.#options.onEvent?.(event)),
      onNotification: (method, params) => whenOurs(() => this.#options.onNotification?.(method, params)),
    });
    greeted = true;
    if (this.#intent === "dropped" || this.#intent === "closed" || socket.readyState !== WebSocket.OPEN) {
      return connection.dispose();
    }
    connection.onDispose(() => this.#onDisconnect(connection));
    this.#refusals.delete(endpoint.file);
    this.#everConnected = true;
    this.#replace({ ...peer, endpoint }, false);
    early.forEach(whenOurs);
  }

  #onDisconnect(connection: Peer["connection"]): void {
    if (this.#window?.connection !== connection) return;
    this.#intent = "auto";
    this.#replace(undefined, true);
    this.#scanSoon();
  }

  #replace(window: Window | undefined, lost: boolean): void {
    const previous = this.#window;
    if (previous === window) return;
    this.#window = window;
    previous?.connection.dispose();
    logEvent(window ? "window_connected" : "window_disconnected", {
      hubPid: (window ?? previous)?.endpoint.lock.pid,
      lost,
    });
    if (this.#intent !== "closed") this.#options.onChange(window, lost);
  }
}
