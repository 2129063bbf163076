import { LRUCache } from "lru-cache";
import { displayPath } from "../platform/paths.ts";
import { secretMatcher } from "../platform/secrets.ts";
import { contentHash } from "../platform/text.ts";
import { bytesIfAny, ChangedOnDisk, type GuardedWrite, writeAll } from "../platform/write-all.ts";
import type { Report } from "../protocol/check-methods.ts";
import type { RefactorResult } from "../protocol/refactor-methods.ts";
import { refusal } from "../protocol/refusal.ts";
import { WarmChild } from "../protocol/warm-child.ts";
import type { SettingsStore } from "../settings/store.ts";
import type { Asker } from "../source/api.ts";
import type { SourceIndex } from "../source/source-index.ts";
import { solve, unsavedText } from "./backends.ts";
import type { RefactorEditor } from "./editor.ts";
import { resolveName } from "./navigation/address.ts";
import { changedMeanwhile, type Place, type PlannedFile } from "./plan.ts";
import { jobFor, type RefactorRequest } from "./requests.ts";
import type { SyntaxApi } from "./syntax-api.ts";
import { diffOf, filesOf, leftovers, summaryOf } from "./wording.ts";

export interface RefactorerOptions {
  root: string;
  settings: SettingsStore;
  index: SourceIndex;
  editor: RefactorEditor | undefined;
}

/** Runs `write` as one of the agent's changes, and checks the result. */
export type Tracker = (planned: GuardedWrite[], write: () => Promise<void>) => Promise<Report>;

/** The child holds the syntax trees of many files, so it does not stay long. */
const IDLE_MS = 5 * 60_000;

/** The refactorings of one root. */
export class Refactorer {
  readonly #options: RefactorerOptions;
  readonly #syntax = new WarmChild<SyntaxApi>(
    () => ({ script: "refactor-child.cjs", nodeFlags: ["--liftoff-only"] }),
    IDLE_MS,
  );
  /** By session and request: the files as the latest preview saw them. */
  readonly #previews = new LRUCache<string, Pick<GuardedWrite, "path" | "expected">[]>({ max: 500 });
  /** The requests whose preview showed another edit than they came to, as when the type check turned that one down. */
  readonly #misled = new LRUCache<string, true>({ max: 500 });

  constructor(options: RefactorerOptions) {
    this.#options = options;
  }

  async run(request: RefactorRequest, asker: Asker, track: Tracker, signal: AbortSignal): Promise<RefactorResult> {
    const { root, settings, index, editor } = this.#options;
    const { preview, previewId, backend = settings.current.refactor.backend, ...what } = request;
    const place: Place = { root, cwd: asker.cwd, show: (path) => displayPath(asker.cwd, path) };
    const key = JSON.stringify([asker.sessionId, Object.entries(what).sort()]);
    if (!preview) this.#checkPreviewed(place, key);

    const { job, text } = await jobFor(place, request, (address) => resolveName(index, asker, address, signal));
    if (editor?.hasUnsavedChanges(job.path)) throw unsavedText(place, job.path);
    const files = await this.#files(asker, signal);
    const importers =
      job.kind === "moveFile"
        ? (await index.importersOf([job.path], signal)).map((path) => displayPath(root, path))
        : [];
    const solution = await solve(
      { place, job, text, files, importers, syntax: this.#syntax, editor, signal },
      backend,
      !!preview && !this.#misled.has(key),
    );
    const { plan } = solution;
    const id = idOf(plan);
    const notes = [...solution.proposal.notes, ...leftovers(place, job, solution)];
    const result = { root, backend: solution.backend, applied: !preview, files: filesOf(place, plan), notes };
    if (preview) {
      this.#previews.set(
        key,
        plan.map(({ path, expected }) => ({ path, expected })),
      );
      const diff = diffOf(place, plan, secretMatcher(settings.current.ide.secretPatterns));
      return {
        ...result,
        previewId: id,
        diff,
        text: `${summaryOf(result)}\nTo apply, call again with previewId "${id}".\n${diff}`,
      };
    }
    if (previewId && previewId !== id) {
      this.#misled.set(key, true);
      throw refusal(
        "conflict",
        `The edit is no longer the one that preview ${previewId} showed. Nothing was written; preview it again.`,
      );
    }
    const checks = await track(plan, async () => this.#write(place, plan, signal));
    this.#previews.delete(key);
    return { ...result, checks, text: `${summaryOf(result)}\n${checks.text}`.trimEnd() };
  }

  dispose(): void {
    this.#syntax.dispose();
  }

  #checkPreviewed(place: Place, key: string): void {
    const changed = (this.#previews.get(key) ?? []).filter(({ path, expected }) => {
      const bytes = bytesIfAny(path);
      return (bytes && contentHash(bytes)) !== expected;
    });
    const names = changed.map(({ path }) => place.show(path)).join(", ");
    if (names) throw refusal("conflict", `${names} changed since the preview. Nothing was written; preview it again.`);
  }

  /** Every file that could hold a use. A list that is still growing would not do. */
  async #files(asker: Asker, signal: AbortSignal): Promise<string[]> {
    const { index } = this.#options;
    let overview = await index.overview(signal);
    if (overview.state !== "ready") {
      await index.answer("source/index", {}, { ...asker, cwd: this.#options.root }, signal);
      overview = await index.overview(signal);
    }
    const { files } = await index.survey(signal);
    const tooLarge = files.filter(({ reason }) => reason?.includes("index.maxFileBytes"));
    return [...overview.files, ...tooLarge].map(({ path }) => path);
  }

  /** The user may have been asked in between, so nothing that was known before still holds. */
  async #write(place: Place, plan: PlannedFile[], signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const unsaved = plan.find(({ path }) => this.#options.editor?.hasUnsavedChanges(path));
    if (unsaved) throw unsavedText(place, unsaved.path);
    try {
      await writeAll(plan);
    } catch (error) {
      throw error instanceof ChangedOnDisk ? changedMeanwhile(place, error.paths) : error;
    }
  }
}

function idOf(plan: PlannedFile[]): string {
  const hash = contentHash(JSON.stringify(plan.map(({ path, expected, after }) => [path, expected, after])));
  return hash.replace(/[^a-z\d]/gi, "").slice(0, 8);
}
