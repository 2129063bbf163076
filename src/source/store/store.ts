import { existsSync, fstatSync, renameSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { logDegradation, logError, timed } from "../../log/log.ts";
import { makePrivateFolder, OWNER_ONLY_FILE, writePrivateFile } from "../../platform/state.ts";
import { errorMessage } from "../../platform/text.ts";
import type { Catalog } from "../catalog.ts";
import { IndexedFile } from "../indexed-file.ts";
import { NO_STAMP } from "../stamp.ts";
import { decodeIndex, encodeIndex, loadEngine, type SavedFile } from "./database.ts";
import {
  abandonedIndexes,
  DATABASE_NAME,
  indexFolder,
  KEPT_BACKUPS,
  ROOT_NOTE,
  remove,
  surplusBackups,
  unfinishedSaves,
} from "./layout.ts";

/** A save writes everything, so edits wait for a quiet moment. What is lost in a crash is merely analysed again. */
const SAVE_DELAY_MS = { build: 1000, edit: 60_000 };
/** A lease that is not renewed, because its holder died, lapses after `stale` milliseconds. */
const LEASE = { stale: 2000, realpath: false, retries: { retries: 100, factor: 1, minTimeout: 100 } };

/** Keeps a catalog on disk. Several processes may do so for one root: each save is whole, and the last one stays. */
export class Store {
  readonly file: string;
  /** Of the rules that are in force. */
  signature = "";
  readonly #root: string;
  readonly #folder: string;
  readonly #catalog: Catalog;
  readonly #notify: (message: string) => void;
  readonly #oneAtATime = pLimit(1);
  /** What the file holds. Nothing is saved before a load. */
  #saved: { revision?: number; signature?: string } | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(root: string, catalog: Catalog, notify: (message: string) => void) {
    this.#root = root;
    this.#folder = indexFolder(root);
    this.file = join(this.#folder, DATABASE_NAME);
    this.#catalog = catalog;
    this.#notify = notify;
  }

  get exists(): boolean {
    return existsSync(this.file);
  }

  async load(signature: string): Promise<void> {
    this.signature = signature;
    this.#saved = {};
    if (!this.exists) return;
    try {
      const [bytes] = await Promise.all([readAtOnce(this.file), loadEngine()]);
      const saved = await decodeIndex(bytes);
      for (const { path, stamp, content } of saved.files) {
        this.#catalog.set(path, stamp, typeof content === "string" ? content : new IndexedFile(path, content));
      }
      this.#saved = { revision: this.#catalog.revision, signature: saved.signature };
    } catch (error) {
      this.#setAside(errorMessage(error));
    }
  }

  /** Compiles SQLite, which is most of a first save, while other threads parse. */
  warmUp(): void {
    encodeIndex({ signature: "", files: [] }).catch(() => {});
  }

  saveLater(after: keyof typeof SAVE_DELAY_MS): void {
    clearTimeout(this.#timer);
    const save = (): Promise<void> => this.save().catch((error) => logError("index:save", error));
    this.#timer = setTimeout(save, SAVE_DELAY_MS[after]);
  }

  /** Resolves when the file holds the catalog as it is now. */
  save(): Promise<void> {
    return this.#oneAtATime(async () => {
      const current = { revision: this.#catalog.revision, signature: this.signature };
      if (!this.#saved) return;
      const isSaved = this.#saved.revision === current.revision && this.#saved.signature === current.signature;
      if (isSaved && this.exists) return;
      await timed("index:save", { project: this.#root }, async () =>
        this.#write(await encodeIndex({ signature: current.signature, files: this.#savedFiles() })),
      );
      this.#saved = current;
    });
  }

  #savedFiles(): SavedFile[] {
    const { files, rejected } = this.#catalog;
    return this.#catalog.paths().map((path) => ({
      path,
      stamp: this.#catalog.stampOf(path) ?? NO_STAMP,
      content: files.get(path)?.analysis ?? rejected.get(path) ?? "",
    }));
  }

  async #write(bytes: Buffer): Promise<void> {
    await makePrivateFolder(this.#folder);
    const { lock } = await import("proper-lockfile");
    // The rename is atomic, so a lease that was lost to a long pause does no harm.
    const release = await lock(this.file, { ...LEASE, onCompromised: () => {} });
    try {
      remove([...unfinishedSaves(this.#folder), ...surplusBackups(this.#folder, KEPT_BACKUPS), ...abandonedIndexes()]);
      writeFileSync(join(this.#folder, ROOT_NOTE), this.#root, { mode: OWNER_ONLY_FILE });
      await writePrivateFile(this.file, bytes);
    } finally {
      await release().catch(() => {});
    }
  }

  #setAside(fault: string): void {
    try {
      renameSync(this.file, this.file.replace(/db$/, `corrupt-${Date.now()}.db`));
    } catch {
      // Another process has done it, or the next save will replace the file.
    }
    logDegradation("index_corrupt", { project: this.#root });
    this.#notify(`The saved index of ${this.#root} was damaged (${fault}), so it is being rebuilt.`);
  }
}

/** `readFile` goes by small pieces, and each would wait for a turn while the tree is being scanned. */
async function readAtOnce(file: string): Promise<Buffer> {
  const handle = await open(file);
  try {
    const bytes = Buffer.allocUnsafeSlow(fstatSync(handle.fd).size);
    for (let at = 0, read = -1; at < bytes.length && read !== 0; at += read) {
      read = (await handle.read(bytes, at, bytes.length - at, at)).bytesRead;
    }
    return bytes;
  } finally {
    await handle.close();
  }
}
