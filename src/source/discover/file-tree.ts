import { type Dirent, readdirSync, type Stats } from "node:fs";
import { join, posix, sep } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { foldersUp } from "../../platform/paths.ts";
import { fileStamp, stampOf } from "../../platform/stamp.ts";
import { errorMessage } from "../../platform/text.ts";
import { tryToRead } from "../snapshot.ts";
import { isRecent, statsOf } from "../stamp.ts";
import { Gitignores } from "./gitignores.ts";
import type { Rules } from "./rules.ts";
import { Watcher } from "./watcher.ts";

export interface DiskFile {
  readonly size: number;
  readonly stamp: string;
  /** It was seen so soon after a write that only its hash can show the next one. */
  isRecent: boolean;
  /** Of the content that it had when it was seen, once known. */
  hash?: string;
}

export interface FileChange {
  path: string;
  before: DiskFile | undefined;
  after: DiskFile | undefined;
  /** It was there all along, perhaps, but a rule had left it out. */
  isRevealed: boolean;
}

export class TooManyFiles extends Error {}

interface Folder {
  names: Set<string>;
  gitignores: Gitignores;
}

interface Visit {
  gitignores: Gitignores;
  /** The rules are as they were, so what they admitted before needs no second look. */
  hasSameRules: boolean;
  isRevealed: boolean;
}

const TIME_SLICE_MS = 10;

/** The files under a root that the rules admit, kept in step with the disk. Paths are relative to the root. */
export class FileTree {
  readonly files = new Map<string, DiskFile>();
  /** Why each file or folder was left out. Nothing below such a folder is listed. */
  readonly skipped = new Map<string, string>();
  readonly #root: string;
  readonly #onEvent: () => void;
  readonly #folders = new Map<string, Folder>();
  /** Files that the watcher does not see, and the paths whose fate depends on each. */
  readonly #outsideFiles = new Map<string, { stamp: string; paths: Set<string> }>();
  #state: { rules: Rules; watcher: Watcher; identity: string; watches: boolean } | undefined;
  #gitignoresAbove: Gitignores | undefined;
  #mayWatch: boolean;
  #changes: FileChange[] = [];

  /** Watches pay off only in later scans, so with `isBrief` the first sets none. */
  constructor(root: string, onEvent: () => void, isBrief: boolean) {
    this.#mayWatch = !isBrief;
    this.#root = root;
    this.#onEvent = onEvent;
  }

  /** Has the next `sync` look at `path`, whether or not an event names it. */
  touch(path: string): void {
    this.#state?.watcher.touch(path);
  }

  /** Why `path` is left out, by a rule on it or on a folder above it. */
  reasonAgainst(path: string): string | undefined {
    for (let at = path; at !== ""; at = parentOf(at)) {
      const reason = this.skipped.get(at);
      if (reason) return at === path ? reason : `in ${at}: ${reason}`;
    }
    return undefined;
  }

