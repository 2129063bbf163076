const MAX_SIGHTINGS = 20_000;

/** The content that each session's line numbers refer to: the hash of each file when the session was last shown it. */
export class Sightings {
  readonly #hashes = new Map<string, string>();

  /** Notes `hash`, and gives the one before it. */
  note(sessionId: string, path: string, hash: string): string | undefined {
    const key = `${sessionId}\0${path}`;
    const previous = this.#hashes.get(key);
    if (this.#hashes.size >= MAX_SIGHTINGS) this.#hashes.clear();
    this.#hashes.set(key, hash);
    return previous;
  }
}
