// Each root has a folder under `index` in our state: its database, backups, and a note of which root it is.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { stateKey, statePath } from "../../platform/state.ts";

/** Raise this whenever the tables change, or the same content would be analysed differently. */
const FORMAT_VERSION = 3;
export const DATABASE_NAME = `index-v${FORMAT_VERSION}.db`;
export const ROOT_NOTE = "root.txt";
export const KEPT_BACKUPS = 2;
const ABANDONED_AFTER_MS = 14 * 24 * 60 * 60 * 1000;

export interface Leftover {
  path: string;
  bytes: number;
  reason: "backup" | "vanished project";
}

export function indexFolder(root: string): string {
  return statePath("index", stateKey(root));
}

/** Removes the indexes of roots that no longer exist, and of the others all but the newest `keep` backups. */
export function clean(keep: number, dryRun: boolean): Leftover[] {
  const leftovers = indexFolders().flatMap(({ path, isOrphan }): Leftover[] => {
    if (!isOrphan) return surplusBackups(path, keep);
    return [{ path, bytes: entriesOf(path).reduce((sum, { bytes }) => sum + bytes, 0), reason: "vanished project" }];
  });
  if (!dryRun) remove(leftovers);
  return leftovers;
}

/** The indexes of roots that have been gone for long, such as old worktrees. An unplugged disk may yet come back. */
export function abandonedIndexes(): { path: string }[] {
  return indexFolders(Date.now() - ABANDONED_AFTER_MS).filter(({ isOrphan }) => isOrphan);
}

/** Backups are corrupt databases and those of older formats. A newer format is in use by a newer release. */
export function surplusBackups(folder: string, keep: number): Leftover[] {
  const isBackup = (name: string): boolean =>
    /^index-v\d+\.corrupt-.*\.db$/.test(name) || Number(/^index-v(\d+)\.db$/.exec(name)?.[1]) < FORMAT_VERSION;
  return entriesOf(folder)
    .filter(({ name }) => isBackup(name))
    .sort((a, b) => b.modified - a.modified)
    .slice(keep)
    .map(({ path, bytes }) => ({ path, bytes, reason: "backup" }));
}

/** What writers left behind that died before they renamed their file. Only the holder of the lease may ask. */
export function unfinishedSaves(folder: string): { path: string }[] {
  return entriesOf(folder).filter(({ name }) => name.startsWith(DATABASE_NAME) && /\.db\.\d+$/.test(name));
}

export function remove(entries: { path: string }[]): void {
  for (const { path } of entries) rmSync(path, { recursive: true, force: true });
}

function indexFolders(savedBefore = Number.POSITIVE_INFINITY): { path: string; isOrphan: boolean }[] {
  return entriesOf(statePath("index"))
    .filter(({ path, modified }) => modified < savedBefore && existsSync(join(path, ROOT_NOTE)))
    .map(({ path }) => ({ path, isOrphan: !existsSync(readFileSync(join(path, ROOT_NOTE), "utf8")) }));
}

function entriesOf(folder: string): { name: string; path: string; bytes: number; modified: number }[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? [{ name, path, bytes: stats.size, modified: stats.mtimeMs }] : [];
  });
}
