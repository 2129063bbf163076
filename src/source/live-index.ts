import { join } from "node:path";
import pLimit from "p-limit";
import { logPhase, timed } from "../log/log.ts";
import { refusal } from "../protocol/refusal.ts";
import { untilAborted } from "../protocol/rpc.ts";
import { AnalysisQueue } from "./analysis-queue.ts";
import type { IndexSettings, Progress } from "./api.ts";
import { Catalog } from "./catalog.ts";
import { type FileChange, FileTree, TooManyFiles } from "./discover/file-tree.ts";
import { Journal } from "./discover/journal.ts";
import { Rules } from "./discover/rules.ts";
import { IndexedFile } from "./indexed-file.ts";
import { waitForMemory } from "./memory-pressure.ts";
import { type Outcome, ParserPool, type Task } from "./parse/pool.ts";
import { NO_STAMP } from "./stamp.ts";
import { Store } from "./store/store.ts";

export interface LiveIndexHost {
  notify(message: string): void;
  /** The index or its progress has changed. */
  changed(): void;
  /** Runs a task, or a safer form of it. */
  supervise(task: Task, run: (task: Task) => Promise<Outcome>): Promise<Outcome>;
}

/** This many files or fewer are an edit, which jumps the queue. More are a build, which is heavy. */
const EDIT_SIZE = 32;
/** Each thread has its next files at hand while the main thread is busy. */
const JOBS_PER_THREAD = 12;
const EVENT_DELAY_MS = 20;
const RETRY_AFTER_MS = 1000;

/** One root's index, kept in step with the disk: it scans, analyses what changed, and saves. */
export class LiveIndex {
  readonly root: string;
  readonly catalog: Catalog;
  readonly store: Store;
  tree: FileTree;
  journal: Journal;
  rules: Rules;
  #settings: IndexSettings;
  readonly #host: LiveIndexHost;
  readonly #pool: ParserPool;
  readonly #queue = new AnalysisQueue((path) => this.#analyse(path));
  readonly #oneAtATime = pLimit(1);
  readonly #closing = new AbortController();
  #scan: { kind: "none" | "done" } | { kind: "refused"; reason: string; rules: Rules } = { kind: "none" };
  #eventTimer: NodeJS.Timeout | undefined;
  #waitingRequests = 0;
  /** Lets queued files through that wait for a request, under the `on-demand` policy. */
  #demand = new AbortController();
  #buildStart: number | undefined;

