import { fileStamp } from "../../../platform/stamp.ts";
import type { CheckerResult } from "../../checker.ts";
import { WarmChild } from "../../warm-child.ts";
import { projectNode } from "../project-node.ts";
import type { NodeToolsApi } from "./api.ts";

/** Node cannot unload a module, so the child is replaced when a file that it loaded changes. */
export class NodeToolHost {
  readonly #child = new WarmChild<NodeToolsApi>(() => {
    const { command, env } = projectNode();
    // With CI set, typescript-eslint would assume a single run and check later texts against the first.
    const runtime = { command, env: { ...env, TSESTREE_SINGLE_RUN: "false" } };
    return { script: "node-tools.cjs", nodeFlags: ["--max-semi-space-size=8"], runtime };
  });
  readonly #loadedStamps = new Map<string, string>();
  readonly #knownConfigs = new Set<string>();

  /** `configFiles` are the files that decide what the tool does with this request. */
  check<M extends "prettier" | "eslint">(
    tool: M,
    request: Omit<NodeToolsApi[M]["params"], "configStamp">,
    configFiles: string[],
    signal: AbortSignal,
  ): Promise<CheckerResult> {
    return this.#child.inTurn(async (child) => {
      if ([...this.#loadedStamps].some(([file, stamp]) => fileStamp(file) !== stamp)) this.#restart();
      this.#remember(configFiles);
      const configStamp = [tool, ...configFiles.map((file) => file + this.#loadedStamps.get(file))].join("\n");
      try {
        const result = await child.call(tool, { ...request, configStamp } as NodeToolsApi[M]["params"]);
        if (!this.#knownConfigs.has(configStamp)) this.#remember(await child.call("projectModules", {}));
        this.#knownConfigs.add(configStamp);
        return result;
      } catch (error) {
        // Node remembers a failed import, so the same child would fail again after the cause is mended.
        if (error !== signal.reason) this.#restart();
        throw error;
      }
    }, signal);
  }

  dispose(): void {
    this.#child.dispose();
  }

  #remember(files: string[]): void {
    for (const file of files) if (!this.#loadedStamps.has(file)) this.#loadedStamps.set(file, fileStamp(file));
  }

  #restart(): void {
    this.#child.stop();
    this.#loadedStamps.clear();
    this.#knownConfigs.clear();
  }
}
