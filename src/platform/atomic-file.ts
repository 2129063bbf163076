// Not `write-file-atomic`: it takes a short write for a whole one, so on a full disk it puts half a file in place.
import { randomUUID } from "node:crypto";
import { renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { type FileHandle, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { onExit } from "signal-exit";
import { canonicalPath } from "./paths.ts";

/** Windows refuses to replace or delete a file while a virus scanner, an indexer or a reader has it open. */
const BUSY_CODES = process.platform === "win32" ? ["EPERM", "EACCES", "EBUSY"] : [];
const RETRY_DELAYS_MS = [10, 30, 100, 300, 600, 1000];

const latestWrites = new Map<string, Promise<void>>();

/** The next content of a file, complete on disk beside it. */
export interface Draft {
  path: string;
  /** Removes it, unless it has been renamed into place. */
  discard(): Promise<void>;
}

export interface DraftOptions {
  /** Without it, a file that exists keeps its mode. */
  mode?: number | undefined;
  /** Waits until the disk has the bytes. */
  flush?: boolean;
}

export async function writeDraft(file: string, data: string | Uint8Array, options: DraftOptions): Promise<Draft> {
  const path = draftPath(file);
  const stopWatchingExit = onExit(() => removeIfPossible(path));
  const discard = async (): Promise<void> => {
    await rm(path, { force: true }).catch(() => {});
    stopWatchingExit();
  };
  let handle: FileHandle | undefined;
  try {
    const old = statSync(file, { throwIfNoEntry: false });
    const mode = options.mode ?? old?.mode;
    handle = await open(path, "wx", mode);
    await handle.writeFile(data);
    // Only root may give a file away, and some disks know neither owners nor modes.
    if (old) await handle.chown(old.uid, old.gid).catch(() => {});
    if (mode !== undefined) await handle.chmod(mode).catch(() => {});
    if (options.flush) await handle.sync();
    await handle.close();
    return { path, discard };
  } catch (error) {
    await handle?.close().catch(() => {});
    await discard();
    throw error;
  }
}

/** Replaces a file, or the one that it links to, whole or not at all. Of several calls, the last one wins. */
export function replaceFile(file: string, data: string | Uint8Array, mode?: number): Promise<void> {
  const write = async (): Promise<void> => {
    const target = canonicalPath(file);
    const draft = await writeDraft(target, data, { mode, flush: true });
    await retryWhileBusy(() => rename(draft.path, target)).finally(draft.discard);
  };
  const written = (latestWrites.get(file) ?? Promise.resolve()).then(write, write).finally(() => {
    if (latestWrites.get(file) === written) latestWrites.delete(file);
  });
  latestWrites.set(file, written);
  return written;
}

/** For a file of our own that need not outlast a power cut. */
export function replaceFileSync(file: string, data: string, mode?: number): void {
  const path = draftPath(file);
  try {
    writeFileSync(path, data, { mode, flag: "wx" });
    renameSync(path, file);
  } finally {
    removeIfPossible(path);
  }
}

export async function retryWhileBusy(step: () => unknown, busyCodes = BUSY_CODES): Promise<void> {
  for (const delayMs of [...RETRY_DELAYS_MS, undefined]) {
    try {
      await step();
      return;
    } catch (error) {
      if (delayMs === undefined || !busyCodes.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      await delay(delayMs);
    }
  }
}

/** Not made from the file's name, which may be as long as a name can be. */
function draftPath(file: string): string {
  return join(dirname(file), `.pi-hub-${randomUUID()}.tmp`);
}

function removeIfPossible(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // Its folder has gone, or is closed to us.
  }
}
