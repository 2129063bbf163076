import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const SAMPLE_INTERVAL_MS = 20;

/** The resident bytes of a process and each descendant, now (`VmRSS`) or at their peak (`VmHWM`). Linux only. */
export function residentBytes(pid: number, field = "VmRSS", found = new Map<number, number>()) {
  try {
    const kibibytes = new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
    if (kibibytes) found.set(pid, Number(kibibytes) * 1024);
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const children = readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [];
      for (const child of children) residentBytes(Number(child), field, found);
    }
  } catch {
    // It has just ended, or there is no /proc.
  }
  return found;
}

export function totalBytes(byProcess: Map<number, number>) {
  return [...byProcess.values()].reduce((sum, bytes) => sum + bytes, 0);
}

/** Runs a command to its end. Its memory is the sum of the peaks of all its processes. */
export function measureCommand([command, ...args]: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const started = performance.now();
  const child = spawn(command, args, { cwd, env, stdio: "ignore" });
  const peaks = new Map<number, number>();
  const sampler = setInterval(() => residentBytes(child.pid, "VmHWM", peaks), SAMPLE_INTERVAL_MS);
  return new Promise<{ ms: number; bytes: number }>((resolve, reject) => {
    child.on("error", reject).on("exit", (code) => {
      if (code === 0) resolve({ ms: performance.now() - started, bytes: totalBytes(peaks) });
      else reject(new Error(`${command} ${args.join(" ")} ended with ${code}`));
    });
  }).finally(() => clearInterval(sampler));
}
