import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { Emitter, type Event } from "vscode-jsonrpc/node";
import { filterPaced, forEachPaced, mapPaced } from "../../platform/pace.ts";
import { isWithin } from "../../platform/paths.ts";
import type { Trust } from "../../platform/trust.ts";
import { untilAborted } from "../../protocol/rpc.ts";
import type { SettingsStore } from "../../settings/store.ts";
import type { DiskChange } from "../../source/api.ts";
import { ShellParser } from "../shell/shell-parser.ts";
import { type Change, type Content, hashOf, MAX_CHANGED_FILES, mergeChanges, readContent } from "./change.ts";
import type { DiskMark, ProjectFiles } from "./disk.ts";
import { PastContents } from "./past-contents.ts";

/** Of a call that names more than this, such as by a glob, the other files are found on disk or not at all. */
const MAX_NAMED = { files: 2000, bytes: 64 * 1024 * 1024 };
/** For the shell parser and for the index, each of which is another process. */
const CHILD_TIMEOUT_MS = 10_000;

/** A session, and the sessions that started it. A child agent's work is its parent's too. */
export interface Author {
  id: string;
  parents: readonly string[];
  label: string;
  /** The user's request that it is working on. */
  prompt: { id: string; title: string };
}

/** A tool call. `command` is bash, and with `anyFile` it may change files that it does not name. */
export interface ToolCall {
  id: string;
  paths: string[];
  command?: string;
  anyFile?: boolean;
}

type Contents = Map<string, Content | null | undefined>;

interface Call {
  author: Author;
  startedAt: number;
  endedAt?: number;
  /** The files that the call names, as they were. Once it has ended, the files that it changed, without content. */
  files: Contents;
  /** Other files, as the session's other calls have left them while this one ran. */
  changedMeanwhile: Contents;
  anyFile: boolean;
  mark: DiskMark | undefined;
}

export interface Changes {
  changes: Change[];
  /** Files that changed but cannot be read, or are too many to read. */
  unread: string[];
  /** More files may have changed than are known, because the disk was not being watched. */
  isPartial: boolean;
}

export interface LedgerOptions {
  root: string;
  settings: SettingsStore;
  files: ProjectFiles;
  trust(): Trust;
  /** When the user last saved the file in the editor, on the clock of `performance.now`. */
  savedAt(path: string): number | undefined;
}

const NO_CHANGES: Changes = { changes: [], unread: [], isPartial: false };

/** Works out which files each tool call changed, and from what, without crediting it with anybody else's work. */
export class Ledger {
  readonly past: PastContents;
  readonly #options: LedgerOptions;
  readonly #shell = new ShellParser();
  readonly #calls = new LRUCache<string, Call>({ max: 1000 });
  readonly #unchecked = new Map<string, Changes>();
  readonly #inTurn = pLimit(1);
  readonly #changed = new Emitter<Changes & { author: Author }>();
  /** Fires once for each change, for the session whose own call made it. */
  readonly onChanges: Event<Changes & { author: Author }> = this.#changed.event;

  constructor(options: LedgerOptions) {
    this.#options = options;
    this.past = new PastContents(options.root);
  }

