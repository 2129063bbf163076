import { chmodSync, mkdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { canonicalPath, foldersUp } from "./paths.ts";
import { contentHash, errorMessage } from "./text.ts";

export interface GuardedWrite {
  /** Canonical. */
  path: string;
  /** `null` deletes the file. */
  bytes: Uint8Array | null;
  /** The `contentHash` of the bytes that the file must hold now, or `null` if it must not exist. */
  expected: string | null;
  /** For a file that is created. One that exists keeps its mode. */
  mode?: number;
}

export class ChangedOnDisk extends Error {
  readonly paths: string[];

  constructor(paths: string[]) {
    super(`Changed on disk: ${paths.join(", ")}`);
    this.paths = paths;
  }
}

/**
 * Writes every file or none. Throws `ChangedOnDisk` before the first write if a file is not as expected. It is
 * synchronous, so that nothing else in this process comes between the comparison and the writes.
 */
export function writeAll(writes: readonly GuardedWrite[]): void {
  const steps = writes.map((write) => ({ ...write, before: bytesIfAny(write.path) }));
  const changed = steps.filter(({ before, expected }) => (before && contentHash(before)) !== expected);
  if (changed.length > 0) throw new ChangedOnDisk(changed.map(({ path }) => path));

  const undo: (() => void)[] = [];
  try {
    // Deletions go last, so that a process killed midway leaves a moved file twice rather than not at all.
    for (const { path, bytes, before, mode } of steps.sort((a, b) => Number(!a.bytes) - Number(!b.bytes))) {
      const oldMode = before ? statSync(path).mode : undefined;
      const firstMade = bytes ? mkdirSync(dirname(path), { recursive: true }) : undefined;
      if (firstMade) undo.push(() => removeFolders(dirname(path), canonicalPath(firstMade)));
      put(path, bytes, oldMode ?? mode);
      undo.push(() => put(path, before, oldMode));
    }
  } catch (error) {
    const failures = undo.reverse().flatMap(failureOf);
    const outcome = failures.length > 0 ? `Undoing failed too: ${failures.join("; ")}` : "No file was changed.";
    throw new Error(`${errorMessage(error)}. ${outcome}`, { cause: error });
  }
}

/** A file's bytes, or `null` if there is no such file. */
export function bytesIfAny(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return null;
    throw error;
  }
}

function put(path: string, bytes: Uint8Array | null, mode: number | undefined): void {
  if (!bytes) {
    rmSync(path, { force: true });
    return;
  }
  writeFileAtomic.sync(path, Buffer.from(bytes), { mode, fsync: false });
  if (mode !== undefined) chmodSync(path, mode);
}

function removeFolders(deepest: string, top: string): void {
  for (const folder of foldersUp(deepest, top)) rmdirSync(folder);
}

function failureOf(step: () => void): string[] {
  try {
    step();
    return [];
  } catch (error) {
    return [errorMessage(error)];
  }
}
