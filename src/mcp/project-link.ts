import { randomUUID } from "node:crypto";
import { HubClient, type HubClientOptions } from "../protocol/client.ts";
import type { Reference } from "../protocol/ide.ts";
import type { HubApi } from "../protocol/methods.ts";
import { launchHubChild } from "../protocol/own-hub.ts";
import type { Caller } from "../protocol/rpc.ts";
import { GUEST_PARAM } from "../protocol/session-methods.ts";

const NOTHING_SELECTED: Reference = { type: "selection", file: null, spans: [] };

/** What a tool works on. */
export interface ProjectAccess {
  folder: string;
  hub: Caller<HubApi>;
  /** The selection of an editor that has no hub to ask. */
  toldSelection(): Reference | undefined;
}

/** One project: the window that has it open, or else a hub of our own. */
export class ProjectLink {
  readonly #folder: string;
  readonly #client: HubClient;
  #told: Reference | undefined;
  #onLaunch: (() => void) | undefined;

  constructor(options: Pick<HubClientOptions, "cwd" | "trusted" | "launchHub">) {
    this.#folder = options.cwd;
    this.#client = new HubClient({
      ...options,
      launchHub: (hub) => {
        this.#onLaunch?.();
        return (options.launchHub ?? launchHubChild)(hub);
      },
      mode: "mcp",
      session: { id: randomUUID(), name: "MCP" },
      subscriptions: ["selection"],
      onWindow: (window) => {
        this.#told = window && NOTHING_SELECTED;
      },
      onEvent: (event) => {
        if (event.type === "selection") this.#told = event;
      },
      onNotice: (message) => console.error(`pi-hub mcp: ${message}`),
    });
  }

  /** Resolves as soon as another process is getting the index ready. The first call reports whatever prevents that. */
  async warmUp(): Promise<void> {
    await new Promise<unknown>((resolve) => {
      this.#onLaunch = () => setImmediate(resolve);
      this.#client.call("source/start", {}).then(resolve, resolve);
    });
  }

  /** Each `guest` is a session of its own to the hub, which remembers what a session was shown and told. */
  access(guest?: string): ProjectAccess {
    return {
      folder: this.#folder,
      hub: { call: (method, params, signal) => this.#client.call(method, { ...params, [GUEST_PARAM]: guest }, signal) },
      toldSelection: () => this.#told,
    };
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
