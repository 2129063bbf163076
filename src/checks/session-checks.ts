import { setTimeout as sleep } from "node:timers/promises";
import { logEvent } from "../log/log.ts";
import { untilAborted } from "../protocol/rpc.ts";
import type { Board } from "./board.ts";
import { type Change, hashOf, mergeChanges, readContent } from "./changes/change.ts";
import { type Job, type JobOptions, startJobs } from "./job.ts";
import type { Lane } from "./lanes/lane.ts";
import type { Outcome } from "./report/outcome.ts";
import { newsOf } from "./report/report.ts";
import type { Undelivered } from "./undelivered.ts";

/** The checks of one session that it has not heard the end of. */
export class SessionChecks {
  readonly #board: Board;
  readonly #undelivered: Undelivered;
  readonly #jobs = new Map<Lane, Job>();
  /** Jobs whose result no longer matters, left to run so that their tool stays warm. */
  readonly #superseded = new Set<Job>();
  readonly #excused = new WeakSet<Lane>();
  /** The jobs whose findings the model was told to expect. */
  readonly #promised = new WeakSet<Job>();
  #inherited: Promise<Outcome[]>;

  constructor(board: Board, undelivered: Undelivered) {
    this.#board = board;
    this.#undelivered = undelivered;
    this.#inherited = undelivered.load();
  }

  /**
   * Checks `work` and returns how each lane stands after at most `waitMs`. A lane that still owes an answer starts
   * again from its older baseline, so that what it would have found is neither lost nor told once it is out of date.
   */
  async check(
    work: Map<Lane, Change[]>,
    optionsOf: (lane: Lane) => JobOptions,
    waitMs: number,
    signal: AbortSignal,
  ): Promise<Outcome[]> {
    const merged = new Map([...work].map(([lane, changes]) => [lane, this.#takeOver(lane, changes)]));
    const jobs = startJobs(merged, optionsOf);
    for (const job of jobs) this.#jobs.set(job.lane, job);
    const patience = new AbortController();
    const waited = sleep(waitMs, undefined, { signal: patience.signal }).catch(() => {});
    try {
      await this.#untilCancelled(Promise.race([Promise.all(jobs.map((job) => job.released)), waited]), signal);
    } finally {
      patience.abort();
    }
    for (const job of jobs.filter(({ outcome }) => outcome.kind === "pending")) {
      void job.done.then(() => this.#persist());
      if (job.isSweep) continue;
      this.#promised.add(job);
      logEvent("late_promised", { lane: job.lane.name });
    }
    return this.#deliver(new Set(jobs));
  }

  async late(wait: boolean, signal: AbortSignal): Promise<Outcome[]> {
    const jobs = wait ? [...this.#jobs.values()] : [];
    for (const job of jobs) job.hurry();
    await this.#untilCancelled(Promise.all(jobs.map((job) => job.done)), signal);
    return this.#deliver(new Set());
  }

  /** Ends all that is running. The changes stay owed, and are checked together with the lane's next ones. */
  cancel(): void {
    for (const job of [...this.#jobs.values(), ...this.#superseded]) if (job.outcome.kind === "pending") job.cancel();
  }

  async #untilCancelled(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
    await untilAborted(work, signal).catch((error) => {
      this.cancel();
      throw error;
    });
  }

  /** `changes`, together with those that `lane` still owes an answer for and that nobody else has overwritten. */
  #takeOver(lane: Lane, changes: Change[]): Change[] {
    if (lane.readsDisk) this.#board.retract(lane);
    const job = this.#jobs.get(lane);
    if (!job) return changes;
    if (lane.readsDisk) job.cancel();
    this.#superseded.add(job);
    this.#logLate(job, true);
    void job.done.then(() => this.#superseded.delete(job));
    const changedAgain = new Set(changes.map(({ path }) => path));
    const owed = job.changes.filter(
      ({ path, after }) => changedAgain.has(path) || hashOf(after) === hashOf(readContent(path)),
    );
    return mergeChanges(owed, changes);
  }

  async #deliver(fresh: Set<Job>): Promise<Outcome[]> {
    const inherited = this.#inherited;
    this.#inherited = Promise.resolve([]);
    const outcomes = (await inherited).filter((outcome) => !isOutdated(outcome));
    for (const job of this.#jobs.values()) {
      const { lane, outcome } = job;
      if (job.isCancelled) continue;
      if (outcome.kind === "pending") {
        // The session was told why when the job started.
        outcomes.push(fresh.has(job) ? outcome : { ...outcome, reasons: [] });
        continue;
      }
      this.#jobs.delete(lane);
      if (outcome.kind === "skipped" && lane.row === "lsp") {
        // That a language has no server needs saying only once.
        outcomes.push({ ...outcome, isRepeat: this.#excused.has(lane) });
        this.#excused.add(lane);
        this.#logLate(job, false);
      } else if (fresh.has(job)) outcomes.push(this.#board.post(lane, outcome, job.startedAt));
      else outcomes.push(...this.#lateOutcome(job));
    }
    this.#persist();
    return outcomes;
  }

  /** Only news is worth telling late. The old and fixed problems were counted by the checks that came in time. */
  #lateOutcome(job: Job): Outcome[] {
    const { lane, outcome, startedAt, isSweep } = job;
    const outdated = isOutdated(outcome);
    this.#logLate(job, outdated);
    if (outdated) return [];
    const { files, ...rest } = this.#board.post(lane, outcome, startedAt);
    const news = files
      .map((file) => ({ ...file, fixed: [], findings: file.findings.filter(({ age }) => age !== "old") }))
      .filter(({ findings }) => findings.length > 0);
    return isSweep && outcome.kind !== "failed" && news.length === 0 ? [] : [{ ...rest, files: news }];
  }

  #logLate(job: Job, outdated: boolean): void {
    const [promised, count] = [this.#promised.delete(job), newsOf(job.outcome).length];
    if (promised || count > 0) logEvent("late_findings", { lane: job.lane.name, count, outdated, promised });
  }

  /** What another hub would have to tell the session, if this one ended now. */
  #persist(): void {
    const owed = [...this.#jobs.values()].flatMap(({ outcome, isCancelled, isSweep }): Outcome[] => {
      if (outcome.kind !== "pending" && !isCancelled) return newsOf(outcome).length > 0 ? [outcome] : [];
      return isSweep ? [] : [{ ...outcome, kind: "failed", files: [], reasons: ["interrupted; call diagnostics"] }];
    });
    void this.#undelivered.save(owed);
  }
}

/** Whether a file that the findings depend on has changed since they were made. */
function isOutdated({ files }: Outcome): boolean {
  return files.some(({ path, hash }) => hash !== "unknown" && hash !== hashOf(readContent(path)));
}
