import { isAbsolute } from "node:path";
import { canonicalPath, deepestHolder } from "../platform/paths.ts";
import { isProcessAlive } from "../platform/processes.ts";
import { PROTOCOL_VERSION } from "./ide.ts";
import { type Lockfile, type LockfileEntry, readLockfiles, WINDOW_VARIABLE } from "./lockfile.ts";

/** An editor window that holds the client's working directory. */
export interface Endpoint {
  file: string;
  lock: Lockfile;
  /** The window's deepest folder that holds it. */
  root: string;
}

export interface PassedOver {
  file: string;
  reason: string;
}

export interface Discovery {
  /** Best first. */
  endpoints: Endpoint[];
  passedOver: PassedOver[];
}

export async function discover(folders: readonly string[], cwd: string): Promise<Discovery> {
  const entries = (await Promise.all(folders.map(readLockfiles))).flat();
  const verdicts = entries.map((entry) => judge(entry, canonicalPath(cwd)));
  return {
    endpoints: verdicts.filter((verdict) => "root" in verdict).sort(compareEndpoints),
    passedOver: verdicts.filter((verdict) => "reason" in verdict),
  };
}

/** Negative if `a` is the better match: the deeper root, then the window whose terminal we run in. */
export function compareEndpoints(a: Endpoint, b: Endpoint): number {
  return b.root.length - a.root.length || Number(ownsOurTerminal(b)) - Number(ownsOurTerminal(a));
}

/** A port can be reused by a later server, but a token cannot. */
export function endpointKey({ lock }: Endpoint): string {
  return `${lock.port} ${lock.token}`;
}

function ownsOurTerminal({ lock }: Endpoint): boolean {
  return lock.window !== undefined && lock.window === process.env[WINDOW_VARIABLE];
}

function judge(entry: LockfileEntry, cwd: string): Endpoint | PassedOver {
  const { file, lock } = entry;
  if (!lock) return { file, reason: entry.fault };
  if (lock.version !== PROTOCOL_VERSION) return { file, reason: `it speaks protocol version ${lock.version}` };
  if (lock.pid !== undefined && !isProcessAlive(lock.pid)) {
    return { file, reason: `its process ${lock.pid} has ended, or runs in another container` };
  }
  const root = deepestHolder(lock.workspaces.filter(isAbsolute).map(canonicalPath), cwd);
  if (root !== undefined) return { file, lock, root };
  return { file, reason: `it has other folders open (${lock.workspaces.join(", ") || "none"})` };
}