  /** Takes in what changed; with `exact`, every write that has finished. Calls must not overlap. */
  async sync(rules: Rules, exact: boolean): Promise<FileChange[]> {
    const identity = this.#rootIdentity();
    const watches = rules.settings.watchFiles && this.#mayWatch;
    const isNew = this.#state?.rules !== rules || this.#state.identity !== identity || this.#state.watches !== watches;
    this.#mayWatch = true;
    if (!this.#state || isNew) {
      this.close();
      this.#state = { rules, identity, watches, watcher: new Watcher(this.#root, watches, this.#onEvent) };
    }
    const touched = await this.#state.watcher.take();
    if (isNew || (exact && !this.#state.watcher.isExact)) touched.add("");
    let sliceEnd = performance.now() + TIME_SLICE_MS;
    for (const _ of this.#revisit(this.#pathsToRevisit(touched), !isNew)) {
      const { maxFiles } = rules.settings;
      if (Math.max(this.files.size, this.#folders.size - 1) > maxFiles) throw new TooManyFiles();
      if (performance.now() < sliceEnd) continue;
      await nextTurn();
      sliceEnd = performance.now() + TIME_SLICE_MS;
    }
    return this.#changes.splice(0);
  }

  close(): void {
    this.#state?.watcher.close();
  }

  get #rules(): Rules {
    return this.#state?.rules as Rules;
  }

  /** Changes when the root is replaced by another folder, or a checkout begins or ends above it. */
  #rootIdentity(): string {
    const stats = statsOf(this.#root);
    const checkouts = [...foldersUp(this.#root)].slice(1).filter((folder) => statsOf(join(folder, ".git")));
    return [stats?.ino, stats?.birthtimeMs, ...checkouts].join();
  }

  /** The outermost of the paths that may have changed. A rule file stands for its whole folder. */
  #pathsToRevisit(touched: Set<string>): string[] {
    const paths = new Set(
      [...touched].map((path) => (/(^|\/)(\.git(ignore)?|pyvenv\.cfg)$/.test(path) ? parentOf(path) : path)),
    );
    for (const [file, dependents] of this.#outsideFiles) {
      if (fileStamp(file) === dependents.stamp) continue;
      this.#outsideFiles.delete(file);
      for (const path of dependents.paths) paths.add(path);
    }
    const isCovered = (path: string): boolean =>
      path !== "" && (paths.has(parentOf(path)) || isCovered(parentOf(path)));
    return [...paths].filter((path) => !isCovered(path));
  }

  /** Yields after each entry, so that the caller can let other work in. */
  *#revisit(paths: string[], hasSameRules: boolean): Generator<void> {
    for (const path of paths) {
      const parent = this.#folders.get(parentOf(path));
      if (path === "") yield* this.#visitRoot(hasSameRules);
      else if (parent) {
        parent.names.add(posix.basename(path));
        yield* this.#visit(path, { gitignores: parent.gitignores, hasSameRules, isRevealed: false });
      }
    }
  }

  *#visitRoot(hasSameRules: boolean): Generator<void> {
    this.skipped.delete("");
    const gitignores = Gitignores.above(this.#root, hasSameRules ? this.#gitignoresAbove : undefined);
    this.#gitignoresAbove = gitignores;
    if (gitignores.checkout) {
      const { top, excludeFile } = gitignores.checkout;
      this.#dependOn(excludeFile, "");
      for (const folder of [...foldersUp(this.#root, top)].slice(1)) this.#dependOn(join(folder, ".gitignore"), "");
    }
    yield* this.#list("", { gitignores, hasSameRules, isRevealed: false });
  }

  /** A listing's `entry` says what is there, except that on Windows it takes a cloud file for a link. */
  *#visit(path: string, visit: Visit, entry?: Dirent): Generator<void> {
    const absolute = this.#absolute(path);
    const found = entry && !entry.isSymbolicLink() ? entry : statsOf(absolute);
    const isRevealed = this.skipped.delete(path) || visit.isRevealed;
    const reason = found && this.#reasonToSkip(path, absolute, found, visit);
    if (found?.isDirectory() !== this.#folders.has(path)) this.#forget(path);
    if (!found) this.#folders.get(parentOf(path))?.names.delete(posix.basename(path));
    else if (reason) this.#skip(path, reason);
    else if (found.isDirectory()) yield* this.#list(path, { ...visit, isRevealed });
    else this.#visitFile(path, absolute, isRevealed);
    yield;
  }

  #reasonToSkip(path: string, absolute: string, found: Dirent | Stats, visit: Visit): string | undefined {
    const { gitignores, hasSameRules } = visit;
    const ignored = (): string | undefined =>
      this.#rules.settings.respectGitignore ? gitignores.against(absolute, found.isDirectory()) : undefined;
    if (found.isDirectory()) {
      const isTracked = (): boolean => {
        if (gitignores.checkout) this.#dependOn(gitignores.checkout.indexFile, path);
        return gitignores.checkout?.tracksNested(absolute) ?? false;
      };
      return ignored() ?? this.#rules.againstFolder(path, absolute, isTracked);
    }
    if (!found.isFile()) return found.isSymbolicLink() ? "a symbolic link" : "not a plain file";
    return hasSameRules && this.files.has(path) ? undefined : (this.#rules.againstFileName(path) ?? ignored());
  }

  *#list(path: string, visit: Visit): Generator<void> {
    const absolute = this.#absolute(path);
    const previous = this.#folders.get(path);
    this.#state?.watcher.add(path);
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(absolute, { withFileTypes: true });
    } catch (error) {
      this.skipped.set(path, `unreadable: ${errorMessage(error)}`);
    }
    const names = new Set(entries.map(({ name }) => name));
    const gitignores = visit.gitignores.enter(absolute, (name) => names.has(name), previous?.gitignores);
    if (previous) for (const name of previous.names) if (!names.has(name)) this.#forget(childOf(path, name));
    this.#folders.set(path, { names, gitignores });
    const reason = path !== "" && this.#rules.againstListing(path, absolute, names);
    if (reason) return this.#skip(path, reason);
    if (gitignores.checkout?.top === absolute) this.#dependOn(gitignores.checkout.excludeFile, path);
    const inner = { ...visit, gitignores, hasSameRules: visit.hasSameRules && gitignores === previous?.gitignores };
    for (const entry of entries) yield* this.#visit(childOf(path, entry.name), inner, entry);
  }

  #visitFile(path: string, absolute: string, isRevealed: boolean): void {
    const now = Date.now();
    const stats = statsOf(absolute);
    const reason = stats && this.#rules.againstSize(stats.size);
    if (!stats?.isFile()) this.#forget(path);
    else if (reason) this.#skip(path, reason);
    else this.#see(path, stats, isRecent(stats, now), isRevealed);
  }

  #see(path: string, stats: Stats, recent: boolean, isRevealed: boolean): void {
    const before = this.files.get(path);
    const stamp = stampOf(stats);
    if (before?.stamp === stamp && !before.isRecent) return;
    const needsHash = recent || before?.stamp === stamp;
    const hash = needsHash ? tryToRead(this.#absolute(path), this.#rules.settings.maxFileBytes)?.hash : undefined;
    if (before?.stamp === stamp && before.hash === hash) {
      before.isRecent = recent;
      return;
    }
    const after = { size: stats.size, stamp, isRecent: recent, hash };
    this.files.set(path, after);
    this.#changes.push({ path, before, after, isRevealed });
  }

  #skip(path: string, reason: string): void {
    this.#forget(path);
    this.skipped.set(path, reason);
  }

  /** As `join` gives it, which is slow for what it does here. */
  #absolute(path: string): string {
    return path === "" ? this.#root : this.#root + sep + (sep === "/" ? path : path.replaceAll("/", sep));
  }

  #forget(path: string): void {
    const before = this.files.get(path);
    if (before) this.#changes.push({ path, before, after: undefined, isRevealed: false });
    for (const name of this.#folders.get(path)?.names ?? []) this.#forget(childOf(path, name));
    if (this.#folders.delete(path)) this.#state?.watcher.remove(path);
    this.files.delete(path);
    this.skipped.delete(path);
  }

  #dependOn(file: string, path: string): void {
    const dependents = this.#outsideFiles.get(file) ?? { stamp: fileStamp(file), paths: new Set() };
    this.#outsideFiles.set(file, dependents);
    dependents.paths.add(path);
  }
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

function childOf(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}
