import { logPhase } from "../../log/log.ts";
import { withDeadline } from "../../platform/deadline.ts";
import { ellipsize, errorMessage, plural, printable } from "../../platform/text.ts";
import type { NavigateParams, NavigateResult, Relation } from "../../protocol/navigation-methods.ts";
import { untilAborted } from "../../protocol/rpc.ts";
import type { Asker } from "../../source/api.ts";
import type { SourceIndex } from "../../source/source-index.ts";
import { type FoundSymbol, resolveName } from "./address.ts";
import type { EditorAnswer, NavigationEditor } from "./editor.ts";

/** Long enough for a server to load a large project. */
const SERVER_TIMEOUT_MS = 20_000;
/** Each is loaded into the editor, which keeps only some dozens of documents that no tab shows. */
const MAX_JUST_WRITTEN = 40;

/** Answers from the editor's language servers where they know the files as they are on disk, and else from the index. */
export class Navigator {
  readonly #index: SourceIndex;
  readonly #editor: NavigationEditor | undefined;

  constructor(index: SourceIndex, editor: NavigationEditor | undefined) {
    this.#index = index;
    this.#editor = editor;
  }

  async answer(params: NavigateParams, asker: Asker, signal: AbortSignal): Promise<NavigateResult> {
    const { to: relation, ...address } = params;
    const symbol = await resolveName(this.#index, asker, address, signal);
    const answer = await this.#askEditor(relation, symbol, asker, signal);
    const question = { relation, symbol };
    if (answer.kind === "none") return this.#index.graph("graph/byName", { ...question, ...answer }, asker, signal);
    const unsaved = this.#editor?.unsavedFiles() ?? [];
    return this.#index.graph("graph/provided", { ...question, ...answer, unsaved }, asker, signal);
  }

  async #askEditor(relation: Relation, symbol: FoundSymbol, asker: Asker, signal: AbortSignal): Promise<EditorAnswer> {
    if (!this.#editor) return { kind: "none", why: "no editor is connected" };
    const { path, line, column, language } = symbol;
    const justWritten = await this.#index.graph("graph/justWritten", { language }, asker, signal);
    if (justWritten.length > MAX_JUST_WRITTEN) {
      return { kind: "none", why: `${plural(justWritten.length, "file")} changed moments ago` };
    }
    const started = performance.now();
    const bounded = withDeadline(signal, SERVER_TIMEOUT_MS);
    try {
      return await untilAborted(this.#editor.ask({ relation, path, line, column, justWritten }, bounded), bounded);
    } catch (error) {
      signal.throwIfAborted();
      const failure = `failed (${printable(ellipsize(errorMessage(error), 100))})`;
      return { kind: "none", why: `the language server ${bounded.aborted ? "took too long" : failure}` };
    } finally {
      logPhase("navigate:provider", performance.now() - started, {
        relation,
        timeoutMs: SERVER_TIMEOUT_MS,
        awaitedBy: "the navigate tool",
      });
    }
  }
}
