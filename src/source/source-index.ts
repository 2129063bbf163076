import { ConnectionError, Emitter, ErrorCodes, type Event, ResponseError } from "vscode-jsonrpc/node";
import { logDegradation, logError } from "../log/log.ts";
import { type Child, startChild } from "../protocol/child.ts";
import { refusal } from "../protocol/refusal.ts";
import { caller, notify, serve } from "../protocol/rpc.ts";
import type { Settings } from "../settings/schema.ts";
import type { SettingsStore } from "../settings/store.ts";
import type {
  Asker,
  ChildApi,
  Configuration,
  DiskChange,
  Mark,
  NamedRegion,
  OutlineSymbol,
  Overview,
  ParamsOf,
  ParentApi,
  ResultOf,
  SourceApi,
  Survey,
} from "./api.ts";
import type { GraphApi, ModuleGraph } from "./graph/api.ts";

export interface SourceIndexOptions {
  root: string;
  settings: SettingsStore;
  /** Tells the user something, such as that the index was rebuilt. */
  notify(message: string): void;
  /** Starts what holds the index, if that is not to be a child process. */
  launch?(): Child;
}

/** A first crash turns on care, a second finds the file, and the next child leaves that file alone. */
const MAX_ATTEMPTS = 3;
/** A child that has lived this long shows that the crashes before it were no pattern. */
const HEALTHY_AFTER_MS = 60_000;

/** The hub's handle on one root's index, which lives in a child process that starts on first use. */
export class SourceIndex {
  readonly #options: SourceIndexOptions;
  readonly #changed = new Emitter<void>();
  readonly #suspects = new Set<string>();
  #running: { child: Child; settings?: Settings } | undefined;
  #crashes = 0;
  #disposed = false;
  /** Fires when the index or its progress has changed, at most a few times a second. */
  readonly onChange: Event<void> = this.#changed.event;

  constructor(options: SourceIndexOptions) {
    this.#options = options;
  }

  /** The child's process id, while there is one. */
  get pid(): number | undefined {
    return this.#running?.child.pid;
  }

  /** Begins the background build, unless the settings leave that to the first request. */
  start(): void {
    if (this.#options.settings.current.index.analysisPolicy !== "auto") return;
    this.#call("start", {}).catch((error) => logError("index:start", error));
  }

  /** Answers one of the clients' `source/` requests. */
  answer<M extends keyof SourceApi>(
    method: M,
    params: ParamsOf<M>,
    { cwd, sessionId }: Asker,
    signal?: AbortSignal,
  ): Promise<ResultOf<M>> {
    return this.#call(method, { asker: { cwd, sessionId }, params } as ChildApi[M]["params"], signal) as Promise<
      ResultOf<M>
    >;
  }

  /** Answers a question about symbols and their relations. */
  graph<M extends keyof GraphApi>(
    method: M,
    params: GraphApi[M]["params"],
    { cwd, sessionId }: Asker,
    signal?: AbortSignal,
  ): Promise<GraphApi[M]["result"]> {
    const request = { asker: { cwd, sessionId }, params } as ChildApi[M]["params"];
    return this.#call(method, request, signal) as Promise<GraphApi[M]["result"]>;
  }

  /** The modules of what is indexed so far, with their imports and cycles. It does not wait for a build. */
  moduleGraph(signal?: AbortSignal): Promise<ModuleGraph> {
    return this.graph("graph/modules", {}, { cwd: this.#options.root, sessionId: "" }, signal);
  }

  /** What is indexed so far. It does not wait for a build. */
  overview(signal?: AbortSignal): Promise<Overview> {
    return this.#call("overview", {}, signal);
  }

  /** Every file that was found, whether it is indexed, waits or is left out. It does not wait for a build. */
  survey(signal?: AbortSignal): Promise<Survey> {
    return this.#call("survey", {}, signal);
  }

  /** The regions of one file, as it is now. `path` is absolute or relative to the root. */
  regions(path: string, signal?: AbortSignal): Promise<NamedRegion[]> {
    return this.#call("regions", { path }, signal);
  }

  /** The symbols of one file, as it is now. `path` is absolute or relative to the root. */
  outline(path: string, signal?: AbortSignal): Promise<OutlineSymbol[]> {
    return this.#call("outline", { path }, signal);
  }

  /**
   * The files that directly import any of `paths`, deleted ones too, or share a package with one. All are absolute. It
   * does not wait for a build.
   */
  importersOf(paths: string[], signal?: AbortSignal): Promise<string[]> {
    return this.#call("importers", { paths }, signal);
  }

  /** Marks this moment for `changesSince`. Nothing, if the root is not scanned. */
  async markChanges(signal?: AbortSignal): Promise<Mark | undefined> {
    return (await this.#call("mark", {}, signal)) ?? undefined;
  }

  /** The indexable files that differ from how they were at `mark`. Refused as `unavailable` after a restart. */
  changesSince(mark: Mark, signal?: AbortSignal): Promise<DiskChange[]> {
    return this.#call("changes", { mark }, signal);
  }

  /** Resolves once the child has saved its work and ended. */
  async dispose(): Promise<void> {
    this.#disposed = true;
    this.#changed.dispose();
    this.#running?.child.stop();
    await this.#running?.child.ended;
  }

  async #call<M extends keyof ChildApi>(
    method: M,
    params: ChildApi[M]["params"],
    signal?: AbortSignal,
  ): Promise<ChildApi[M]["result"]> {
    for (let attempt = 1; ; attempt++) {
      const child = this.#configuredChild();
      try {
        return await caller<ChildApi>(child.connection).call(method, params, signal);
      } catch (error) {
        if (!isLostChild(error)) throw error;
        child.kill();
        const ending = await child.ended;
        if (attempt === MAX_ATTEMPTS) throw refusal("unavailable", `The index keeps crashing: ${ending}`);
      }
    }
  }

  #configuredChild(): Child {
    if (this.#disposed) throw refusal("unavailable", "The project was closed.");
    this.#running ??= { child: this.#startChild() };
    const { root, settings: store } = this.#options;
    const { child, settings: known } = this.#running;
    const current = store.current;
    if (current !== known) {
      const settings = { ...current.index, secretPatterns: current.ide.secretPatterns };
      const configuration: Configuration = {
        root,
        settings,
        careful: this.#crashes > 0,
        suspects: [...this.#suspects],
      };
      notify(child.connection, "configure", configuration);
      this.#running.settings = current;
    }
    return child;
  }

  #startChild(): Child {
    const child = this.#options.launch?.() ?? startChild({ script: "source-child.cjs" });
    const started = performance.now();
    let parsing: string | undefined;
    serve<ParentApi>(child.connection, {
      parsing({ path }) {
        parsing = path;
      },
    });
    child.connection.onNotification("changed", () => this.#changed.fire());
    child.connection.onNotification("notice", ({ message }: { message: string }) => this.#options.notify(message));
    child.connection.listen();
    void child.ended.then(() => {
      this.#running = undefined;
      if (this.#disposed) return;
      logDegradation("index_crashed", { project: this.#options.root, file: parsing });
      if (parsing !== undefined) this.#suspects.add(parsing);
      this.#crashes = performance.now() - started > HEALTHY_AFTER_MS ? 1 : this.#crashes + 1;
      if (this.#crashes < MAX_ATTEMPTS) this.start();
    });
    return child;
  }
}

function isLostChild(error: unknown): boolean {
  const codes: number[] = [ErrorCodes.PendingResponseRejected, ErrorCodes.MessageWriteError];
  return error instanceof ConnectionError || (error instanceof ResponseError && codes.includes(error.code));
}
