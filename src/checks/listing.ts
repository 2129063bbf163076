import { statSync } from "node:fs";
import { filterPaced, forEachPaced } from "../platform/pace.ts";
import { displayPath, isWithin } from "../platform/paths.ts";
import { refusal } from "../protocol/refusal.ts";
import { type Change, readContent } from "./changes/change.ts";
import type { LaneContext } from "./lanes/lane.ts";

export const MAX_LISTED_FILES = 10_000;

export interface Listing {
  /** Each file as it is, with no past, so that every finding in it is told. */
  changes: Change[];
  notes: string[];
  isListed(path: string): boolean;
}

/** The files that `targets` name. A folder stands for its indexed files. */
export async function filesToList(
  targets: string[],
  isWanted: (path: string) => boolean,
  cwd: string,
  { root, files, signal }: LaneContext,
): Promise<Listing> {
  const folders = new Set(targets.filter((path) => isFolder(path, root, cwd)));
  const named = new Set(targets.filter((path) => !folders.has(path)));
  const isInFolder = (path: string): boolean => [...folders].some((folder) => isWithin(folder, path));
  const inFolders = folders.size > 0 ? await filterPaced(await files.list(signal), isInFolder, signal) : [];
  const paths = [...new Set([...named, ...inFolders])];
  if (paths.length > MAX_LISTED_FILES) {
    throw refusal(
      "limit_exceeded",
      `That is ${paths.length} files, and the limit is ${MAX_LISTED_FILES}. Name a folder.`,
    );
  }
  const listing: Listing = { changes: [], notes: [], isListed: (path) => named.has(path) || isInFolder(path) };
  await forEachPaced(paths, signal, (path) => {
    const after = isWanted(path) ? readContent(path) : null;
    const why = after === null ? "is left out by the settings" : "is over 4 MiB, or unreadable";
    if (after) listing.changes.push({ path, before: undefined, after });
    else if (named.has(path)) listing.notes.push(`Not checked: ${displayPath(cwd, path)} ${why}.`);
  });
  return listing;
}

function isFolder(path: string, root: string, cwd: string): boolean {
  if (!isWithin(root, path)) throw refusal("outside_workspace", `${displayPath(cwd, path)} lies outside ${root}.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw refusal("not_found", `${displayPath(cwd, path)} does not exist.`);
  return stats.isDirectory();
}
