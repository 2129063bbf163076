import { setImmediate as nextTurn } from "node:timers/promises";
import type { Patch } from "./messages.ts";

/** In characters of JSON. The first piece fills the screen, and no piece holds up a frame. */
const PIECE_SIZE = { first: 12_000, rest: 100_000 };

/** Keeps the page's copy of a keyed list up to date, sending only what differs from what it has. */
export class Patches<T> {
  readonly #post: (patch: Patch<T>) => void;
  readonly #sent = new Map<string, string>();
  #isFirst = true;

  constructor(post: (patch: Patch<T>) => void) {
    this.#post = post;
  }

  keys(): string[] {
    return [...this.#sent.keys()];
  }

  /** Looks at the items under `keys`. One for which `read` gives nothing is removed. Calls must not overlap. */
  async update(keys: Iterable<string>, read: (key: string) => T | undefined): Promise<void> {
    let piece: Pick<Patch<T>, "changed" | "removed"> = { changed: [], removed: [] };
    let [size, isOpen] = [0, this.#isFirst];
    const send = (more: boolean): void => {
      if (!isOpen) return;
      this.#post({ ...piece, reset: this.#isFirst, more });
      piece = { changed: [], removed: [] };
      this.#isFirst = false;
    };
    for (const key of keys) {
      const item = read(key);
      const json: string | undefined = JSON.stringify(item);
      if (json !== this.#sent.get(key)) {
        isOpen = true;
        if (item === undefined) {
          this.#sent.delete(key);
          piece.removed.push(key);
        } else {
          this.#sent.set(key, json);
          piece.changed.push(item);
        }
      }
      size += (json ?? key).length;
      if (size < (this.#isFirst ? PIECE_SIZE.first : PIECE_SIZE.rest)) continue;
      send(true);
      size = 0;
      await nextTurn();
    }
    send(false);
  }
}
