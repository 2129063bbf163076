import { Emitter, type Event } from "vscode-jsonrpc/node";
import { canonicalPath } from "../platform/paths.ts";
import { OWN_CLIENT, type Reference } from "../protocol/ide.ts";
import { notify } from "../protocol/rpc.ts";
import { withholdSecret } from "../protocol/withhold.ts";
import { SettingsStore } from "../settings/store.ts";
import type { Hub } from "./hub.ts";
import type { Client } from "./session.ts";

/** The first change goes out at once; those that follow within this time go out as one. */
const COALESCE_MS = 16;
/** Other clients may lose an event that arrives together with the result of their hello. */
const FOREIGN_CLIENT_DELAY_MS = 50;

export const NO_SELECTION: Reference = { type: "selection", file: null, spans: [] };

/** Shares the editor's selection with every subscriber, short of what is secret or paused. */
export class SelectionFeed {
  readonly #hub: Hub;
  readonly #userSettings: SettingsStore;
  readonly #lastSent = new WeakMap<Client, string>();
  readonly #changed = new Emitter<void>();
  /** What `shared` gives may have changed. */
  readonly onChange: Event<void> = this.#changed.event;
  #read = (): Reference => NO_SELECTION;
  #paused = false;
  #cooldown: NodeJS.Timeout | undefined;
  #changedInCooldown = false;

  constructor(hub: Hub) {
    this.#hub = hub;
    hub.selection = this;
    this.#userSettings = new SettingsStore({ agentDir: hub.host.agentDir });
    hub.onJoin((client) => {
      setTimeout(() => this.#send([client]), client.program.name === OWN_CLIENT ? 0 : FOREIGN_CLIENT_DELAY_MS);
    });
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    this.#changed.fire();
    this.#send(this.#hub.clients);
  }

  /** `read` is called only when somebody listens, and no more often than events go out. */
  update(read: () => Reference): void {
    this.#read = read;
    if (this.#cooldown) this.#changedInCooldown = true;
    else this.#broadcast();
  }

  /** What a client may see now. The patterns of the file's own project count, whichever project the client is in. */
  shared(): Reference {
    if (this.#paused) return { ...NO_SELECTION, withheld: "paused" };
    const selection = this.#read();
    const root = selection.file === null ? undefined : this.#hub.host.rootOf(canonicalPath(selection.file));
    const settings = root === undefined ? this.#userSettings : this.#hub.project(root).settings;
    return withholdSecret(selection, settings.current.ide.secretPatterns);
  }

  #broadcast(): void {
    this.#changedInCooldown = false;
    this.#send(this.#hub.clients);
    this.#changed.fire();
    this.#cooldown = setTimeout(() => {
      this.#cooldown = undefined;
      if (this.#changedInCooldown) this.#broadcast();
    }, COALESCE_MS);
  }

  #send(clients: Client[]): void {
    const subscribers = clients.filter((client) => client.subscriptions.has("selection"));
    if (subscribers.length === 0) return;
    const selection = this.shared();
    const serialized = JSON.stringify(selection);
    for (const client of subscribers) {
      if (this.#lastSent.get(client) === serialized) continue;
      this.#lastSent.set(client, serialized);
      notify(client.connection, "event", selection);
    }
  }
}
