import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import { Emitter, type Event } from "vscode-jsonrpc/node";
import { groupBy } from "../platform/collections.ts";
import { forEachPaced, mapPaced } from "../platform/pace.ts";
import { displayPath } from "../platform/paths.ts";
import { contentHash } from "../platform/text.ts";
import { writeAll } from "../platform/write-all.ts";
import { diffLines, linesOf } from "./hunks.ts";
import { type Hunk, isUndoable, type SessionRecord, type Step, type Undo } from "./record.ts";
import { type Chosen, type Conflict, planRevert } from "./revert.ts";
import { blobName, ReviewStore } from "./store.ts";

const PRUNE_EVERY_MS = 10 * 60_000;

/** `null` is a file that does not exist, and `undefined` a content that is not known. */
type Version = { bytes: Uint8Array; mode?: number } | null | undefined;

export interface FileChange {
  path: string;
  before: Version;
  after: Version;
}

export interface Origin {
  session: string;
  label: string;
  prompt: { id: string; title: string };
}

/** Some of one session's hunks. What is left out means all. */
export interface Target {
  session: string;
  prompts?: string[];
  path?: string;
  hunk?: { step: string; index: number };
}

export interface UndoResult {
  /** If there is any, no file was changed. */
  conflicts: Conflict[];
  changed: string[];
  /** Files that stay as they are, because their earlier content is not known. */
  left: string[];
}

/** What the agents changed in one project, for the user to keep or undo. */
export class Review {
  readonly root: string;
  readonly store: ReviewStore;
  readonly #hasUnsavedChanges: (path: string) => boolean;
  readonly #inTurn = pLimit(1);
  readonly #changed = new Emitter<void>();
  #prunedAt = -Infinity;
  readonly onChange: Event<void> = this.#changed.event;

  constructor(root: string, hasUnsavedChanges: (path: string) => boolean) {
    this.root = root;
    this.store = new ReviewStore(root);
    this.#hasUnsavedChanges = hasUnsavedChanges;
  }

  record({ session, label, prompt }: Origin, changes: FileChange[]): Promise<void> {
    return this.#inTurn(async () => {
      const record = this.store.of(session) ?? {
        version: 1,
        session,
        label,
        prompts: [],
        steps: [],
        undos: [],
        untold: [],
      };
      // Not inside the event that brought them, which an edit's result is waiting for.
      await nextTurn();
      await forEachPaced(changes, undefined, (change) => this.#addStep(record, prompt.id, change));
      if (!record.prompts.some(({ id }) => id === prompt.id)) record.prompts.push(prompt);
      await this.#save(Object.assign(record, { label }));
      if (performance.now() - this.#prunedAt < PRUNE_EVERY_MS) return;
      this.#prunedAt = performance.now();
      await this.store.prune();
    });
  }

