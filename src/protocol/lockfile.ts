import { existsSync, readlinkSync } from "node:fs";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { homedir, hostname } from "node:os";
import { join } from "node:path";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";
import { isProcessAlive } from "../platform/processes.ts";
import { decodeText } from "../platform/text.ts";
import { PROTOCOL_VERSION } from "./ide.ts";

const MAX_LOCKFILE_BYTES = 1024 * 1024;

export type Lockfile = Static<typeof Lockfile>;
const Lockfile = Type.Object({
  protocol: Type.Literal("pi-ide"),
  version: Type.Number(),
  port: Type.Integer({ minimum: 1, maximum: 65_535 }),
  token: Type.String(),
  workspaces: Type.Array(Type.String()),
  pid: Type.Optional(Type.Integer({ minimum: 1 })),
  ide: Type.Optional(Type.String()),
  /** Ours: where `pid` means something. */
  pidNamespace: Type.Optional(Type.String()),
  /** Ours: equals `WINDOW_VARIABLE` in this window's terminals, and outlasts a reload. */
  window: Type.Optional(Type.String()),
});

export const WINDOW_VARIABLE = "PI_HUB_WINDOW";

export type LockfileEntry = { file: string; lock: Lockfile } | { file: string; lock?: undefined; fault: string };

export function lockFolder(): string {
  return join(homedir(), ".pi", "ide");
}

export function describeServer(server: Pick<Lockfile, "port" | "token" | "workspaces" | "ide" | "window">): Lockfile {
  return { protocol: "pi-ide", version: PROTOCOL_VERSION, ...server, pid: process.pid, pidNamespace: pidNamespace() };
}

export async function readLockfiles(folder: string): Promise<LockfileEntry[]> {
  const names = await readdir(folder).catch(() => []);
  return Promise.all(names.filter((name) => name.endsWith(".lock")).map((name) => readLockfile(join(folder, name))));
}

/** Deletes the lockfiles of servers that are known to be dead. One that names no namespace may live in a container. */
export async function clearStaleLockfiles(folder: string): Promise<void> {
  for (const { file, lock } of await readLockfiles(folder)) {
    if (lock?.pid === undefined || lock.pidNamespace !== pidNamespace()) continue;
    if (!isProcessAlive(lock.pid)) await rm(file, { force: true });
  }
}

async function readLockfile(file: string): Promise<LockfileEntry> {
  try {
    const stats = await stat(file);
    if (!stats.isFile() || stats.size > MAX_LOCKFILE_BYTES) return { file, fault: "it is not a file of under 1 MiB" };
    const json: unknown = JSON.parse(decodeText(await readFile(file)));
    return Check(Lockfile, json) ? { file, lock: json } : { file, fault: "it is not a Pi IDE lockfile" };
  } catch (error) {
    // The parser's own message would quote the file, and with it the token.
    const code = (error as NodeJS.ErrnoException).code;
    return { file, fault: code ? `it cannot be read (${code})` : "it is half-written or not JSON" };
  }
}

function pidNamespace(): string {
  const link = "/proc/self/ns/pid";
  return `${hostname()} ${existsSync(link) ? readlinkSync(link) : process.platform}`;
}
