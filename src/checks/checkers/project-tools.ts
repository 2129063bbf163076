import type { SettingsStore } from "../../settings/store.ts";
import type { Checker } from "./checker.ts";
import { ConfigSearch } from "./config-search.ts";
import { commandTool } from "./linters/command-tool.ts";
import { LINTERS } from "./linters/table.ts";
import { NodeToolHost } from "./node/host.ts";
import { eslint, prettier } from "./node/tools.ts";
import type { Tool, ToolContext } from "./tool.ts";
import { tsc } from "./tsc/tool.ts";

export { NotInstalledError } from "./not-installed.ts";

const TOOLS: Tool[] = [prettier, eslint, ...LINTERS.map(commandTool), tsc];

/** The formatter, linters and compiler that one project configures. */
export class ProjectTools {
  readonly #context: ToolContext;
  readonly #disposed = new AbortController();
  readonly #checkers = new Map<string, Checker>();

  /** `root` is canonical. */
  constructor({ root, settings }: { root: string; settings: SettingsStore }) {
    const configs = new ConfigSearch(root);
    this.#context = { root, settings, configs, host: new NodeToolHost(root), disposed: this.#disposed.signal };
  }

  /**
   * The checkers that apply to the canonical `path`, whatever the settings turn off. It runs no project code. Files
   * that share a configuration get the same object.
   */
  checkersFor(path: string): Checker[] {
    const folders = this.#context.configs.foldersAbove(path);
    return TOOLS.flatMap((tool) => {
      const config = tool.configFor(path, folders, this.#context);
      return config ? [this.#checker(tool, config)] : [];
    });
  }

  /** Whether `checker`, which applies to `path`, could start. It runs no project code. */
  isInstalled({ name }: Checker, path: string): boolean {
    return TOOLS.some((tool) => tool.name === name && tool.isInstalled(path, this.#context));
  }

  /** Ends every tool that is running. */
  dispose(): void {
    this.#disposed.abort(new Error("Pi Hub is shutting down"));
    this.#context.host.dispose();
  }

  #checker({ row, name, reads, bind }: Tool, config: string): Checker {
    const key = `${name}:${config}`;
    const checker = this.#checkers.get(key) ?? { row, name, reads, check: bind(config, this.#context) };
    this.#checkers.set(key, checker);
    return checker;
  }
}
