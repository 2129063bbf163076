import { execFile } from "node:child_process";
import { basename } from "node:path";

/** Spawn options that give a child a process group of its own, so that `endProcessTree` reaches its children. */
export const OWN_PROCESS_GROUP = { detached: process.platform !== "win32", windowsHide: true } as const;

export interface NodeRuntime {
  command: string;
  env: NodeJS.ProcessEnv;
}

/** How to run one of our own scripts. A desktop editor is Node in disguise; a compiled Pi is not Node at all. */
export function ownNode(): NodeRuntime {
  if (process.versions.electron)
    return { command: process.execPath, env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" } };
  return { command: /^node/i.test(basename(process.execPath)) ? process.execPath : "node", env: process.env };
}

/** Ends a child that was started with `OWN_PROCESS_GROUP`, and all that it started. */
export function endProcessTree(pid: number): void {
  if (process.platform === "win32") {
    execFile("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }, () => {});
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group has ended already.
  }
}

/** False only if no process with this id exists here. Another user's process counts as alive. */
export function isProcessAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
