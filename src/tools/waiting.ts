import { setTimeout as sleep } from "node:timers/promises";
import { plural } from "../platform/text.ts";
import type { HubApi } from "../protocol/methods.ts";
import { refusalData } from "../protocol/refusal.ts";
import type { Caller } from "../protocol/rpc.ts";

const PROGRESS_EVERY_MS = 500;

export interface Progress {
  /** What to say while there is nothing more exact. */
  label: string;
  /** Asked how far its index has come. */
  hub?: Caller<HubApi>;
  report(message: string, elapsedMs: number): void;
}

/** Reports on `work` twice a second until it ends. Quick work reports nothing. */
export async function withProgress<T>({ label, hub, report }: Progress, work: Promise<T>): Promise<T> {
  const started = performance.now();
  let message = label;
  let isAsking = false;
  const ask = async (): Promise<void> => {
    isAsking = true;
    const status = await hub?.call("source/status", {}).catch(() => undefined);
    message = status?.state === "building" ? `Indexing: ${plural(status.pending, "file")} to go` : label;
    isAsking = false;
  };
  // A hub that is too busy to answer must not silence the reports, which keep a client from timing out.
  const timer = setInterval(() => {
    if (!isAsking) void ask();
    report(message, Math.round(performance.now() - started));
  }, PROGRESS_EVERY_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}

/** Asks again for as long as the index is being built. */
export async function whenReady<T>(ask: (isFirst: boolean) => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let isFirst = true; ; isFirst = false) {
    const asked = Date.now();
    try {
      return await ask(isFirst);
    } catch (error) {
      const { code, retry_after_ms = 0 } = refusalData(error) ?? {};
      if (code !== "index_not_ready") throw error;
      await sleep(Math.max(0, asked + retry_after_ms - Date.now()), undefined, { signal });
    }
  }
}
