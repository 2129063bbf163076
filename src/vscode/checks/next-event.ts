import type * as vscode from "vscode";

/** Resolves true at the first event that is `wanted`, and false after `timeoutMs`. */
export function nextEvent<T>(
  event: vscode.Event<T>,
  wanted: (value: T) => boolean,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<boolean> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const end = (happened: boolean): void => {
      listener.dispose();
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
      if (signal.aborted) reject(signal.reason);
      else resolve(happened);
    };
    const giveUp = (): void => end(false);
    const listener = event((value) => wanted(value) && end(true));
    const timer = setTimeout(giveUp, timeoutMs);
    signal.addEventListener("abort", giveUp);
  });
}
