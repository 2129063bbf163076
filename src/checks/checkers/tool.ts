import type { SettingsStore } from "../../settings/store.ts";
import type { Checker } from "./checker.ts";
import type { ConfigSearch } from "./config-search.ts";
import type { NodeToolHost } from "./node/host.ts";

/** What the tools of one project share. */
export interface ToolContext {
  root: string;
  settings: SettingsStore;
  configs: ConfigSearch;
  host: NodeToolHost;
  /** Aborts when the project's tools are disposed. */
  disposed: AbortSignal;
}

/** A kind of checker, and how to tell that a project uses it. */
export interface Tool extends Omit<Checker, "check"> {
  /** The config file that governs `path`, if the tool applies to it. `folders` are those above it. Runs nothing. */
  configFor(path: string, folders: string[], context: ToolContext): string | undefined;
  /** Whether there is a copy of it to run for `path`. Runs nothing. */
  isInstalled(path: string, context: ToolContext): boolean;
  /** The `check` of the files that `config` governs. */
  bind(config: string, context: ToolContext): Checker["check"];
}
