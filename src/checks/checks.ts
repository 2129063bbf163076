import { Emitter, type Event } from "vscode-jsonrpc/node";
import { logError } from "../log/log.ts";
import { remembered } from "../platform/collections.ts";
import { withDeadline } from "../platform/deadline.ts";
import { filterPaced, mapPaced } from "../platform/pace.ts";
import type { Trust } from "../platform/trust.ts";
import type { Report } from "../protocol/check-methods.ts";
import { untilAborted } from "../protocol/rpc.ts";
import { looksSecret } from "../protocol/withhold.ts";
import type { SettingsStore } from "../settings/store.ts";
import { Board } from "./board.ts";
import { type Change, MAX_CHANGED_FILES, readContent } from "./changes/change.ts";
import type { ProjectFiles } from "./changes/disk.ts";
import { type Author, Ledger, type ToolCall } from "./changes/ledger.ts";
import { Job, type JobOptions, startJobs } from "./job.ts";
import type { CheckEditor, Lane, LaneContext } from "./lanes/lane.ts";
import { LanePicker } from "./lanes/lane-picker.ts";
import { filesToList } from "./listing.ts";
import { UNWATCHED_NOTE, uncheckedNotes, unsavedNotes } from "./report/notes.ts";
import type { Outcome } from "./report/outcome.ts";
import { buildReport, type ReportInput } from "./report/report.ts";
import { SessionChecks } from "./session-checks.ts";
import { Undelivered } from "./undelivered.ts";

/** A baseline may need a tab, so a call that names more files than this goes without for the rest. */
const MAX_PREPARED_FILES = 20;

export interface ChecksOptions {
  root: string;
  settings: SettingsStore;
  files: ProjectFiles;
  editor: CheckEditor | undefined;
  trust(): Trust;
}

/** The session that a report is for. Paths in its text are relative to `cwd`. */
export interface Asker extends Author {
  cwd: string;
}

export interface ListingOptions {
  canAskTrust?: boolean;
  maxFindings?: number;
  maxTokens?: number;
}

/** What broke in one project. All paths are canonical. */
export class Checks {
  readonly board = new Board();
  readonly ledger: Ledger;
  readonly #options: ChecksOptions;
  readonly #picker: LanePicker;
  readonly #sessions = new Map<string, SessionChecks>();
  readonly #disposed = new AbortController();
  readonly #reported = new Emitter<{ asker: Asker; report: Report }>();
  /** Fires for every report that has something to say. */
  readonly onReport: Event<{ asker: Asker; report: Report }> = this.#reported.event;

  constructor(options: ChecksOptions) {
    const { root, settings, editor } = options;
    this.#options = options;
    this.#picker = new LanePicker(root, settings, editor);
    this.ledger = new Ledger({ ...options, savedAt: (path) => editor?.savedAt(path) });
  }

  /** Starts the file's checkers in the background. */
  async warm(path: string): Promise<void> {
    const context = this.#context();
    const content = this.#picker.isWanted(path, context.settings) ? readContent(path) : undefined;
    this.ledger.past.remember(content);
    if (!content || !context.settings.prewarm) return;
    for (const lane of await this.#allowedLanes(path, context)) {
      lane.warm(path, content, context).catch((error) => logError(`warm:${lane.name}`, error, { file: path }));
    }
  }

