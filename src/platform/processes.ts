import { execFile } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { findOnPath, pathFolders } from "./executables.ts";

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
  const command = /^node/i.test(basename(process.execPath)) ? process.execPath : nodeOnPath();
  // A bare name would be looked for in the project too. Without a Node, starting this fails and names what is missing.
  return { command: command ?? join(dirname(process.execPath), "node"), env: process.env };
}

/** The first Node on PATH that is no `.cmd` shim, which could not pass on the IPC channel. */
export function nodeOnPath(): string | undefined {
  for (const command of findOnPath("node", pathFolders())) if (!/\.(cmd|bat)$/i.test(command)) return command;
  return undefined;
}

/** Ends a child that was started with `OWN_PROCESS_GROUP`, and all that it started. */
export function endProcessTree(pid: number): void {
  if (process.platform === "win32") {
    // By its full path, as Windows looks for a bare name in the current folder first.
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    execFile(taskkill, ["/pid", String(pid), "/t", "/f"], { windowsHide: true }, () => {});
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
  // Zero and below mean groups of processes.
  if (pid <= 0 || pid !== (pid | 0)) return false;
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
