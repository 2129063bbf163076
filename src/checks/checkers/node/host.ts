import { fileStamp } from "../../../platform/stamp.ts";
import type { Caller } from "../../../protocol/rpc.ts";
import { WarmChild } from "../../../protocol/warm-child.ts";
import { cacheFolder } from "../cache-folder.ts";
import type { CheckerResult } from "../checker.ts";
import { projectNode } from "../project-node.ts";
import type { ChildResult, NodeToolsApi } from "./api.ts";

/** Without these, V8 lets the heap of a busy child grow to twice the size, for no gain in speed. */
const HEAP_FLAGS = ["--max-semi-space-size=4", "--heap-growing-percent=20"];
const CHILD_ENV = {
  // The same for glibc, which would keep a pool of freed memory for each compiler thread.
  MALLOC_ARENA_MAX: "1",
  // With CI set, typescript-eslint would assume a single run and check later texts against the first.
  TSESTREE_SINGLE_RUN: "false",
};

/** Node cannot unload a module, so the child is replaced when a file that it loaded changes. */
export class NodeToolHost {
  readonly #root: string;
  readonly #child = new WarmChild<NodeToolsApi>(() => {
    const runtime = projectNode({ ...CHILD_ENV, NODE_COMPILE_CACHE: this.#compileCache });
    return { script: "node-tools.cjs", nodeFlags: HEAP_FLAGS, runtime };
  });
  readonly #loadedStamps = new Map<string, string>();
  readonly #knownConfigs = new Set<string>();
  #compileCache: string | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  /** `configFiles` are the files that decide what the tool does with this request. */
  check<M extends "prettier" | "eslint">(
    tool: M,
    request: Omit<NodeToolsApi[M]["params"], "configStamp">,
    configFiles: string[],
    signal: AbortSignal,
  ): Promise<CheckerResult> {
    const attempt = async (child: Caller<NodeToolsApi>): Promise<ChildResult> => {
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
    };
    return this.#child.inTurn(async (child) => {
      // The cache only speeds up the start.
      this.#compileCache ??= await cacheFolder("node", this.#root);
      if ([...this.#loadedStamps].some(([file, stamp]) => fileStamp(file) !== stamp)) this.#restart();
      let result = await attempt(child);
      if (result.needsNewChild) {
        this.#restart();
        result = await attempt(child);
      }
      return { findings: result.findings, ignored: result.ignored };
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
