import pLimit from "p-limit";
import { logPhase, timed } from "../log/log.ts";
import { refusal } from "../protocol/refusal.ts";
import { untilAborted } from "../protocol/rpc.ts";
import type { IndexSettings, Progress } from "./api.ts";
import { Builder, type Supervisor } from "./builder.ts";
import { Catalog } from "./catalog.ts";
import { type FileChange, FileTree, TooManyFiles } from "./discover/file-tree.ts";
import { Journal } from "./discover/journal.ts";
import { Rules } from "./discover/rules.ts";
import { IndexedFile } from "./indexed-file.ts";
import { Store } from "./store/store.ts";

export interface LiveIndexHost {
  notify(message: string): void;
  /** The index or its progress has changed. */
  changed(): void;
  supervise: Supervisor;
  /** It will probably end after one answer. */
  isBrief: boolean;
}

type Scan = { kind: "none" | "done" } | { kind: "refused"; reason: string; rules: Rules };

/** Events come in bursts, and a request does not wait for this: it takes them in itself. */
const EVENT_DELAY_MS = 100;
const RETRY_AFTER_MS = 1000;

/** One root's index, kept in step with the disk: it scans, has what changed analysed, and saves. */
export class LiveIndex {
  readonly root: string;
  readonly catalog: Catalog;
  readonly store: Store;
  readonly builder: Builder;
  tree: FileTree;
  journal: Journal;
  rules: Rules;
  settings: IndexSettings;
  readonly #host: LiveIndexHost;
  readonly #oneAtATime = pLimit(1);
  #scan: Scan = { kind: "none" };
  #eventTimer: NodeJS.Timeout | undefined;
  /** When the first event came that is not yet taken in, and the first whose files are not yet analysed. */
  #firstEventAt: number | undefined;
  #behindSince: number | undefined;

