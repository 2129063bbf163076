import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { ellipsize, errorMessage } from "../../platform/text.ts";
import type { Settings } from "../../settings/schema.ts";
import { type ClientInfo, type Entry, Journal, MAX_JOURNALED } from "./journal.ts";

/** A session without an id lasts for one request. */
export interface Session extends Entry {
  readonly id?: string;
}

const PRUNE_EVERY_MS = 60 * 60_000;
const TOUCH_EVERY_MS = 60_000;
const MAX_LABEL = 200;

/** The sessions that have an id: in memory while they are in use, and in the journal for longer. */
export class Sessions {
  readonly #settings: () => Settings["mcp"];
  readonly #journal = new Journal();
  readonly #live = new LRUCache<string, { session: Session; touchedAt: number }>({ max: MAX_JOURNALED });
  readonly #ended = new WeakSet<Session>();
  readonly #pruning = setInterval(() => this.#journal.prune().catch(complain), PRUNE_EVERY_MS).unref();

  constructor(settings: () => Settings["mcp"]) {
    this.#settings = settings;
    this.#journal.prune().catch(complain);
  }

  async open(project: string | undefined, { name, version }: ClientInfo): Promise<string> {
    const id = randomUUID();
    const client = { name: ellipsize(name, MAX_LABEL), version: ellipsize(version, MAX_LABEL) };
    const session = { id, project, client };
    this.#live.set(id, { session, touchedAt: Date.now() }, { ttl: this.#settings().sessionIdleMs });
    await this.#save(id, session);
    return id;
  }

  find(id: string): Session | undefined {
    const { journalSessions, sessionIdleMs } = this.#settings();
    let live = this.#live.get(id);
    const entry = !live && journalSessions && this.#journal.read(id);
    if (entry) live = { session: { id, ...entry }, touchedAt: 0 };
    if (!live) return undefined;
    this.#live.set(id, live, { ttl: sessionIdleMs });
    if (Date.now() - live.touchedAt > TOUCH_EVERY_MS) {
      live.touchedAt = Date.now();
      this.#journal.touch(id);
    }
    return live.session;
  }

  /** Resolves once a restart would keep the binding. */
  async bind(session: Session, project: string): Promise<void> {
    if (session.project === project) return;
    session.project = project;
    if (session.id !== undefined && !this.#ended.has(session)) await this.#save(session.id, session);
  }

  async end(session: Session): Promise<void> {
    if (session.id === undefined) return;
    this.#ended.add(session);
    await this.#journal.remove(session.id).catch(complain);
    this.#live.delete(session.id);
  }

  dispose(): void {
    clearInterval(this.#pruning);
  }

  /** With the journal off, an entry from before must go: it would be out of date. */
  #save(id: string, entry: Entry): Promise<void> {
    const { journalSessions } = this.#settings();
    return (journalSessions ? this.#journal.write(id, entry) : this.#journal.remove(id)).catch(complain);
  }
}

function complain(error: unknown): void {
  console.error(`pi-hub mcp: the session journal was not updated: ${errorMessage(error)}`);
}
