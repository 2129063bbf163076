import { join } from "node:path";
import type { SectionName } from "./schema.ts";

export type Scope = "user" | "workspace";
export type JsonObject = Record<string, unknown>;

/** Where the two scopes live: Pi's agent directory and the session's root. */
export interface SettingsLocation {
  agentDir: string;
  root?: string;
}

export interface Layer {
  file: string;
  scope: Scope;
  /** For another tool's file: the section that it feeds, and how its keys map onto ours. */
  foreign?: { section: SectionName; pick(json: JsonObject): JsonObject };
}

/** Every file that holds settings, weakest first. */
export function layersOf({ agentDir, root }: SettingsLocation): Layer[] {
  const user: Layer[] = [
    foreign("user", join(agentDir, "xl0-lovely-ide.json"), "ide"),
    foreign("user", join(agentDir, "settings.json"), "checks", ({ piLensRenderer }) => ({ piLensRenderer })),
    foreign("user", join(agentDir, "sourcelens", "config.json"), "index"),
    { scope: "user", file: join(agentDir, "pi-hub.json") },
  ];
  if (root === undefined) return user;
  return [
    ...user,
    foreign("workspace", join(root, ".pi", "xl0-lovely-ide.json"), "ide"),
    foreign("workspace", join(root, ".pi-lens.json"), "checks"),
    foreign("workspace", join(root, ".codelens", "config.json"), "index", codeLensExclusions),
    foreign("workspace", join(root, ".pi", "sourcelens", "config.json"), "index"),
    { scope: "workspace", file: join(root, ".pi", "pi-hub.json") },
  ];
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function foreign(
  scope: Scope,
  file: string,
  section: SectionName,
  pick = (json: JsonObject): JsonObject => json,
): Layer {
  return { scope, file, foreign: { section, pick } };
}

function codeLensExclusions(json: JsonObject): JsonObject {
  const index = isJsonObject(json.index) ? json.index : {};
  return { exclude: [index.exclude_paths, index.exclude, json.exclude_paths].flatMap((paths) => paths ?? []) };
}
