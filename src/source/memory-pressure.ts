import { execFileSync } from "node:child_process";
import { freemem, totalmem } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { timed } from "../log/log.ts";

const SHORT_BELOW = { bytes: 512 * 1024 * 1024, share: 0.05 };
const MACOS_CRITICAL = 4;
/** The system has no event for this. */
const PROBE_INTERVAL_MS = 250;

/** Holds heavy work back while memory is short, for at most `limitMs` or until `signal` aborts. */
export async function waitForMemory(limitMs: number, signal: AbortSignal, probe = isMemoryShort): Promise<void> {
  const deadline = performance.now() + limitMs;
  const mustWait = (): boolean => {
    try {
      return performance.now() < deadline && probe();
    } catch {
      return false;
    }
  };
  if (!mustWait()) return;
  await timed(
    "index:memory_wait",
    { timeoutMs: limitMs, setting: "index.memoryWaitMs", awaitedBy: "the index's build" },
    async () => {
      do await sleep(Math.min(PROBE_INTERVAL_MS, limitMs), undefined, { signal });
      while (mustWait());
    },
  );
}

function isMemoryShort(): boolean {
  if (process.platform !== "darwin") return freemem() < Math.min(SHORT_BELOW.bytes, totalmem() * SHORT_BELOW.share);
  // macOS keeps hardly any memory free, so only its own verdict means something.
  const level = execFileSync("/usr/sbin/sysctl", ["-n", "kern.memorystatus_vm_pressure_level"], { timeout: 1000 });
  return Number(level) >= MACOS_CRITICAL;
}
