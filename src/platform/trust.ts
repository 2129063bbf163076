// A person's consent to run a folder's tools, for hubs that have no editor to ask.
import { readFileSync } from "node:fs";
import { canonicalPath, isWithin } from "./paths.ts";
import { stateKey, statePath, writePrivateFile } from "./state.ts";
import { printable } from "./text.ts";

export type Trust = "granted" | "refused" | "unasked";

export function rememberedTrust(root: string): Trust {
  try {
    const consent: { version?: unknown; granted?: unknown } = JSON.parse(readFileSync(consentFile(root), "utf8"));
    if (consent.version !== 1) return "unasked";
    return consent.granted === true ? "granted" : "refused";
  } catch {
    return "unasked";
  }
}

export function trustQuestion(root: string): string {
  return `Let Pi Hub run the formatter, linters and compiler of ${printable(root)}? That runs the project's own code. Your answer is remembered.`;
}

/** Call this only with a person's own answer. No method of the hub leads here. */
export function rememberTrust(root: string, granted: boolean): Promise<void> {
  return writePrivateFile(consentFile(root), JSON.stringify({ version: 1, root, granted }));
}

/** `PI_HUB_TRUST=1` covers the folder that the process started in. Children inherit that folder in place of the 1. */
export function isTrustedByEnvironment(folder: string): boolean {
  if (process.env.PI_HUB_TRUST === "1") {
    process.env.PI_HUB_TRUSTED_FOLDER = canonicalPath(process.cwd());
    delete process.env.PI_HUB_TRUST;
  }
  const trusted = process.env.PI_HUB_TRUSTED_FOLDER;
  return !!trusted && isWithin(trusted, canonicalPath(folder));
}

/** The same, for a server whose clients choose folders: after this, the environment covers none of them. */
export function takeEnvironmentTrust(folder: string): boolean {
  const trusted = isTrustedByEnvironment(folder);
  delete process.env.PI_HUB_TRUSTED_FOLDER;
  return trusted;
}

function consentFile(root: string): string {
  return statePath("trust", `${stateKey(root)}.json`);
}
