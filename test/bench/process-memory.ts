import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const SAMPLE_INTERVAL_MS = 20;
const MS_PER_TICK = 10;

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
  return sumOf(byProcess);
}

/** Runs a command to its end. Its memory is the sum of the peaks of all its processes, and so is its CPU time. */
export function measureCommand([command, ...args]: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const started = performance.now();
  const child = spawn(command, args, { cwd, env, stdio: "ignore" });
  const [peaks, cpu] = [new Map<number, number>(), new Map<number, number>()];
  const sampler = setInterval(() => {
    for (const pid of residentBytes(child.pid, "VmHWM", peaks).keys()) cpu.set(pid, cpuMs(pid) ?? cpu.get(pid) ?? 0);
  }, SAMPLE_INTERVAL_MS);
  return new Promise<{ ms: number; cpuMs: number; bytes: number }>((resolve, reject) => {
    child.on("error", reject).on("exit", (code) => {
      if (code === 0) resolve({ ms: performance.now() - started, cpuMs: sumOf(cpu), bytes: totalBytes(peaks) });
      else reject(new Error(`${command} ${args.join(" ")} ended with ${code}`));
    });
  }).finally(() => clearInterval(sampler));
}

/** The CPU time so far of a running process and its descendants. */
export function treeCpuMs(pid: number) {
  return [...residentBytes(pid).keys()].reduce((sum, each) => sum + (cpuMs(each) ?? 0), 0);
}

function sumOf(byProcess: Map<number, number>) {
  return [...byProcess.values()].reduce((sum, value) => sum + value, 0);
}

function cpuMs(pid: number) {
  try {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").slice(11);
    return (Number(user) + Number(system)) * MS_PER_TICK;
  } catch {
    return undefined;
  }
}