  constructor(root: string, settings: IndexSettings, host: LiveIndexHost) {
    this.root = root;
    this.#settings = settings;
    this.#host = host;
    this.rules = new Rules(root, settings);
    this.catalog = new Catalog(root);
    this.store = new Store(root, this.catalog, host.notify);
    this.tree = new FileTree(root, () => this.#onEvent());
    this.journal = new Journal(root);
    this.#pool = new ParserPool(() => ({
      threads: this.#settings.analysisConcurrency,
      timeoutMs: this.#settings.parseTimeoutMs,
      background: this.#waitingRequests === 0 && this.#buildStart !== undefined,
    }));
  }

  get settings(): IndexSettings {
    return this.#settings;
  }

  configure(settings: IndexSettings): void {
    this.#settings = settings;
    if (Rules.signatureOf(settings) !== this.rules.signature) this.rules = new Rules(this.root, settings);
  }

  get progress(): Progress {
    const [total, pending] = [this.tree.files.size, this.#queue.size];
    if (this.#scan.kind === "refused") return { state: "refused", reason: this.#scan.reason, done: 0, total: 0 };
    if (this.#scan.kind === "none") return { state: "scanning", done: 0, total };
    return { state: pending > 0 ? "building" : "ready", done: Math.max(0, total - pending), total };
  }

  /** Whether much more than an edit is still to be taken in. */
  get isBuilding(): boolean {
    return this.#scan.kind === "none" || this.#queue.size > EDIT_SIZE;
  }

  pendingPaths(): string[] {
    return this.#queue.paths();
  }

  /** Analyses those of `paths` that wait for it, ahead of all others. */
  hurry(paths: string[]): Promise<void> {
    return this.#asRequest(() => this.#queue.hurry(paths));
  }

  /** Takes in every write that has finished, and queues what needs analysis. False if the root is not scanned. */
  sync(exact = true): Promise<boolean> {
    return this.#oneAtATime(async () => {
      if (this.#scan.kind === "refused" && this.#scan.rules === this.rules) return false;
      const reason = this.rules.againstRoot();
      if (reason) return this.#refuse(reason);
      try {
        if (this.#scan.kind === "done") this.#takeIn(await this.tree.sync(this.rules, exact));
        else await timed("index:open", { project: this.root }, () => this.#open());
        return true;
      } catch (error) {
        if (!(error instanceof TooManyFiles)) throw error;
        return this.#refuse(`it has more than ${this.#settings.maxFiles} files (index.maxFiles)`);
      }
    });
  }

  /** Waits until the files in `scope` are as on disk. Throws a refusal if the root is refused or that takes too long. */
  async ready(signal: AbortSignal, scope: (path: string) => boolean = () => true): Promise<void> {
    const work = async (): Promise<void> => {
      if (!(await this.sync())) {
        const { reason } = this.progress;
        throw refusal("limit_exceeded", `${this.root} is not indexed: ${reason}. Single files can still be read.`);
      }
      const paths = this.#queue.paths().filter(scope);
      if (paths.length <= EDIT_SIZE) return this.#queue.hurry(paths);
      this.#demand.abort();
      await this.#queue.finished(paths);
    };
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise<never>((_, reject) => {
      const giveUp = (): void => {
        const { done, total } = this.progress;
        const message = `The index is being built (${done} of ${total} files). Try again shortly.`;
        if (this.isBuilding) reject(refusal("index_not_ready", message, RETRY_AFTER_MS));
      };
      timer = setTimeout(giveUp, this.#settings.readyWaitMs);
    });
    await this.#asRequest(() => untilAborted(Promise.race([work(), tooLong]), signal)).finally(() =>
      clearTimeout(timer),
    );
  }

  /** Takes in recent edits, but does not wait for a build. */
  async catchUp(): Promise<void> {
    if ((await this.sync()) && !this.isBuilding) await this.hurry(this.#queue.paths());
  }

  /** One file as it is now, at once. It need not be in the index, and is not added to it. */
  async analyseNow(path: string): Promise<IndexedFile | string> {
    const known = this.catalog.files.get(path);
    const outcome = await this.#asRequest(() => this.#run(path));
    if (outcome.kind === "skipped") return outcome.reason;
    return outcome.kind === "analysed" ? new IndexedFile(path, outcome.analysis) : (known as IndexedFile);
  }

  /** Forgets what is known of the files in `scope`, and queues them again. */
  async invalidate(scope: (path: string) => boolean): Promise<number> {
    if (this.#scan.kind === "refused") this.#scan = { kind: "none" };
    this.tree.touch("");
    await this.sync();
    const paths = [...this.tree.files.keys()].filter(scope);
    for (const path of paths) this.catalog.delete(path);
    this.#enqueue(paths);
    return paths.length;
  }

  /** Has files analysed again whose content turned out to differ from what is indexed. */
  async reanalyse(paths: string[]): Promise<void> {
    for (const path of paths) this.tree.touch(path);
    await this.sync();
    this.#enqueue(paths.filter((path) => this.tree.files.has(path)));
    await this.#queue.hurry(paths);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.tree.close();
    await this.store.save();
  }

  async #open(): Promise<void> {
    await this.tree.sync(this.rules, true);
    await this.store.load(this.rules.signature);
    for (const path of this.catalog.paths()) if (!this.tree.files.has(path)) this.catalog.delete(path);
    const outdated: string[] = [];
    for (const [path, file] of this.tree.files) {
      if (this.catalog.stampOf(path) === file.stamp && !file.isRecent)
        file.hash ??= this.catalog.files.get(path)?.analysis.hash;
      else outdated.push(path);
    }
    this.#scan = { kind: "done" };
    this.#enqueue(outdated);
    this.#host.changed();
  }

  #refuse(reason: string): false {
    this.#scan = { kind: "refused", reason, rules: this.rules };
    this.tree.close();
    this.tree = new FileTree(this.root, () => this.#onEvent());
    this.journal = new Journal(this.root);
    for (const path of this.catalog.paths()) this.catalog.delete(path);
    this.#host.changed();
    return false;
  }

  #onEvent(): void {
    this.#eventTimer ??= setTimeout(() => {
      this.#eventTimer = undefined;
      void this.sync(false);
    }, EVENT_DELAY_MS);
  }

  #takeIn(changes: FileChange[]): void {
    this.store.signature = this.rules.signature;
    if (changes.length === 0) return;
    this.journal.record(changes);
    for (const { path, after } of changes) if (!after) this.catalog.delete(path);
    this.#enqueue(changes.flatMap(({ path, after }) => (after ? [path] : [])));
    this.store.saveLater("afterEdit");
    this.#host.changed();
  }

  #enqueue(paths: string[]): void {
    if (paths.length === 0) return;
    const isBuild = paths.length > EDIT_SIZE;
    if (isBuild) this.#buildStart ??= performance.now();
    this.#queue.concurrency = this.#settings.analysisConcurrency * JOBS_PER_THREAD;
    const gate = this.#gate(isBuild);
    for (const path of paths) this.#queue.add(path, gate);
  }

  async #gate(isBuild: boolean): Promise<void> {
    if (this.#settings.analysisPolicy === "on-demand") {
      if (this.#demand.signal.aborted) this.#demand = new AbortController();
      await new Promise((resolve) => this.#demand.signal.addEventListener("abort", resolve));
    }
    if (isBuild) await waitForMemory(this.#settings.memoryWaitMs, this.#closing.signal).catch(() => {});
  }

  async #analyse(path: string): Promise<void> {
    const known = this.catalog.files.get(path);
    const outcome = this.tree.files.has(path) ? await this.#run(path) : undefined;
    const onDisk = this.tree.files.get(path);
    if (outcome && onDisk) {
      const file = outcome.kind === "analysed" ? new IndexedFile(path, outcome.analysis) : (known as IndexedFile);
      this.catalog.set(path, outcome.stamp, outcome.kind === "skipped" ? outcome.reason : file);
      if (outcome.kind !== "skipped" && outcome.stamp !== NO_STAMP && outcome.stamp === onDisk.stamp)
        onDisk.hash ??= file.analysis.hash;
    }
    if (this.#queue.size === 1) this.#onIdle();
    this.#host.changed();
  }

  #onIdle(): void {
    this.store.saveLater(this.#buildStart === undefined ? "afterEdit" : "afterBuild");
    if (this.#buildStart === undefined) return;
    logPhase("index:build", performance.now() - this.#buildStart, { project: this.root, files: this.tree.files.size });
    this.#buildStart = undefined;
  }

  #run(path: string): Promise<Outcome> {
    const task = {
      file: join(this.root, path),
      path,
      maxBytes: this.#settings.maxFileBytes,
      knownHash: this.catalog.files.get(path)?.analysis.hash,
    };
    return this.#host.supervise(task, (supervised) => this.#pool.run(supervised));
  }

  async #asRequest<T>(work: () => Promise<T>): Promise<T> {
    this.#waitingRequests++;
    try {
      return await work();
    } finally {
      this.#waitingRequests--;
    }
  }
}
