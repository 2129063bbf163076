import { Worker } from "node:worker_threads";
import { distFile } from "../../install.ts";
import { logDegradation } from "../../log/log.ts";
import { ellipsize, errorMessage } from "../../platform/text.ts";
import type { Analysis } from "../indexed-file.ts";
import { NO_STAMP } from "../stamp.ts";
import { compiledRuntime } from "./runtime.ts";

export interface Task {
  file: string;
  /** Relative to the root. */
  path: string;
  maxBytes: number;
  /** Content with this hash needs no analysis. */
  knownHash?: string;
  /** How the parser failed on this file before. */
  parserFault?: string;
}

export type Outcome = { stamp: string } & (
  | { kind: "analysed"; analysis: Analysis }
  | { kind: "unchanged" }
  | { kind: "skipped"; reason: string }
);

/** A thread's memory after its latest file. The parser's is WebAssembly's, outside the heap. */
export interface ThreadMemory {
  heapBytes: number;
  parserBytes: number;
}

interface WorkerOptions {
  /** Nobody is waiting, so the work gives way to the user's other programs. */
  background: boolean;
}

export interface WorkerData extends WorkerOptions {
  runtime: WebAssembly.Module;
}

export interface PoolOptions extends WorkerOptions {
  threads: number;
  timeoutMs: number;
}

interface Job {
  task: Task;
  resolve(outcome: Outcome): void;
}

interface Thread extends WorkerOptions {
  worker: Worker;
  /** The first is being worked on. */
  jobs: Job[];
  memory?: ThreadMemory;
  /** It has answered before. */
  isOnline?: boolean;
  /** Ends the thread when it has stalled, or has been idle for long enough. */
  timer?: NodeJS.Timeout;
}

/** Another thread costs its start and its memory, so one is added only when each has this many jobs. */
const JOBS_BEFORE_ANOTHER_THREAD = 4;
/** One thread stays warm between edits. One that was started beside a scan waits for its end. */
const IDLE_MS = { last: 120_000, others: 500, unused: 5000 };
/** Nearly all that a thread allocates dies with its file, so a small nursery costs no time. */
const YOUNG_HEAP_MB = 12;
/** Starting a thread and loading a grammar are not the file's fault. */
const START_ALLOWANCE_MS = 5000;

/** The threads that analyse files. One that aborts or stalls is replaced, and only its file suffers. */
export class ParserPool {
  readonly #options: () => PoolOptions;
  readonly #threads = new Set<Thread>();

  constructor(options: () => PoolOptions) {
    this.#options = options;
  }

  get memory(): ThreadMemory[] {
    return [...this.#threads].flatMap(({ memory }) => memory ?? []);
  }

  run(task: Task): Promise<Outcome> {
    return new Promise((resolve) => this.#assign({ task, resolve }));
  }

  /** Starts all the threads, which takes long enough to be worth doing beside a scan. */
  warmUp(): void {
    while (this.#threads.size < this.#options().threads) this.#watch(this.#start({ background: false }));
  }

  #assign(job: Job): void {
    const { threads, background } = this.#options();
    const suitable = [...this.#threads].filter((thread) => background || !thread.background);
    const [idlest] = suitable.sort((a, b) => a.jobs.length - b.jobs.length);
    const isEnough = idlest && (idlest.jobs.length < JOBS_BEFORE_ANOTHER_THREAD || suitable.length >= threads);
    const thread = isEnough ? idlest : this.#start({ background });
    thread.worker.postMessage(job.task);
    if (thread.jobs.push(job) === 1) this.#watch(thread);
  }

  #start(options: WorkerOptions): Thread {
    const worker = new Worker(distFile("source-worker.cjs"), {
      workerData: { ...options, runtime: compiledRuntime() } satisfies WorkerData,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    const thread: Thread = { ...options, worker, jobs: [] };
    worker.on("message", ({ outcome, memory }: { outcome: Outcome; memory: ThreadMemory }) => {
      thread.isOnline = true;
      thread.memory = memory;
      thread.jobs.shift()?.resolve(outcome);
      this.#watch(thread);
    });
    worker.on("error", (error) => this.#end(thread, `the parser aborted: ${ellipsize(errorMessage(error), 100)}`));
    worker.on("exit", () => this.#end(thread, "the parser exited"));
    this.#threads.add(thread);
    return thread;
  }

  #watch(thread: Thread): void {
    clearTimeout(thread.timer);
    const { timeoutMs } = this.#options();
    const isKept = [...this.#threads].find(({ background }) => !background) === thread;
    const idleMs = isKept ? IDLE_MS.last : thread.isOnline ? IDLE_MS.others : IDLE_MS.unused;
    const delayMs = thread.jobs.length > 0 ? timeoutMs + (thread.isOnline ? 0 : START_ALLOWANCE_MS) : idleMs;
    thread.timer = setTimeout(() => this.#end(thread, `the parser stalled for ${timeoutMs} ms`), delayMs).unref();
  }

  #end(thread: Thread, parserFault: string): void {
    if (!this.#threads.delete(thread)) return;
    clearTimeout(thread.timer);
    void thread.worker.terminate();
    const [failed, ...waiting] = thread.jobs.splice(0);
    if (!failed) return;
    logDegradation(parserFault.includes("stalled") ? "parser_timeout" : "parser_fault", { file: failed.task.file });
    if (failed.task.parserFault) failed.resolve({ kind: "skipped", stamp: NO_STAMP, reason: parserFault });
    else this.#assign({ ...failed, task: { ...failed.task, parserFault } });
    for (const job of waiting) this.#assign(job);
  }
}
