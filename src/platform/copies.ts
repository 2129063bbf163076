// The editor keeps copies of the Pi half in the state folder. A process that runs from one leaves its pid there.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { INSTALL_DIR } from "../install.ts";
import { canonicalPath } from "./paths.ts";
import { isProcessAlive } from "./processes.ts";
import { OWNER_ONLY_FOLDER, statePath } from "./state.ts";

export function copiesFolder(): string {
  return statePath("copies");
}

/** Keeps the copy that this code runs from, if it is one, for as long as the process lives. */
export function holdOwnCopy(): void {
  if (canonicalPath(dirname(INSTALL_DIR)) !== canonicalPath(copiesFolder())) return;
  const mark = join(INSTALL_DIR, "users", String(process.pid));
  try {
    mkdirSync(dirname(mark), { recursive: true, mode: OWNER_ONLY_FOLDER });
    writeFileSync(mark, "", { flag: "wx" });
    process.once("exit", () => rmSync(mark, { force: true }));
  } catch {
    // It is held already, or the folder is read-only and so cannot be pruned either.
  }
}

export async function isCopyHeld(copy: string): Promise<boolean> {
  const pids = await readdir(join(copy, "users")).catch(() => []);
  return pids.some((pid) => isProcessAlive(Number(pid)));
}
