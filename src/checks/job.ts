import { setTimeout as sleep } from "node:timers/promises";
import { logDegradation, logError, logPhase } from "../log/log.ts";
import { filterPaced, mapPaced } from "../platform/pace.ts";
import { errorMessage } from "../platform/text.ts";
import { CHECK_ROWS } from "../protocol/check-methods.ts";
import { untilAborted } from "../protocol/rpc.ts";
import type { Change } from "./changes/change.ts";
import { type Lane, type LaneContext, Skipped } from "./lanes/lane.ts";
import { fileOutcome, type Outcome } from "./report/outcome.ts";

/** A sweep in the background starts once the agent has paused this long, so that it slows no run of edits. */
const SWEEP_DELAY_MS = 1000;

export interface JobOptions extends LaneContext {
  isListing: boolean;
  /** A lane may speak of files in other projects, or of excluded ones. */
  isWanted(path: string): boolean;
  isSecret(path: string): boolean;
  /** Why the lane may not run. */
  refusal?: string;
  /** A job that may answer for this one, which then only sweeps up behind it. */
  forerunner?: Job;
}

/** One lane's run over some changes. */
export class Job {
  readonly lane: Lane;
  readonly changes: Change[];
  readonly startedAt: number = performance.now();
  /** Resolves when the outcome is final. */
  readonly done: Promise<void>;
  /** Resolves when there is no more reason to wait: the job is done, or will be delivered late. */
  readonly released: Promise<void>;
  readonly #cancellation = new AbortController();
  readonly #hurry = new AbortController();
  #outcome: Outcome;
  #isSweep = false;
  #release = (): void => {};

  constructor(lane: Lane, changes: Change[], options: JobOptions) {
    this.lane = lane;
    this.changes = changes;
    this.#outcome = this.#without("pending", ["still running; findings will follow"]);
    this.released = new Promise((resolve) => {
      this.#release = resolve;
    });
    this.done = this.#run({ ...options, signal: AbortSignal.any([options.signal, this.#cancellation.signal]) })
      .catch((error) => {
        const file = changes[0]?.path;
        if (error instanceof Skipped) logDegradation("check_skipped", { lane: lane.name, file });
        else if (!this.isCancelled) logError(`check:${lane.name}`, error, { file });
        return this.#without(error instanceof Skipped ? "skipped" : "failed", [errorMessage(error)]);
      })
      .then((outcome) => {
        this.#outcome = outcome;
        if (!this.isCancelled) this.#log(options);
        this.#release();
      });
  }

  get outcome(): Outcome {
    return this.#outcome;
  }

  /** It runs behind a language server that has answered, and the model was not told to expect it. */
  get isSweep(): boolean {
    return this.#isSweep;
  }

  get isCancelled(): boolean {
    return this.#cancellation.signal.aborted;
  }

  /** Somebody is waiting, so a sweep should start at once. */
  hurry(): void {
    this.#hurry.abort();
  }

  cancel(): void {
    this.#cancellation.abort(new Error("cancelled"));
  }

  async #run({ refusal, forerunner, isWanted, isSecret, ...context }: JobOptions): Promise<Outcome> {
    if (refusal) throw new Skipped(refusal);
    if (forerunner) {
      await untilAborted(forerunner.done, context.signal);
      const { kind, reasons } = forerunner.outcome;
      if (kind === "checked" && reasons.length === 0) {
        this.#isSweep = true;
        this.#defer([]);
        const pause = AbortSignal.any([this.#hurry.signal, context.signal]);
        await sleep(SWEEP_DELAY_MS, undefined, { signal: pause }).catch(() => context.signal.throwIfAborted());
      }
    }
    const defer = (reason: string): void => this.#defer([reason]);
    const result = await this.lane.check(this.changes, { ...context, isSweep: this.#isSweep, defer });
    const observations = await filterPaced(result.observations, ({ path }) => isWanted(path));
    const changeOf = new Map(this.changes.map((change) => [change.path, change]));
    return {
      ...this.#without("checked", result.gaps ?? []),
      files: await mapPaced(observations, (seen) => fileOutcome(seen, changeOf.get(seen.path), isSecret)),
    };
  }

  /** No edit waits for a sweep or a listing, so they have no budget. */
  #log({ isListing, settings }: JobOptions): void {
    const kind = this.#isSweep ? "sweep" : isListing ? "listing" : "check";
    const budget = kind === "check" && {
      budgetMs: settings.waitMs,
      setting: "checks.waitMs",
      awaitedBy: "an edit's result",
    };
    logPhase(`${kind}:${this.lane.name}`, performance.now() - this.startedAt, {
      ...budget,
      outcome: this.#outcome.kind,
    });
  }

  #defer(reasons: string[]): void {
    if (this.#outcome.kind === "pending") this.#outcome = this.#without("pending", reasons);
    this.#release();
  }

  #without(kind: Outcome["kind"], reasons: string[]): Outcome {
    return { row: this.lane.row, name: this.lane.name, kind, files: [], reasons };
  }
}

/** Starts a job for each lane, in the order of the rows, so that a language server's job precedes the compiler's. */
export function startJobs(work: Map<Lane, Change[]>, optionsOf: (lane: Lane) => JobOptions): Job[] {
  const jobs: Job[] = [];
  const inOrder = [...work].sort(([a], [b]) => CHECK_ROWS.indexOf(a.row) - CHECK_ROWS.indexOf(b.row));
  for (const [lane, changes] of inOrder) {
    const forerunner = jobs.find((job) => job.lane.answersFor === lane.row);
    jobs.push(new Job(lane, changes, { forerunner, ...optionsOf(lane) }));
  }
  return jobs;
}
