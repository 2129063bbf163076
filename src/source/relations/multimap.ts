const NOTHING: ReadonlySet<string> = new Set();

/** A set of strings for each key. */
export class Multimap {
  readonly #sets = new Map<string, Set<string>>();

  get(key: string): ReadonlySet<string> {
    return this.#sets.get(key) ?? NOTHING;
  }

  add(keys: Iterable<string>, value: string): void {
    for (const key of keys) if (!this.#sets.get(key)?.add(value)) this.#sets.set(key, new Set([value]));
  }

  delete(keys: Iterable<string>, value: string): void {
    for (const key of keys) {
      const set = this.#sets.get(key);
      if (set?.delete(value) && set.size === 0) this.#sets.delete(key);
    }
  }
}
