import { spawn } from "node:child_process";

/**
 * Ends the process group of a child started with `OWN_PROCESS_GROUP` once `ended` settles or this process dies, even
 * if we were killed and the child is stuck in a loop. On Windows, Node's job object does that for direct children.
 */
export function watchProcessGroup(pid: number | undefined, ended: Promise<unknown>): void {
  if (pid === undefined || process.platform === "win32") return;
  // Nothing is ever written to the pipe, so `read` returns only when our end closes.
  const watchdog = spawn("/bin/sh", ["-c", 'read _; kill -s KILL -- "-$1"', "pi-hub-watchdog", String(pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.on("error", () => {});
  const release = (): unknown => watchdog.stdin?.destroy();
  ended.then(release, release);
}