  /** Records the state before a tool call, and takes the baselines that cannot be worked out later. */
  async begin(asker: Asker, call: ToolCall, signal: AbortSignal): Promise<void> {
    const context = this.#context();
    const patience = withDeadline(signal, Math.max(context.settings.waitMs, 1000));
    const named = [...(await this.ledger.begin(asker, call, patience))];
    const baselines = named.slice(0, MAX_PREPARED_FILES).map(async ([path, content]) => {
      if (!content || !this.#picker.isWanted(path, context.settings)) return;
      const lanes = await this.#allowedLanes(path, context);
      await Promise.all(lanes.map((lane) => lane.prepare?.(path, content, context)));
    });
    // Without its baseline a check still runs, and says that its findings may be old.
    await untilAborted(Promise.all(baselines), patience).catch(() => {});
  }

  /** What the session's changes broke, up to `calls`, and the news from earlier checks that have ended since. */
  async afterCalls(asker: Asker, calls: ToolCall[], canAskTrust: boolean, signal: AbortSignal): Promise<Report> {
    const startedAt = performance.now();
    const context = this.#context();
    await Promise.all(calls.map((call) => this.ledger.end(asker, call)));
    const found = await this.ledger.takeUnchecked(asker);
    const isWanted = (path: string): boolean => this.#picker.isWanted(path, context.settings);
    const wanted = await filterPaced(found.changes, ({ path }) => isWanted(path));
    const paths = [...wanted.map(({ path }) => path), ...(await filterPaced(found.unread, isWanted))];
    const changes = paths.length > MAX_CHANGED_FILES ? [] : wanted;
    const work = await this.#picker.assign(changes, context);
    if (canAskTrust && this.#needsConsent(work)) {
      this.ledger.giveBack(asker, found);
      return this.#askTrust(asker, startedAt);
    }

    const waitMs = Math.max(0, context.settings.waitMs - (performance.now() - startedAt));
    const outcomes = await this.#session(asker).check(
      work,
      (lane) => this.#jobOptions(lane, context, false),
      waitMs,
      signal,
    );
    const notes = [
      ...uncheckedNotes(paths.slice(changes.length), asker.cwd),
      ...(found.isPartial ? [UNWATCHED_NOTE] : []),
      ...(await this.#unsavedNotes(changes, asker.cwd)),
    ];
    const occasion = paths.length > 0 || found.isPartial ? "change" : "late";
    return this.#report(asker, { occasion, outcomes, paths, notes, startedAt });
  }

  async late(asker: Asker, mode: "ready" | "wait" | "cancel", signal: AbortSignal): Promise<Report> {
    const startedAt = performance.now();
    if (mode === "cancel") this.#session(asker).cancel();
    const outcomes = mode === "cancel" ? [] : await this.#session(asker).late(mode === "wait", signal);
    return this.#report(asker, { occasion: "late", outcomes, paths: [], notes: [], startedAt });
  }

  /** Every problem in the given files and folders, old ones too. */
  async list(asker: Asker, targets: string[], options: ListingOptions, signal: AbortSignal): Promise<Report> {
    const startedAt = performance.now();
    const context = this.#context(signal);
    const isWanted = (path: string): boolean => this.#picker.isWanted(path, context.settings);
    const { changes, notes, isListed } = await filesToList(targets, isWanted, asker.cwd, context);
    const work = await this.#picker.assign(changes, context);
    if (options.canAskTrust && this.#needsConsent(work)) return this.#askTrust(asker, startedAt);
    // A language server that has answered for every file leaves the compiler nothing to add.
    const jobs = startJobs(work, (lane) => this.#jobOptions(lane, context, true));
    await Promise.all(
      jobs.map(async (job) => {
        await job.released;
        if (job.isSweep) job.cancel();
        await job.done;
      }),
    );
    signal.throwIfAborted();
    const board = new Board();
    const outcomes = await mapPaced(
      jobs.filter((job) => !job.isSweep),
      async ({ lane, outcome }): Promise<Outcome> => {
        const files = await filterPaced(outcome.files, ({ path }) => isListed(path));
        return board.post(lane, { ...outcome, files }, startedAt);
      },
    );
    if (notes.length === 0 && outcomes.every(({ files, reasons }) => files.length + reasons.length === 0))
      notes.push("No check applies.");
    const paths = changes.map(({ path }) => path);
    return this.#report(asker, {
      ...options,
      occasion: "listing",
      outcomes,
      paths,
      notes: [...notes, ...(await this.#unsavedNotes(changes, asker.cwd))],
      startedAt,
    });
  }

  /** Looks again at the problems on the board, which the user may have fixed, with the lanes that can do so quietly. */
  async reviewBoard(): Promise<void> {
    const context = this.#context();
    for (const [lane, paths] of this.board.filesByLane()) {
      if (lane.readsDisk) continue;
      const changes = await mapPaced(paths.slice(0, MAX_CHANGED_FILES), (path) => {
        const after = readContent(path);
        return after ? [{ path, before: undefined, after }] : [];
      });
      const job = new Job(lane, changes.flat(), this.#jobOptions(lane, context, true));
      await job.done;
      this.board.confirm(lane, job.outcome.files);
    }
  }

  /** The session's last connection has closed. */
  leave(asker: Asker): void {
    this.#sessions.get(asker.id)?.cancel();
    this.#sessions.delete(asker.id);
    this.ledger.abandon(asker);
  }

  dispose(): void {
    this.#disposed.abort(new Error("Pi Hub is shutting down"));
    this.#picker.dispose();
    this.ledger.dispose();
  }

  #context(signal?: AbortSignal): LaneContext {
    const { root, settings, files } = this.#options;
    const lifetime = signal ? AbortSignal.any([signal, this.#disposed.signal]) : this.#disposed.signal;
    return { root, files, settings: settings.current.checks, signal: lifetime };
  }

  #session({ id }: Asker): SessionChecks {
    return remembered(this.#sessions, id, () => new SessionChecks(this.board, new Undelivered(this.#options.root, id)));
  }

  #refusalOf(lane: Lane): string | undefined {
    if (!lane.needsTrust || this.#options.trust() === "granted") return undefined;
    return this.#options.editor
      ? "the user has not trusted this workspace in the editor"
      : "the user has not allowed this folder's tools to run; they can with /ide in Pi, --trust or PI_HUB_TRUST=1";
  }

  async #allowedLanes(path: string, context: LaneContext): Promise<Lane[]> {
    return (await this.#picker.lanesFor(path, context)).filter((lane) => !this.#refusalOf(lane));
  }

  #jobOptions(lane: Lane, context: LaneContext, isListing: boolean): JobOptions {
    const { secretPatterns } = this.#options.settings.current.ide;
    return {
      ...context,
      isListing,
      refusal: this.#refusalOf(lane),
      isWanted: (path) => this.#picker.isWanted(path, context.settings),
      isSecret: (path) => looksSecret(path, secretPatterns),
    };
  }

  #needsConsent(work: Map<Lane, unknown>): boolean {
    return [...work.keys()].some(({ needsTrust }) => needsTrust) && this.#options.trust() === "unasked";
  }

  #askTrust(asker: Asker, startedAt: number): Report {
    return {
      ...this.#report(asker, { occasion: "late", outcomes: [], paths: [], notes: [], startedAt }),
      askTrust: this.#options.root,
    };
  }

  async #unsavedNotes(changes: Change[], cwd: string): Promise<string[]> {
    const isUnsaved = (path: string): boolean => this.#options.editor?.hasUnsavedChanges(path) === true;
    return unsavedNotes(
      await filterPaced(
        changes.map(({ path }) => path),
        isUnsaved,
      ),
      cwd,
    );
  }

  #report(asker: Asker, input: Omit<ReportInput, "cwd" | "alwaysReport" | "maxTokens"> & ListingOptions): Report {
    const { alwaysReport, maxTokens } = this.#options.settings.current.checks;
    const report = buildReport({ ...input, cwd: asker.cwd, alwaysReport, maxTokens: input.maxTokens ?? maxTokens });
    if (report.text || report.fileCount > 0) this.#reported.fire({ asker, report });
    return report;
  }
}