  constructor(root: string, settings: IndexSettings, host: LiveIndexHost) {
    this.root = root;
    this.settings = settings;
    this.#host = host;
    this.rules = new Rules(root, settings);
    this.catalog = new Catalog(root);
    this.store = new Store(root, this.catalog, host.notify);
    this.tree = new FileTree(root, () => this.#onEvent(), host.isBrief);
    this.journal = new Journal(root);
    this.builder = new Builder({
      root,
      settings: () => this.settings,
      supervise: host.supervise,
      update: (path) => this.#update(path),
      onIdle: (after) => {
        this.catalog.imports.resolve();
        this.store.saveLater(after);
        if (this.#behindSince) logPhase("index_lag", performance.now() - this.#behindSince);
        this.#behindSince = undefined;
      },
    });
  }

  configure(settings: IndexSettings): void {
    this.settings = settings;
    if (Rules.signatureOf(settings) !== this.rules.signature) this.rules = new Rules(this.root, settings);
  }

  get progress(): Progress {
    const [total, pending] = [this.tree.files.size, this.builder.pendingCount];
    if (this.#scan.kind === "refused") return { state: "refused", reason: this.#scan.reason, done: 0, total: 0 };
    if (this.#scan.kind === "none") return { state: "scanning", done: 0, total };
    return { state: pending > 0 ? "building" : "ready", done: Math.max(0, total - pending), total };
  }

  /** Whether much more than an edit is still to be taken in. */
  get isBuilding(): boolean {
    return this.#scan.kind === "none" || this.builder.isBuilding;
  }

  /** Why a file or folder is left out, by a rule or for its content. */
  reasonAgainst(path: string): string | undefined {
    return this.tree.reasonAgainst(path) ?? this.catalog.rejected.get(path);
  }

  /** Takes in every write that has finished, and queues what needs analysis. False if the root is not scanned. */
  sync(exact = true): Promise<boolean> {
    return this.#oneAtATime(async () => {
      if (this.#scan.kind === "refused" && this.#scan.rules === this.rules) return false;
      if (this.rules.againstRoot) return this.#refuse(this.rules.againstRoot);
      try {
        if (this.#scan.kind === "done") this.#takeIn(await this.tree.sync(this.rules, exact));
        else await timed("index:open", { project: this.root }, () => this.#open());
        return true;
      } catch (error) {
        if (!(error instanceof TooManyFiles)) throw error;
        return this.#refuse(`it has more than ${this.settings.maxFiles} files or folders (index.maxFiles)`);
      }
    });
  }

  /** Waits until the files in `scope` are as on disk. Throws a refusal if the root is refused or that takes too long. */
  async ready(signal: AbortSignal, scope: (path: string) => boolean): Promise<void> {
    const work = async (): Promise<void> => {
      if (await this.sync()) return this.builder.finish(this.builder.pendingPaths().filter(scope));
      const message = `${this.root} is not indexed: ${this.progress.reason}. Single files can still be read.`;
      throw refusal("limit_exceeded", message);
    };
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise<never>((_, reject) => {
      const giveUp = (): void => {
        const { done, total } = this.progress;
        const message = `The index is being built (${done} of ${total} files). Try again shortly.`;
        if (this.isBuilding) reject(refusal("index_not_ready", message, RETRY_AFTER_MS));
      };
      timer = setTimeout(giveUp, this.settings.readyWaitMs);
    });
    try {
      await untilAborted(Promise.race([this.builder.urgently(work), tooLong]), signal);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Takes in recent edits, but does not wait for a build. */
  async catchUp(): Promise<void> {
    if ((await this.sync()) && !this.isBuilding) await this.builder.finish(this.builder.pendingPaths());
  }

  /** One file as it is now, or why it is not analysed. It need not be in the index, and is not added to it. */
  async analyseNow(path: string): Promise<IndexedFile | string> {
    return (await this.builder.urgently(() => this.#analyse(path))).content;
  }

  /** Forgets what is known of the files in `scope`, and queues them again. */
  async invalidate(scope: (path: string) => boolean): Promise<number> {
    if (this.#scan.kind === "refused") this.#scan = { kind: "none" };
    this.tree.touch("");
    await this.sync();
    const paths = [...this.tree.files.keys()].filter(scope);
    for (const path of paths) this.catalog.delete(path);
    this.builder.enqueue(paths);
    return paths.length;
  }

  /** Has files analysed again whose content turned out to differ from what is indexed. */
  async reanalyse(paths: string[]): Promise<void> {
    for (const path of paths) this.tree.touch(path);
    await this.sync();
    this.builder.enqueue(paths.filter((path) => this.tree.files.has(path)));
    await this.builder.finish(paths);
  }

  async close(): Promise<void> {
    this.builder.close();
    await this.store.save();
  }

  async #open(): Promise<void> {
    const isNew = !this.store.exists;
    if (isNew) this.builder.warmUp();
    const loaded = this.store.load(this.rules.signature);
    await this.tree.sync(this.rules, true).finally(() => loaded);
    for (const path of this.catalog.paths()) if (!this.tree.files.has(path)) this.catalog.delete(path);
    const outdated: string[] = [];
    for (const [path, file] of this.tree.files) {
      if (this.catalog.stampOf(path) !== file.stamp || file.isRecent) outdated.push(path);
      else file.hash ??= this.catalog.files.get(path)?.analysis.hash;
    }
    this.#scan = { kind: "done" };
    this.builder.enqueue(outdated);
    if (isNew && outdated.length > 0) this.store.warmUp();
    this.#host.changed();
  }

  #refuse(reason: string): false {
    this.#scan = { kind: "refused", reason, rules: this.rules };
    this.tree.close();
    this.tree = new FileTree(this.root, () => this.#onEvent(), this.#host.isBrief);
    this.journal = new Journal(this.root);
    for (const path of this.catalog.paths()) this.catalog.delete(path);
    this.#host.changed();
    return false;
  }

  #onEvent(): void {
    this.#firstEventAt ??= performance.now();
    this.#eventTimer ??= setTimeout(() => {
      this.#eventTimer = undefined;
      void this.sync(false);
    }, EVENT_DELAY_MS);
  }

  #takeIn(changes: FileChange[]): void {
    this.store.signature = this.rules.signature;
    if (changes.some(({ after }) => after)) this.#behindSince ??= this.#firstEventAt ?? performance.now();
    this.#firstEventAt = undefined;
    if (changes.length === 0) return;
    this.journal.record(changes);
    for (const { path, after } of changes) if (!after) this.catalog.delete(path);
    this.builder.enqueue(changes.flatMap(({ path, after }) => (after ? [path] : [])));
    this.store.saveLater("edit");
    this.#host.changed();
  }

  async #update(path: string): Promise<void> {
    if (!this.tree.files.has(path)) return;
    const { stamp, content } = await this.#analyse(path);
    const onDisk = this.tree.files.get(path);
    if (!onDisk) return;
    this.catalog.set(path, stamp, content);
    if (stamp === onDisk.stamp && typeof content !== "string") onDisk.hash ??= content.analysis.hash;
    this.#host.changed();
  }

  async #analyse(path: string): Promise<{ stamp: string; content: IndexedFile | string }> {
    const known = this.catalog.files.get(path);
    const outcome = await this.builder.run(path, known?.analysis.hash);
    const { stamp } = outcome;
    if (outcome.kind === "analysed") return { stamp, content: new IndexedFile(path, outcome.analysis) };
    return { stamp, content: outcome.kind === "skipped" ? outcome.reason : (known as IndexedFile) };
  }
}
