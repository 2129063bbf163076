import type { MessageConnection } from "vscode-jsonrpc/node";
import { errorMessage } from "../platform/text.ts";
import { startChild } from "./child.ts";
import type { Hello } from "./ide.ts";
import { greet, type Peer, type PeerListeners } from "./peer.ts";
import { refusal } from "./refusal.ts";

/** What a hub with no editor needs to know. */
export interface StandaloneOptions {
  folder: string;
  agentDir: string;
  trusted: boolean;
}

export interface LaunchedHub {
  /** Not yet listening. */
  connection: MessageConnection;
  ended: Promise<string>;
  stop(): void;
}

export type HubLauncher = (options: StandaloneOptions) => LaunchedHub;

export function launchHubChild(options: StandaloneOptions): LaunchedHub {
  return startChild({ script: "hub.cjs", args: [JSON.stringify(options)] });
}

/** The hub that a client runs for itself while no window serves its folder. */
export class OwnHub {
  readonly #hub: LaunchedHub;
  readonly #peer: Promise<Peer>;
  #callsInFlight = 0;
  #running = true;

  constructor(hub: LaunchedHub, hello: Hello, listeners: PeerListeners) {
    this.#hub = hub;
    this.#peer = greet(hub.connection, hello, listeners).catch(async (error) => {
      hub.stop();
      throw refusal("unavailable", `The hub did not start: ${errorMessage(error)} (${await hub.ended})`);
    });
    hub.connection.onDispose(() => {
      this.#running = false;
    });
  }

  /** False once it has ended, or takes no more calls. */
  get running(): boolean {
    return this.#running;
  }

  async use<T>(work: (connection: MessageConnection) => Promise<T>): Promise<T> {
    this.#callsInFlight++;
    try {
      return await work((await this.#peer).connection);
    } finally {
      this.#callsInFlight--;
      if (!this.#running) this.retire();
    }
  }

  /** Ends it once the calls in flight are answered. */
  retire(): void {
    this.#running = false;
    if (this.#callsInFlight === 0) this.#hub.stop();
  }

  async stop(): Promise<void> {
    this.#running = false;
    this.#hub.stop();
    await this.#hub.ended;
  }
}