  keep(target: Target): Promise<void> {
    return this.#inTurn(async () => {
      const record = this.store.of(target.session);
      if (!record) return;
      for (const hunk of this.choose(target, ["pending"]).flatMap(({ hunks }) => hunks)) hunk.state = "kept";
      await this.#save(record);
    });
  }

  /** All or nothing. With `isRewind`, the conversation went back too: kept hunks go as well, and nobody needs telling. */
  undo(target: Target, isRewind = false): Promise<UndoResult> {
    return this.#inTurn(async () => {
      const record = this.store.of(target.session);
      const all = this.choose(target, isRewind ? ["pending", "kept"] : ["pending"]);
      const left = [
        ...new Set(all.filter(({ step }) => !isUndoable(step)).map(({ step }) => join(this.root, step.path))),
      ];
      const chosen = all.filter(({ step }) => !left.includes(join(this.root, step.path)));
      if (!record || chosen.length === 0) return { conflicts: [], changed: [], left };
      const hunks = chosen.flatMap(({ step, hunks }) =>
        hunks.map((hunk) => ({ step: step.id, index: step.hunks.indexOf(hunk), was: hunk.state })),
      );
      const undo: Undo = { id: randomUUID(), at: Date.now(), writes: [], hunks };
      const result = await this.#revert(chosen, async (writes) => {
        // Saved before the files change, so that even a crash leaves a way back.
        record.undos.push(Object.assign(undo, { writes }));
        await this.store.save(record);
      });
      if (result.conflicts.length > 0) return { ...result, left };
      for (const hunk of chosen.flatMap((choice) => choice.hunks)) hunk.state = "undone";
      for (const [path, choices] of isRewind ? [] : groupBy(chosen, ({ step }) => step.path)) {
        record.untold.push({ path, undo: undo.id, what: describeUndo(choices, target) });
      }
      await this.#save(record);
      return { ...result, left };
    });
  }

  /** Takes back a session's latest undo, by the same rules. */
  redo(session: string): Promise<UndoResult> {
    return this.#inTurn(async () => {
      const record = this.store.of(session);
      const undo = record?.undos.at(-1);
      if (!record || !undo) return { conflicts: [], changed: [], left: [] };
      const result = await this.#revert(undo.writes.map((step) => ({ step, hunks: step.hunks })));
      if (result.conflicts.length > 0) return { ...result, left: [] };
      record.undos.pop();
      for (const { step, index, was } of undo.hunks) {
        const hunk = record.steps.find(({ id }) => id === step)?.hunks[index];
        if (hunk) hunk.state = was;
      }
      const wasTold = !record.untold.some((note) => note.undo === undo.id);
      record.untold = record.untold.filter((note) => note.undo !== undo.id);
      if (wasTold)
        record.untold.push(...undo.writes.map(({ path }) => ({ path, undo: "", what: "your undone change is back" })));
      await this.#save(record);
      return { ...result, left: [] };
    });
  }

  /** What the user has undone since the session last asked. */
  takeNews(session: string): Promise<{ path: string; what: string }[]> {
    return this.#inTurn(async () => {
      const record = this.store.of(session);
      const untold = record?.untold.splice(0) ?? [];
      if (record && untold.length > 0) await this.store.save(record);
      return untold.map(({ path, what }) => ({ path: join(this.root, path), what }));
    });
  }

  /** The target's hunks that are in one of `states`, oldest first. */
  choose({ session, prompts, path, hunk }: Target, states: Hunk["state"][]): Chosen[] {
    const relativePath = path && displayPath(this.root, path);
    return (this.store.of(session)?.steps ?? [])
      .filter(
        (step) =>
          (prompts?.includes(step.prompt) ?? true) &&
          (!relativePath || step.path === relativePath) &&
          (!hunk || step.id === hunk.step),
      )
      .map((step) => ({
        step,
        hunks: step.hunks.filter(({ state }, index) => states.includes(state) && (!hunk || index === hunk.index)),
      }))
      .filter(({ hunks }) => hunks.length > 0);
  }

  /** Resolves once all that was asked for so far is on disk. */
  settled(): Promise<void> {
    return this.#inTurn(() => {});
  }

  /** A change that carries on from the file's last one in the same prompt joins it, unless the user has acted on that. */
  async #addStep(record: SessionRecord, prompt: string, { path, before, after }: FileChange): Promise<void> {
    const relativePath = displayPath(this.root, path);
    const last = record.steps.findLast((step) => step.path === relativePath);
    // A hub that recorded this may have ended before it could say so.
    if (before === undefined && after !== undefined && last?.after === (after && blobName(after.bytes))) return;
    const start = last && this.store.bytesOf(last.before);
    const carriesOn =
      last?.prompt === prompt &&
      start !== undefined &&
      before !== undefined &&
      after !== undefined &&
      last.after === (before && blobName(before.bytes)) &&
      last.hunks.every(({ state }) => state === "pending");
    const step = await this.#stepOf(
      prompt,
      relativePath,
      carriesOn ? start && { bytes: start, mode: last.mode } : before,
      after,
    );
    if (carriesOn) record.steps.splice(record.steps.indexOf(last), 1);
    if (!isUndoable(step) || step.before !== step.after) record.steps.push(step);
  }

  async #stepOf(prompt: string, path: string, before: Version, after: Version): Promise<Step> {
    const [from, to] = await Promise.all(
      [before, after].map((version) => version && this.store.putBlob(version.bytes)),
    );
    const spans =
      before === undefined || after === undefined
        ? []
        : diffLines(linesOf(before?.bytes ?? null), linesOf(after?.bytes ?? null));
    // An empty file that comes or goes, or a change of unknown content, still needs something to keep.
    const hunks = (spans.length > 0 ? spans : [{ from: 0, removed: 0, to: 0, added: 0 }]).map(
      (span): Hunk => ({ ...span, state: "pending" }),
    );
    return { id: randomUUID(), prompt, path, at: Date.now(), before: from, after: to, mode: before?.mode, hunks };
  }

  async #revert(
    chosen: Chosen[],
    beforeWriting?: (writes: Step[]) => Promise<void>,
  ): Promise<Omit<UndoResult, "left">> {
    const { files, conflicts } = await planRevert(this.root, chosen, this.store);
    for (const { path } of files) if (this.#hasUnsavedChanges(path)) conflicts.push({ path, reason: "unsaved" });
    if (conflicts.length > 0) return { conflicts, changed: [] };
    const asStep = ({ path, relativePath, current, bytes }: (typeof files)[number]): Promise<Step> =>
      this.#stepOf("", relativePath, current && { bytes: current, mode: statSync(path).mode }, bytes && { bytes });
    await beforeWriting?.(await mapPaced(files, asStep));
    await writeAll(
      files.map(({ path, current, bytes, mode }) => ({ path, bytes, mode, expected: current && contentHash(current) })),
    );
    return { conflicts: [], changed: files.map(({ path }) => path) };
  }

  async #save(record: SessionRecord): Promise<void> {
    await this.store.save(record);
    this.#changed.fire();
  }
}

function describeUndo([first, ...later]: Chosen[], { hunk }: Target): string {
  if (first?.step.before === null) return "removed the file that you created";
  if (first?.step.after === null && later.length === 0) return "restored the file that you deleted";
  return hunk ? `undid your change at line ${(first?.hunks[0]?.to ?? 0) + 1}` : "undid your changes";
}
