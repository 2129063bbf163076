import pLimit from "p-limit";

interface Job {
  /** Starts it, unless that has happened. */
  start(): Promise<void>;
  done: Promise<void>;
}

/** The files that wait for analysis. Each has at most one job running and one waiting, so results arrive in order. */
export class AnalysisQueue {
  readonly #analyse: (path: string) => Promise<void>;
  readonly #onEmpty: () => void;
  readonly #limit = pLimit(1);
  readonly #waiting = new Map<string, Job>();
  /** Each path's newest job, until that is done. */
  readonly #unfinished = new Map<string, Job>();

  /** `analyse` must not reject. */
  constructor(analyse: (path: string) => Promise<void>, onEmpty: () => void) {
    this.#analyse = analyse;
    this.#onEmpty = onEmpty;
  }

  get size(): number {
    return this.#unfinished.size;
  }

  set concurrency(jobs: number) {
    this.#limit.concurrency = jobs;
  }

  paths(): string[] {
    return [...this.#unfinished.keys()];
  }

  /** Queues `path`. Its turn comes once `gate` has opened. */
  add(path: string, gate: Promise<void>): void {
    if (this.#waiting.has(path)) return;
    const earlier = this.#unfinished.get(path);
    let release = (): void => {};
    const done = new Promise<void>((resolve) => {
      release = resolve;
    }).then(async () => {
      await earlier?.done;
      this.#waiting.delete(path);
      await this.#analyse(path);
      if (this.#unfinished.get(path) === job) this.#unfinished.delete(path);
      if (this.#unfinished.size === 0) this.#onEmpty();
    });
    const job: Job = {
      done,
      start: () => {
        release();
        return done;
      },
    };
    this.#waiting.set(path, job);
    this.#unfinished.set(path, job);
    void gate.then(() => this.#limit(job.start));
  }

  /** Resolves when what is queued for `paths` now is done. Later changes do not keep it waiting. */
  async finished(paths: string[]): Promise<void> {
    await Promise.all(paths.map((path) => this.#unfinished.get(path)?.done));
  }

  /** Like `finished`, but the paths go first. */
  async hurry(paths: string[]): Promise<void> {
    await Promise.all(paths.map((path) => this.#unfinished.get(path)?.start()));
  }
}
