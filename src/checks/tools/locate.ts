import { existsSync } from "node:fs";
import { join } from "node:path";
import { findOnPath, pathFolders } from "../../platform/executables.ts";
import { canonicalPath, foldersUp } from "../../platform/paths.ts";
import { type NodeRuntime, ownNode } from "../../platform/processes.ts";
import { parseSettings, readSettingsText } from "../../settings/jsonc.ts";

export interface NodePackage {
  folder: string;
  manifest: string;
  major: number;
  /** The script behind its first command. */
  bin: string | undefined;
}

/** The package that Node would load from `from`, read but not run. */
export function findPackage(name: string, from: string): NodePackage | undefined {
  for (const parent of foldersUp(from)) {
    const link = join(parent, "node_modules", name);
    if (!existsSync(join(link, "package.json"))) continue;
    return readPackage(canonicalPath(link));
  }
  return undefined;
}

export function readPackage(folder: string): NodePackage {
  const manifest = join(folder, "package.json");
  const { version, bin } = parseSettings(readSettingsText(manifest)).json;
  const [script] = typeof bin === "string" ? [bin] : Object.values(bin ?? {});
  return { folder, manifest, major: Number.parseInt(String(version), 10), bin: script && join(folder, script) };
}

/** The environment of a project's tools: ours, without what makes Electron act as Node. */
export function toolEnvironment(): NodeJS.ProcessEnv {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  return env;
}

/** The Node that the user runs the project's tools with, else our own. */
export function projectNode(): NodeRuntime {
  const [command] = findOnPath("node", pathFolders());
  // A `.cmd` shim cannot pass on the IPC channel.
  return command && !/\.(cmd|bat)$/i.test(command) ? { command, env: toolEnvironment() } : ownNode();
}
