import { readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { mkdir, rmdir } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import { type Draft, retryWhileBusy, writeDraft } from "./atomic-file.ts";
import { foldersUp } from "./paths.ts";
import { contentHash, errorMessage } from "./text.ts";

/** As many as Node has threads for files. */
const DRAFTS_AT_ONCE = 4;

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

interface Step extends GuardedWrite {
  before: Buffer | null;
  draft?: Draft;
}

export class ChangedOnDisk extends Error {
  readonly paths: string[];

  constructor(paths: string[]) {
    super(`Changed on disk: ${paths.join(", ")}`);
    this.paths = paths;
  }
}

const inTurn = pLimit(1);

/**
 * Writes every file or none, and throws `ChangedOnDisk` if one is not as expected. All new contents are on disk before
 * the first file is replaced, so a disk that fills up leaves nothing to undo.
 */
export function writeAll(writes: readonly GuardedWrite[]): Promise<void> {
  return inTurn(async () => {
    const steps = await stepsOf(writes);
    const madeFolders: string[] = [];
    const done: Step[] = [];
    try {
      await writeDrafts(steps, madeFolders);
      for (const step of steps) {
        await commit(step);
        done.push(step);
      }
      await discardDrafts(steps);
    } catch (error) {
      await discardDrafts(steps);
      const failures: string[] = [];
      for (const step of done.reverse()) await takeBack(step).catch((cause) => failures.push(errorMessage(cause)));
      for (const folder of madeFolders.reverse()) await rmdir(folder).catch(() => {});
      if (error instanceof ChangedOnDisk && failures.length === 0) throw error;
      const outcome = failures.length > 0 ? `Undoing failed too: ${failures.join("; ")}` : "No file was changed.";
      throw new Error(`${errorMessage(error)}. ${outcome}`, { cause: error });
    }
  });
}

/** Resolves once no `writeAll` is halfway. A process waits for this before it exits. */
export function writesSettled(): Promise<void> {
  return inTurn(() => {});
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

/**
 * New files go first, as only their names need room. Deletions go last, so that a process killed midway leaves a moved
 * file twice rather than not at all.
 */
async function stepsOf(writes: readonly GuardedWrite[]): Promise<Step[]> {
  const steps: Step[] = [];
  const changed: string[] = [];
  for (const write of writes) {
    await nextTurn();
    const before = bytesIfAny(write.path);
    if (hashOf(before) !== write.expected) changed.push(write.path);
    steps.push({ ...write, before, mode: before ? statSync(write.path).mode : write.mode });
  }
  if (changed.length > 0) throw new ChangedOnDisk(changed);
  const rank = ({ before, bytes }: Step): number => (!bytes ? 2 : before ? 1 : 0);
  return steps.sort((a, b) => rank(a) - rank(b));
}

async function writeDrafts(steps: Step[], madeFolders: string[]): Promise<void> {
  for (const folder of new Set(steps.flatMap(({ path, before, bytes }) => (bytes && !before ? dirname(path) : [])))) {
    const missing = [...foldersUp(folder)].filter((above) => !statSync(above, { throwIfNoEntry: false }));
    madeFolders.push(...missing.reverse());
    await mkdir(folder, { recursive: true });
  }
  const failures: unknown[] = [];
  await pLimit(DRAFTS_AT_ONCE).map(steps, async (step) => {
    try {
      if (step.bytes && failures.length === 0) step.draft = await writeDraft(step.path, step.bytes, step);
    } catch (error) {
      failures.push(error);
    }
  });
  if (failures.length > 0) throw failures[0];
}

async function discardDrafts(steps: Step[]): Promise<void> {
  await pLimit(DRAFTS_AT_ONCE).map(steps, ({ draft }) => draft?.discard());
}

/** The last look and the rename share a turn, so that nothing else in this process comes between them. */
async function commit({ path, expected, draft }: Pick<Step, "path" | "expected" | "draft">): Promise<void> {
  await nextTurn();
  await retryWhileBusy(() => {
    if (hashOf(bytesIfAny(path)) !== expected) throw new ChangedOnDisk([path]);
    if (draft) renameSync(draft.path, path);
    else rmSync(path, { force: true });
  });
}

async function takeBack({ path, bytes, before, mode }: Step): Promise<void> {
  const draft = before ? await writeDraft(path, before, { mode }) : undefined;
  await commit({ path, expected: hashOf(bytes), draft }).finally(draft?.discard);
}

function hashOf(bytes: Uint8Array | null): string | null {
  return bytes && contentHash(bytes);
}
