import { type FSWatcher, statfsSync, watch } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { logDegradation } from "../../log/log.ts";

/** NFS, SMB, CIFS, SMB2, 9P, FUSE and VirtualBox: their files change without this kernel hearing of it. */
const SHARED_FILE_SYSTEMS = new Set([0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x65735546, 0x786f4256]);
/** The kernel drops events unannounced when its queue is full, so after a burst like this nothing is certain. */
const SUSPICIOUS_BURST = 4000;

/**
 * Collects the paths that may have changed. Only Linux queues an event before the write returns; elsewhere events
 * come late, so they serve to start background work, and an answer that must be fresh compares the whole tree.
 */
export class Watcher {
  readonly #root: string;
  readonly #onEvent: () => void;
  readonly #watchers = new Map<string, FSWatcher>();
  #touched = new Set<string>();
  #eventsThisTurn = 0;
  #isExact: boolean;

  /** Without `enabled`, it hears nothing. */
  constructor(root: string, enabled: boolean, onEvent: () => void) {
    this.#root = root;
    this.#onEvent = onEvent;
    this.#isExact = enabled && process.platform === "linux";
    if (enabled && !this.#isExact) this.#watch("", { recursive: true });
  }

  /** Whether every finished write has an event. */
  get isExact(): boolean {
    return this.#isExact;
  }

  /** Call this before listing the folder, so that nothing falls between the two. */
  add(folder: string): void {
    if (this.#isExact) this.#watch(folder, { recursive: false });
  }

  remove(folder: string): void {
    if (folder === "") return;
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }

  touch(path: string): void {
    this.#touched.add(path);
  }

  /** The paths touched since the last call. The empty path stands for the whole tree. */
  async take(): Promise<Set<string>> {
    // The first turn may have polled for events already; the second polls after this call.
    await nextTurn();
    await nextTurn();
    const touched = this.#touched;
    this.#touched = new Set();
    return touched;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  #watch(folder: string, options: { recursive: boolean }): void {
    const replaced = this.#watchers.get(folder);
    try {
      const absolute = join(this.#root, folder);
      if (this.#isExact && SHARED_FILE_SYSTEMS.has(statfsSync(absolute).type)) this.#isExact = false;
      const watcher = watch(absolute, options, (_event, name) => this.#hear(folder, name));
      watcher.on("error", (error) => this.#giveUp(error));
      this.#watchers.set(folder, watcher);
      replaced?.close();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "ENOENT" && code !== "ENOTDIR" && code !== "EACCES") this.#giveUp(error);
    }
  }

  #hear(folder: string, name: string | null): void {
    if (this.#eventsThisTurn++ === 0) setImmediate(() => this.#endTurn());
    const relative = process.platform === "win32" ? name?.replaceAll("\\", "/") : name;
    this.touch([folder, relative].filter(Boolean).join("/"));
    if (this.#eventsThisTurn === SUSPICIOUS_BURST) this.touch("");
  }

  #endTurn(): void {
    this.#eventsThisTurn = 0;
    this.#onEvent();
  }

  /** The system has run out of watches, most likely. The editor needs them more. */
  #giveUp(error: unknown): void {
    logDegradation("watcher_failed", { code: (error as NodeJS.ErrnoException).code });
    this.#isExact = false;
    this.close();
  }
}
