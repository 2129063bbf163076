import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { refusal } from "../../protocol/refusal.ts";
import type { DiskChange, Mark } from "../api.ts";
import { tryToRead } from "../snapshot.ts";
import { statsOf } from "../stamp.ts";
import type { FileChange } from "./file-tree.ts";

/** Marks lapse, the oldest first, beyond this many that had changes between them, or beyond this many changes. */
const MAX = { stretches: 1000, changes: 100_000 };
/** File times lag the clock by up to a tick. */
const CLOCK_TICK_MS = 16;

/** The net change of each path from one mark to the next. */
type Stretch = Map<string, FileChange>;

/** What the file tree has seen since each recent mark. It keeps nothing that no mark can ask for. */
export class Journal {
  readonly #root: string;
  readonly #id = randomUUID();
  readonly #stretches: Stretch[] = [];
  #dropped = 0;

  constructor(root: string) {
    this.#root = root;
  }

  record(changes: FileChange[]): void {
    const latest = this.#stretches.at(-1);
    if (latest) addTo(latest, changes);
  }

  mark(): Mark {
    const stretches = this.#stretches;
    if (stretches.at(-1)?.size !== 0) stretches.push(new Map());
    let changes = stretches.reduce((sum, { size }) => sum + size, 0);
    for (; stretches.length > MAX.stretches || changes > MAX.changes; this.#dropped++) {
      changes -= stretches.shift()?.size ?? 0;
    }
    return { journal: this.#id, position: this.#dropped + stretches.length - 1, time: Date.now() };
  }

  /** The net changes. A file that is back as it was has none, nor has one that only a new rule shows or hides. */
  since(mark: Mark): DiskChange[] {
    if (mark.journal !== this.#id || mark.position < this.#dropped) {
      throw refusal("unavailable", "The index no longer knows what changed since then.");
    }
    const net: Stretch = new Map();
    for (const stretch of this.#stretches.slice(mark.position - this.#dropped)) addTo(net, stretch.values());
    return [...net.values()].flatMap((change) => {
      const path = join(this.#root, change.path);
      const kind = kindOf(path, change, mark);
      return kind ? [{ path, kind, ...(change.before?.hash && { previousHash: change.before.hash }) }] : [];
    });
  }
}

function addTo(stretch: Stretch, changes: Iterable<FileChange>): void {
  for (const change of changes) {
    const net = { ...(stretch.get(change.path) ?? change), after: change.after };
    if (net.before || net.after) stretch.set(change.path, net);
    else stretch.delete(change.path);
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
