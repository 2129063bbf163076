import { readFileSync, statSync } from "node:fs";
import { contentHash, decodeText } from "../../platform/text.ts";

/** Larger files are not checked. */
export const MAX_CHECKED_BYTES = 4 * 1024 * 1024;

/** More changed files than this are counted and not checked. */
export const MAX_CHANGED_FILES = 200;

export interface Content {
  bytes: Uint8Array;
  text: string;
  hash: string;
  mode?: number;
}

/** What happened to one file. `null` is a file that does not exist, and an `undefined` past is one not known. */
export interface Change {
  path: string;
  before: Content | null | undefined;
  after: Content | null;
}

export function contentOf(bytes: Uint8Array): Content {
  return { bytes, text: decodeText(bytes), hash: contentHash(bytes) };
}

/** `null` if there is no such file; `undefined` for a folder, or a file that is too large or unreadable. */
export function readContent(path: string): Content | null | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return null;
    return stats.isFile() && stats.size <= MAX_CHECKED_BYTES
      ? { ...contentOf(readFileSync(path)), mode: stats.mode }
      : undefined;
  } catch {
    return undefined;
  }
}

export function hashOf(content: Content | null | undefined): string {
  return content === null ? "absent" : (content?.hash ?? "unknown");
}

/**
 * One change for each file, from its state before `earlier` to its state after `later`. Where somebody else wrote in
 * between, the later baseline stands, so that their work is not taken for ours.
 */
export function mergeChanges(earlier: Change[], later: Change[]): Change[] {
  const merged = new Map(earlier.map((change) => [change.path, change]));
  for (const change of later) {
    const first = merged.get(change.path);
    const isContinuous = first !== undefined && hashOf(first.after) === hashOf(change.before);
    merged.set(change.path, isContinuous ? { ...change, before: first.before } : change);
  }
  return [...merged.values()];
}
