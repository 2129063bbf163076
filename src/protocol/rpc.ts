import {
  type CancellationToken,
  CancellationTokenSource,
  ErrorCodes,
  type MessageConnection,
  ResponseError,
} from "vscode-jsonrpc/node";

/** A set of methods, declared once for both ends of a connection. */
export type Api<A> = { [M in keyof A]: { params: object; result: unknown } };

export type Handlers<A extends Api<A>> = {
  [M in keyof A]: (params: A[M]["params"], signal: AbortSignal) => A[M]["result"] | Promise<A[M]["result"]>;
};

export interface Caller<A extends Api<A>> {
  call<M extends keyof A & string>(method: M, params: A[M]["params"], signal?: AbortSignal): Promise<A[M]["result"]>;
}

/** Calls the other end. An abort rejects at once, whether or not that end reacts to the cancellation. */
export function caller<A extends Api<A>>(connection: MessageConnection): Caller<A> {
  return {
    async call(method, params, signal) {
      signal?.throwIfAborted();
      const cancellation = new CancellationTokenSource();
      try {
        return await untilAborted(connection.sendRequest(method, params, cancellation.token), signal);
      } finally {
        if (signal?.aborted) cancellation.cancel();
      }
    },
  };
}

/** Sends a notification that may be lost, because the connection may have just closed. */
export function notify(connection: MessageConnection, method: string, params: object): void {
  const send = async (): Promise<void> => connection.sendNotification(method, params);
  send().catch(() => {});
}

/** Answers requests from `handlers`. For a peer that we started, whose params need no validation. */
export function serve<A extends Api<A>>(connection: MessageConnection, handlers: Handlers<A>): void {
  onEveryRequest(connection, (method, params, signal) => {
    if (!Object.hasOwn(handlers, method)) throw methodNotFound(method);
    return handlers[method as keyof A](params as object, signal);
  });
}

export function onEveryRequest(
  connection: MessageConnection,
  handler: (method: string, params: unknown, signal: AbortSignal) => unknown,
): void {
  const running = new Set<AbortController>();
  connection.onDispose(() => {
    for (const request of running) request.abort();
  });
  connection.onRequest(async (method: string, params: unknown, token: CancellationToken) => {
    const request = new AbortController();
    if (token.isCancellationRequested) request.abort();
    token.onCancellationRequested(() => request.abort());
    running.add(request);
    try {
      return await handler(method, params, request.signal);
    } finally {
      running.delete(request);
    }
  });
}

export function methodNotFound(method: string): ResponseError<void> {
  return new ResponseError(ErrorCodes.MethodNotFound, `Unknown method ${method}`);
}

/** Stops waiting for `work` when `signal` aborts. The work itself goes on. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
