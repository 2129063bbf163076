import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { DiskChange } from "../../source/api.ts";
import { type Change, type Content, hashOf, readContent } from "./change.ts";
import type { DiskMark } from "./disk.ts";
import type { PastContents } from "./past-contents.ts";

/** More changed files than this are counted and not checked. */
export const MAX_CHANGED_FILES = 200;

/** A session, and the sessions that started it. A child agent's work is its parent's too. */
export interface Author {
  id: string;
  parents: readonly string[];
}

interface Call {
  author: Author;
  startedAt: number;
  endedAt?: number;
  /** The files that the call names, as they were. Once it has ended, the files that it changed, without content. */
  files: Map<string, Content | null | undefined>;
  mark: DiskMark | undefined;
  /** It may change files that it does not name. */
  anyFile: boolean;
}

export interface Changes {
  changes: Change[];
  /** Files that changed but cannot be read, or all of them if they are too many. */
  unread: string[];
  /** A call may have changed more files than are known, because the disk was not being watched. */
  isPartial: boolean;
}

export interface LedgerOptions {
  past: PastContents;
  mayRunGit(): boolean;
  /** When the user last saved the file in the editor, on the clock of `performance.now`. */
  savedAt(path: string): number | undefined;
}

/** Works out which files each tool call changed, and from what, without crediting it with anybody else's work. */
export class Ledger {
  readonly #options: LedgerOptions;
  readonly #calls = new LRUCache<string, Call>({ max: 1000 });

  constructor(options: LedgerOptions) {
    this.#options = options;
  }

  /** Returns the named files as they are now. */
  begin(author: Author, id: string, paths: string[], mark: DiskMark | undefined, anyFile: boolean): Call["files"] {
    const files = new Map(paths.slice(0, MAX_CHANGED_FILES + 1).map((path) => [path, readContent(path)]));
    this.#calls.set(callKey(author, id), { author, startedAt: performance.now(), files, mark, anyFile });
    return files;
  }

  /** What `calls` changed. A call that this hub did not see begin counts by its paths, with an unknown past. */
  async changesOf(
    author: Author,
    calls: { id: string; paths: string[] }[],
    wanted: (path: string) => boolean,
    signal: AbortSignal,
  ): Promise<Changes> {
    const named = new Map<string, Content | null | undefined>();
    const found = new Map<string, DiskChange>();
    let isPartial = false;
    for (const { id, paths } of calls) {
      const call = this.#calls.get(callKey(author, id));
      for (const [path, before] of call?.files ?? paths.map((path) => [path, undefined] as const)) {
        if (!named.has(path)) named.set(path, before);
      }
      const onDisk = await call?.mark?.changesSince(signal);
      if (call?.anyFile && !onDisk && (call.files.size > 0 || call.mark)) isPartial = true;
      for (const change of call && onDisk ? this.#ownPart(call, onDisk) : []) {
        if (!found.has(change.path)) found.set(change.path, change);
      }
    }
    const paths = [...new Set([...named.keys(), ...found.keys()])].filter(wanted);
    if (paths.length > MAX_CHANGED_FILES) return { changes: [], unread: paths, isPartial };

    const few = pLimit(4);
    const befores = await Promise.all(
      paths.map((path) => (named.has(path) ? named.get(path) : few(() => this.#pastOf(found.get(path))))),
    );
    const result: Changes = { changes: [], unread: [], isPartial };
    for (const [index, path] of paths.entries()) {
      const [before, after] = [befores[index], readContent(path)];
      this.#options.past.remember(after);
      if (after === undefined) result.unread.push(...(before === undefined && !found.has(path) ? [] : [path]));
      else if (hashOf(before) !== hashOf(after)) result.changes.push({ path, before, after });
    }
    return result;
  }

  /** Ends the calls, remembering only which files they changed. */
  end(author: Author, ids: string[], changed: string[]): void {
    const files = new Map(changed.map((path) => [path, undefined]));
    for (const id of ids) {
      const call = this.#calls.get(callKey(author, id));
      if (call) Object.assign(call, { endedAt: performance.now(), files, mark: undefined });
    }
  }

  /** Forgets the calls that a session left open. */
  abandon(author: Author): void {
    const open = [...this.#calls].filter(([, call]) => call.author.id === author.id && call.endedAt === undefined);
    for (const [key] of open) this.#calls.delete(key);
  }

  /** Of what changed on disk during a call, the part that is not the user's doing or another session's. */
  #ownPart(call: Call, changes: DiskChange[]): DiskChange[] {
    const rivals = [...this.#calls.values()].filter(
      ({ author, endedAt = Infinity }) => endedAt > call.startedAt && !isRelated(author, call.author),
    );
    // While another session's command is running too, nobody can tell whose a change is.
    const isContested = rivals.some(({ mark }) => mark !== undefined);
    return changes
      .filter(({ path }) => !rivals.some(({ files }) => files.has(path)))
      .filter(({ path }) => (this.#options.savedAt(path) ?? 0) < call.startedAt)
      .map((change) => (isContested ? { path: change.path, kind: "changed" } : change));
  }

  async #pastOf(change: DiskChange | undefined): Promise<Content | null | undefined> {
    if (change?.kind === "created") return null;
    if (!change?.previousHash) return undefined;
    return this.#options.past.find(change.path, change.previousHash, this.#options.mayRunGit());
  }
}

function callKey(author: Author, id: string): string {
  return JSON.stringify([author.id, id]);
}

function isRelated(a: Author, b: Author): boolean {
  return a.id === b.id || a.parents.includes(b.id) || b.parents.includes(a.id);
}
