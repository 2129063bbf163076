import { LRUCache } from "lru-cache";

const MAX_SIGHTINGS = 20_000;

/** The content that each session's line numbers refer to: the hash of each file when the session was last shown it. */
export class Sightings {
  readonly #hashes = new LRUCache<string, string>({ max: MAX_SIGHTINGS });

  /** Notes `hash`, and gives the one before it. */
  note(sessionId: string, path: string, hash: string): string | undefined {
    const key = `${sessionId}\0${path}`;
    const previous = this.#hashes.get(key);
    this.#hashes.set(key, hash);
    return previous;
  }
}
