import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { replaceFile } from "./atomic-file.ts";

export const OWNER_ONLY_FILE = 0o600;
export const OWNER_ONLY_FOLDER = 0o700;

/** A path in the folder where Pi Hub keeps all its state. */
export function statePath(...segments: string[]): string {
  return resolve(process.env.PI_HUB_DIR || join(homedir(), ".pi", "hub"), ...segments);
}

/** Pi's agent directory, as far as this process can see it. */
export function agentDir(): string {
  const configured = process.env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[\\/])/, homedir);
  return resolve(configured || join(homedir(), ".pi", "agent"));
}

/** The file that makes Pi load the editor's copy. Not in `extensions/pi-hub`, where a user may keep a clone. */
export function piManifest(agentDir: string): string {
  return join(agentDir, "extensions", "pi-hub-vscode", "package.json");
}

/** A short file name that stands for `identity`, such as a project's root. */
export function stateKey(identity: string): string {
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}

export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
}

/** Writes a file atomically, for its owner's eyes only. */
export async function writePrivateFile(file: string, data: string | Buffer, mode = OWNER_ONLY_FILE): Promise<void> {
  await makePrivateFolder(dirname(file));
  await replaceFile(file, data, mode);
}
