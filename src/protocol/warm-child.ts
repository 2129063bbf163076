import pLimit from "p-limit";
import { ResponseError } from "vscode-jsonrpc/node";
import { watchProcessGroup } from "../platform/watchdog.ts";
import { type Child, type ChildOptions, startChild } from "./child.ts";
import { type Api, type Caller, caller, untilAborted } from "./rpc.ts";

const IDLE_MS = 10 * 60_000;
/** An aborted call that ends by itself within this time leaves the child warm. */
const ABORT_GRACE_MS = 750;
/** The code of an error that a handler threw, as opposed to a broken connection. */
const HANDLER_FAILED = -32603;

/**
 * A child that starts on the first call and stops when idle. It gets one call at a time, so a crash or a hang fails
 * only the call that caused it, and the next call starts a new child.
 */
export class WarmChild<A extends Api<A>> implements Caller<A> {
  readonly #options: () => ChildOptions;
  readonly #idleMs: number;
  readonly #queue = pLimit(1);
  readonly #disposed = new AbortController();
  #child: Child | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(options: () => ChildOptions, idleMs = IDLE_MS) {
    this.#options = options;
    this.#idleMs = idleMs;
  }

  call<M extends keyof A & string>(method: M, params: A[M]["params"], signal?: AbortSignal): Promise<A[M]["result"]> {
    return this.inTurn((child) => child.call(method, params), signal);
  }

  /** Runs `work` once the earlier calls have ended, with the child to itself. */
  inTurn<T>(work: (child: Caller<A>) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const turn = async (): Promise<T> => {
      let graceTimer: NodeJS.Timeout | undefined;
      const stopSoon = (): void => {
        graceTimer = setTimeout(() => this.stop(), ABORT_GRACE_MS);
      };
      signal?.throwIfAborted();
      signal?.addEventListener("abort", stopSoon);
      clearTimeout(this.#idleTimer);
      try {
        return await work({ call: (method, params) => this.#send(method, params, signal) });
      } finally {
        signal?.removeEventListener("abort", stopSoon);
        clearTimeout(graceTimer);
        this.#idleTimer = setTimeout(() => this.stop(), this.#idleMs).unref();
      }
    };
    return untilAborted(this.#queue(turn), signal);
  }

  /** Ends the child and its descendants. A later call starts another. */
  stop(): void {
    this.#child?.kill();
    this.#child = undefined;
  }

  dispose(): void {
    this.#disposed.abort(new Error("Pi Hub is shutting down"));
    this.stop();
  }

  async #send<M extends keyof A & string>(
    method: M,
    params: A[M]["params"],
    signal: AbortSignal | undefined,
  ): Promise<A[M]["result"]> {
    signal?.throwIfAborted();
    this.#disposed.signal.throwIfAborted();
    const child = this.#child ?? this.#start();
    try {
      return await caller<A>(child.connection).call(method, params);
    } catch (error) {
      if (error instanceof ResponseError && error.code === HANDLER_FAILED)
        throw new Error(error.message.replace(/^Request \S+ failed with message: /, ""));
      this.stop();
      throw new Error(`its process ended: ${await child.ended}`);
    }
  }

  #start(): Child {
    const child = startChild(this.#options());
    watchProcessGroup(child.pid, child.ended);
    child.connection.listen();
    void child.ended.then(() => {
      if (this.#child === child) this.#child = undefined;
    });
    this.#child = child;
    return child;
  }
}