  /** Returns the named files as they are now. What is not known when `patience` ends is done without. */
  async begin(author: Author & { cwd: string }, call: ToolCall, patience: AbortSignal): Promise<Contents> {
    const { root, settings, files } = this.#options;
    const anyFile = call.anyFile === true && settings.current.checks.bashDetection;
    // A parser that is still starting is left to finish, so that it is there for the next command.
    const parsing =
      anyFile &&
      call.command &&
      this.#shell.filesWrittenBy(call.command, author.cwd, AbortSignal.timeout(CHILD_TIMEOUT_MS));
    const [parsed, mark] = await Promise.all([
      parsing ? untilAborted(parsing, patience).catch(() => []) : [],
      anyFile ? files.mark(patience) : undefined,
    ]);
    const contents: Contents = new Map();
    let bytes = 0;
    await forEachPaced([...call.paths, ...parsed], undefined, (path) => {
      if (contents.size >= MAX_NAMED.files || bytes >= MAX_NAMED.bytes || !isWithin(root, path)) return;
      const content = readContent(path);
      contents.set(path, content);
      bytes += content?.bytes.length ?? 0;
    });
    this.#calls.set(callKey(author, call.id), {
      author,
      startedAt: performance.now(),
      files: contents,
      changedMeanwhile: new Map(),
      anyFile,
      mark,
    });
    return new Map(contents);
  }

  /** Notes what a call changed, if that is not done yet. One that began in another hub counts by its paths. */
  end(author: Author, { id, paths }: ToolCall): Promise<void> {
    return this.#inTurn(async () => {
      const call = this.#calls.get(callKey(author, id)) ?? this.#begunElsewhere(author, paths);
      if (call.endedAt !== undefined) return;
      const others = [...this.#calls.values()].filter(
        (other) => other !== call && (other.endedAt ?? Infinity) > call.startedAt,
      );
      const found = await this.#changesOf(call, others);
      const changed = [...found.changes.map(({ path }) => path), ...found.unread];
      const files = new Map(changed.map((path) => [path, undefined]));
      this.#calls.set(callKey(author, id), {
        ...call,
        endedAt: performance.now(),
        files,
        changedMeanwhile: new Map(),
        mark: undefined,
      });

      // The session's calls that are still running must not count these changes again.
      for (const open of others.filter((other) => other.author.id === author.id && other.endedAt === undefined)) {
        for (const { path, after } of found.changes)
          (open.files.has(path) ? open.files : open.changedMeanwhile).set(path, after);
      }
      this.#unchecked.set(author.id, joined(this.#unchecked.get(author.id), found));
      const isChilds = (path: string): boolean =>
        others.some((other) => other.author.parents.includes(author.id) && other.files.has(path));
      this.#changed.fire({ ...found, author, changes: found.changes.filter(({ path }) => !isChilds(path)) });
    });
  }

  /** What the session has changed since it was last asked. A file that somebody has written since has no known past. */
  async takeUnchecked(author: Author): Promise<Changes> {
    const owed = this.#unchecked.get(author.id) ?? NO_CHANGES;
    this.#unchecked.delete(author.id);
    const changes = await mapPaced(owed.changes, (change): Change[] => {
      const after = readContent(change.path);
      if (hashOf(after) !== hashOf(change.after))
        return after === undefined ? [] : [{ ...change, before: undefined, after }];
      return hashOf(change.before) === hashOf(after) ? [] : [change];
    });
    return { ...owed, changes: changes.flat() };
  }

  /** Puts back what was taken and could not be checked yet. */
  giveBack(author: Author, taken: Changes): void {
    this.#unchecked.set(author.id, joined(taken, this.#unchecked.get(author.id)));
  }

  /** Forgets a call that wrote nothing. */
  withdraw(author: Author, id: string): void {
    this.#calls.delete(callKey(author, id));
  }

  /** Forgets the calls that a session left open. */
  abandon(author: Author): void {
    const open = [...this.#calls].filter(([, call]) => call.author.id === author.id && call.endedAt === undefined);
    for (const [key] of open) this.#calls.delete(key);
    this.#unchecked.delete(author.id);
  }

  dispose(): void {
    this.#shell.dispose();
  }

  #begunElsewhere(author: Author, paths: string[]): Call {
    const files = new Map(paths.filter((path) => isWithin(this.#options.root, path)).map((path) => [path, undefined]));
    const anyFile = paths.length === 0 && this.#options.settings.current.checks.bashDetection;
    const lostMark = { changesSince: async () => undefined };
    return { author, startedAt: performance.now(), files, changedMeanwhile: new Map(), anyFile, mark: lostMark };
  }

  async #changesOf(call: Call, others: Call[]): Promise<Changes> {
    const onDisk = await call.mark?.changesSince(AbortSignal.timeout(CHILD_TIMEOUT_MS));
    const unnamed = (await this.#ownPart(call, others, onDisk ?? [])).filter(({ path }) => !call.files.has(path));
    const isPartial = call.anyFile && !onDisk && (call.files.size > 0 || call.mark !== undefined);
    const areTooMany = unnamed.length > MAX_CHANGED_FILES;
    const result: Changes = { changes: [], unread: areTooMany ? unnamed.map(({ path }) => path) : [], isPartial };
    const few = pLimit(4);
    const pasts = await Promise.all(
      (areTooMany ? [] : unnamed).map((change) =>
        few(async () => [change.path, await this.#pastOf(change, call)] as const),
      ),
    );
    await forEachPaced([...call.files, ...pasts], undefined, ([path, before]) => {
      const after = readContent(path);
      this.past.remember(after);
      // A named folder, or a huge file that was named and perhaps not changed, reads as unknown both times.
      if (after === undefined && (before || !call.files.has(path))) result.unread.push(path);
      if (after === undefined || hashOf(before) === hashOf(after)) return;
      // Where the user has saved too, the two parts cannot be told apart.
      result.changes.push({ path, before: this.#wasSavedDuring(call, path) ? undefined : before, after });
    });
    return result;
  }

  /** Of what changed on disk during a call, the part that is not the user's doing or another session's. */
  async #ownPart(call: Call, others: Call[], changes: DiskChange[]): Promise<DiskChange[]> {
    const rivals = others.filter(({ author }) => !isRelated(author, call.author));
    // While another session's command is running too, nobody can tell whose a change is.
    const isContested = rivals.some(({ mark }) => mark !== undefined);
    const own = await filterPaced(
      changes,
      ({ path }) => !rivals.some(({ files }) => files.has(path)) && !this.#wasSavedDuring(call, path),
    );
    return own.map((change) => (isContested ? { path: change.path, kind: "changed" } : change));
  }

  #wasSavedDuring({ startedAt }: Call, path: string): boolean {
    return (this.#options.savedAt(path) ?? 0) > startedAt;
  }

  async #pastOf({ path, kind, previousHash }: DiskChange, call: Call): Promise<Content | null | undefined> {
    if (call.changedMeanwhile.has(path)) return call.changedMeanwhile.get(path);
    if (kind === "created") return null;
    return previousHash === undefined
      ? undefined
      : this.past.find(path, previousHash, this.#options.trust() === "granted");
  }
}

function joined(earlier = NO_CHANGES, later = NO_CHANGES): Changes {
  return {
    changes: mergeChanges(earlier.changes, later.changes),
    unread: [...new Set([...earlier.unread, ...later.unread])],
    isPartial: earlier.isPartial || later.isPartial,
  };
}

function callKey(author: Author, id: string): string {
  return JSON.stringify([author.id, id]);
}

function isRelated(a: Author, b: Author): boolean {
  return a.id === b.id || a.parents.includes(b.id) || b.parents.includes(a.id);
}
