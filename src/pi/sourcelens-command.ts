import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { errorMessage } from "../platform/text.ts";
import type { HubApi } from "../protocol/methods.ts";
import type { Caller } from "../protocol/rpc.ts";

interface Action {
  path?: "<path>" | "[path]";
  description: string;
  run(hub: Caller<HubApi>, path: string): Promise<{ text: string }>;
}

const MAX_COMPLETIONS = 50;

const ACTIONS: Record<string, Action> = {
  status: {
    path: "[path]",
    description: "Show coverage and freshness, and what is left out",
    run: (hub, path) => hub.call("source/status", path ? { path } : {}),
  },
  index: {
    path: "<path>",
    description: "Index a file or folder now",
    run: (hub, path) => hub.call("source/index", { path }),
  },
  refresh: {
    path: "<path>",
    description: "Analyse a file or folder again, changed or not",
    run: (hub, path) => hub.call("source/index", { path, force: true }),
  },
  invalidate: {
    path: "<path>",
    description: "Forget a file or folder, without waiting for its new analysis",
    run: (hub, path) => hub.call("source/invalidate", { path }),
  },
  stats: { description: "Show the index's totals, size and memory", run: (hub) => hub.call("source/stats", {}) },
  config: { description: "Show the settings in force", run: (hub) => hub.call("source/config", {}) },
  help: { description: "Show this list", run: async () => ({ text: help() }) },
};

export function registerSourcelensCommand(pi: ExtensionAPI, hub: () => Caller<HubApi>): void {
  let cwd = process.cwd();
  pi.on("session_start", (_event, context) => {
    cwd = context.cwd;
  });
  pi.registerCommand("sourcelens", {
    description: "Inspect and refresh the source index",
    getArgumentCompletions: (typed) => complete(typed, cwd),
    async handler(args, { ui }) {
      const [, name, written = ""] = /^(\S*)\s*(.*)$/s.exec(args.trim() || "status") ?? [];
      const action = actionNamed(name);
      const path = written.replace(/^@?(["'])(.*)\1$/, "$2");
      if (!action || (action.path === "<path>" && !path)) return ui.notify(help(), "warning");
      try {
        ui.notify((await action.run(hub(), path)).text, "info");
      } catch (error) {
        ui.notify(errorMessage(error), "error");
      }
    },
  });
}

function actionNamed(name = ""): Action | undefined {
  return Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
}

function help(): string {
  const usages = Object.entries(ACTIONS).map(
    ([name, { path = "", description }]) => `/sourcelens ${`${name} ${path}`.padEnd(18)} ${description}`,
  );
  return usages.join("\n");
}

/** Each value replaces all the arguments. */
function complete(typed: string, cwd: string): AutocompleteItem[] | null {
  const [, name, folder = "", start = ""] = /^(\S+) +(.*\/)?(.*)$/.exec(typed) ?? [];
  if (name === undefined) {
    return Object.entries(ACTIONS)
      .filter(([label]) => label.startsWith(typed))
      .map(([label, { path, description }]) => ({ value: path ? `${label} ` : label, label, description }));
  }
  if (!actionNamed(name)?.path) return null;
  try {
    return readdirSync(resolve(cwd, folder), { withFileTypes: true })
      .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""))
      .filter((label) => label.startsWith(start) && (start !== "" || !label.startsWith(".")))
      .slice(0, MAX_COMPLETIONS)
      .map((label) => ({ value: `${name} ${folder}${label}`, label }));
  } catch {
    // The folder is still being typed.
    return null;
  }
}
