import { groupBy } from "../../platform/collections.ts";
import type { RowName } from "../../protocol/check-methods.ts";
import type { Finding } from "../../protocol/findings.ts";
import { untilAborted } from "../../protocol/rpc.ts";
import type { Settings } from "../../settings/schema.ts";
import type { Change, Content } from "../changes/change.ts";
import type { ProjectFiles } from "../changes/disk.ts";

/** One file's findings now and before the changes. `earlier` is missing where there is no baseline. */
export interface Observation {
  path: string;
  now: Finding[];
  earlier: Finding[] | undefined;
}

export interface LaneResult {
  /** Every file that was checked, with findings or without. With none and no gaps, the lane did not apply. */
  observations: Observation[];
  /** What was not checked, and why. */
  gaps?: string[];
}

export interface LaneContext {
  root: string;
  settings: Settings["checks"];
  files: ProjectFiles;
  signal: AbortSignal;
}

export interface LaneRun extends LaneContext {
  /** The changes are all the files to list, as they are; old problems count too. */
  isListing: boolean;
  /** A language server has answered already, so only what is surely new is of interest. */
  isSweep: boolean;
  /** Tells the caller not to wait. The lane runs on, and what it finds is delivered late. */
  defer(reason: string): void;
}

/** One way to learn what is wrong with some files: a language server, or a tool with one configuration. */
export interface Lane {
  row: RowName;
  /** As the model reads it. */
  name: string;
  /** It runs the project's code. */
  needsTrust: boolean;
  /** It finds all that this other row would, so the edit need not wait for that one. */
  answersFor?: RowName;
  /** It reads the disk, so a later edit spoils a run and should end it. */
  readsDisk?: boolean;
  /** Rejects with `Skipped`, or with the cause of a failure. */
  check(changes: Change[], run: LaneRun): Promise<LaneResult>;
  /** Starts what is slow to start. */
  warm(path: string, content: Content, context: LaneContext): Promise<void>;
  /** Takes a baseline while the file still has `content`. The write waits for it. */
  prepare?(path: string, content: Content, context: LaneContext): Promise<void>;
}

/** A check that could not run, through no failure of its own. */
export class Skipped extends Error {}

export class TimedOut extends Error {}

/** What the checks need from an editor. */
export interface CheckEditor {
  /** The language server that serves the file, if any does. */
  laneFor(path: string, context: LaneContext): Promise<Lane | undefined>;
  hasUnsavedChanges(path: string): boolean;
  /** When the user last saved the file, on the clock of `performance.now`. */
  savedAt(path: string): number | undefined;
}

export function findingsByPath(findings: Finding[]): Map<string, Finding[]> {
  return groupBy(findings, ({ path }) => path);
}

/** Runs `work` with a signal that also aborts after `timeoutMs`, with a reason that says so. */
export async function withTimeout<T>(
  timeoutMs: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new TimedOut(`timed out after ${timeoutMs} ms`)), timeoutMs);
  const bounded = AbortSignal.any([signal, timeout.signal]);
  try {
    return await untilAborted(work(bounded), bounded);
  } finally {
    clearTimeout(timer);
  }
}

/** Stands in for a language server that cannot be had. */
export function skippedLane(name: string, reason: string): Lane {
  return {
    row: "lsp",
    name,
    needsTrust: false,
    warm: async () => {},
    check: () => Promise.reject(new Skipped(reason)),
  };
}
