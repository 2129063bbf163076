import { join } from "node:path";
import { logPhase } from "../log/log.ts";
import { AnalysisQueue } from "./analysis-queue.ts";
import type { IndexSettings } from "./api.ts";
import { waitForMemory } from "./memory-pressure.ts";
import { type Outcome, ParserPool, type Task, type ThreadMemory } from "./parse/pool.ts";

/** Runs a task, or a safer form of it. */
export type Supervisor = (task: Task, run: (task: Task) => Promise<Outcome>) => Promise<Outcome>;

export interface BuilderOptions {
  root: string;
  settings(): IndexSettings;
  supervise: Supervisor;
  /** Brings one file up to date, by way of `run`. It must not reject. */
  update(path: string): Promise<void>;
  /** Nothing is left to do. */
  onIdle(after: "build" | "edit"): void;
}

/** This many files or fewer are an edit, which jumps the queue. More are a build, which is heavy. */
const EDIT_SIZE = 32;
/** A smaller build is over before it could disturb anyone. */
const LONG_BUILD_SIZE = 500;
/** Each thread has its next files at hand while the main thread is busy. */
const JOBS_PER_THREAD = 12;

/** Decides when files are analysed, and how urgently. */
export class Builder {
  readonly #options: BuilderOptions;
  readonly #pool: ParserPool;
  readonly #queue = new AnalysisQueue(
    (path) => this.#options.update(path),
    () => this.#onEmpty(),
  );
  readonly #closing = new AbortController();
  /** Aborts when a request needs the files that the `on-demand` policy has held back. */
  #demand = new AbortController();
  #waitingRequests = 0;
  #build: { started: number; files: number } | undefined;

  constructor(options: BuilderOptions) {
    this.#options = options;
    this.#pool = new ParserPool(() => ({
      threads: options.settings().analysisConcurrency,
      timeoutMs: options.settings().parseTimeoutMs,
      background: this.#waitingRequests === 0 && (this.#build?.files ?? 0) > LONG_BUILD_SIZE,
    }));
  }

  /** Whether much more than an edit is still to be done. */
  get isBuilding(): boolean {
    return this.#queue.size > EDIT_SIZE;
  }

  get pendingCount(): number {
    return this.#queue.size;
  }

  get threadMemory(): ThreadMemory[] {
    return this.#pool.memory;
  }

  pendingPaths(): string[] {
    return this.#queue.paths();
  }

  /** Starts the threads for work that is about to come. */
  warmUp(): void {
    if (this.#options.settings().analysisPolicy === "auto") this.#pool.warmUp();
  }

  enqueue(paths: string[]): void {
    if (paths.length === 0) return;
    const isBuild = paths.length > EDIT_SIZE;
    if (isBuild) this.#build ??= { started: performance.now(), files: paths.length };
    this.#queue.concurrency = this.#options.settings().analysisConcurrency * JOBS_PER_THREAD;
    const gate = this.#gate(isBuild);
    for (const path of paths) this.#queue.add(path, gate);
  }

  /** Resolves when those of `paths` that are queued now are done. A few of them go ahead of all others. */
  finish(paths: string[]): Promise<void> {
    if (paths.length <= EDIT_SIZE) return this.urgently(() => this.#queue.hurry(paths));
    this.#demand.abort();
    return this.urgently(() => this.#queue.finished(paths));
  }

  /** Reads and analyses one file on a thread, unless its content has `knownHash`. */
  run(path: string, knownHash: string | undefined): Promise<Outcome> {
    const { root, settings, supervise } = this.#options;
    const task = { file: join(root, path), path, maxBytes: settings().maxFileBytes, knownHash };
    return supervise(task, (supervised) => this.#pool.run(supervised));
  }

  /** While someone waits for `work`, nothing runs at a low priority. */
  async urgently<T>(work: () => Promise<T>): Promise<T> {
    this.#waitingRequests++;
    try {
      return await work();
    } finally {
      this.#waitingRequests--;
    }
  }

  close(): void {
    this.#closing.abort();
  }

  async #gate(isBuild: boolean): Promise<void> {
    const { analysisPolicy, memoryWaitMs } = this.#options.settings();
    if (analysisPolicy === "on-demand" && isBuild) {
      if (this.#demand.signal.aborted) this.#demand = new AbortController();
      await new Promise((resolve) => this.#demand.signal.addEventListener("abort", resolve));
    }
    if (isBuild) await waitForMemory(memoryWaitMs, this.#closing.signal).catch(() => {});
  }

  #onEmpty(): void {
    const build = this.#build;
    this.#build = undefined;
    if (build)
      logPhase("index:build", performance.now() - build.started, { project: this.#options.root, files: build.files });
    this.#options.onIdle(build ? "build" : "edit");
  }
}
