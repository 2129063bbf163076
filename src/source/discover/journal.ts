import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { refusal } from "../../protocol/refusal.ts";
import type { DiskChange, Mark } from "../api.ts";
import { tryToRead } from "../snapshot.ts";
import { statsOf } from "../stamp.ts";
import type { FileChange } from "./file-tree.ts";

const MAX_ENTRIES = 400_000;
/** File times lag the clock by up to a tick. */
const CLOCK_TICK_MS = 16;

/** The changes that the file tree has seen, in order, so that those between two moments can be told. */
export class Journal {
  readonly #root: string;
  readonly #id = randomUUID();
  #entries: FileChange[] = [];
  #dropped = 0;

  constructor(root: string) {
    this.#root = root;
  }

  record(changes: FileChange[]): void {
    for (const change of changes) this.#entries.push(change);
    if (this.#entries.length <= MAX_ENTRIES) return;
    this.#dropped += this.#entries.length - MAX_ENTRIES / 2;
    this.#entries = this.#entries.slice(-MAX_ENTRIES / 2);
  }

  mark(): Mark {
    return { journal: this.#id, position: this.#dropped + this.#entries.length, time: Date.now() };
  }

  /** The net changes. A file that is back as it was has none, nor has one that only a new rule shows or hides. */
  since(mark: Mark): DiskChange[] {
    if (mark.journal !== this.#id || mark.position < this.#dropped) {
      throw refusal("unavailable", "The index no longer knows what changed since then.");
    }
    const net = new Map<string, FileChange>();
    for (const change of this.#entries.slice(mark.position - this.#dropped)) {
      net.set(change.path, { ...(net.get(change.path) ?? change), after: change.after });
    }
    return [...net.values()].flatMap((change) => {
      const path = join(this.#root, change.path);
      const kind = kindOf(path, change, mark);
      return kind ? [{ path, kind, ...(change.before?.hash && { previousHash: change.before.hash }) }] : [];
    });
  }
}

function kindOf(file: string, { before, after, isRevealed }: FileChange, mark: Mark): DiskChange["kind"] | undefined {
  const isWritten = (): boolean => (statsOf(file)?.ctimeMs ?? 0) > mark.time - CLOCK_TICK_MS;
  if (!before) return after && (!isRevealed || isWritten()) ? "created" : undefined;
  if (!after && !statsOf(file)?.isFile()) return "deleted";
  if (!after && !isWritten()) return undefined;
  const mayBeSame = before.hash !== undefined && (!after || after.size === before.size);
  return mayBeSame && (after?.hash ?? tryToRead(file, before.size)?.hash) === before.hash ? undefined : "changed";
}
