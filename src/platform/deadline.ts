/** Aborts when `signal` does, or with a `TimeoutError` after `ms`. */
export function withDeadline(signal: AbortSignal, ms: number): AbortSignal {
  const timeout = AbortSignal.timeout(ms);
  // Without a listener of its own, Node 20 may collect it before it fires.
  timeout.addEventListener("abort", () => {}, { once: true });
  return AbortSignal.any([signal, timeout]);
}
