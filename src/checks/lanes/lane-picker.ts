import picomatch from "picomatch";
import { remembered } from "../../platform/collections.ts";
import { forEachPaced } from "../../platform/pace.ts";
import { displayPath, isWithin } from "../../platform/paths.ts";
import type { Settings } from "../../settings/schema.ts";
import type { SettingsStore } from "../../settings/store.ts";
import type { Checker } from "../checkers/checker.ts";
import { ProjectTools } from "../checkers/project-tools.ts";
import { recipeFor } from "../servers/find-server.ts";
import { DiskLane } from "./disk-lane.ts";
import { type CheckEditor, type Lane, type LaneContext, skippedLane } from "./lane.ts";
import { TextLane } from "./text-lane.ts";
import { toolRunner } from "./tool-runner.ts";

const NEEDS_EDITOR = skippedLane("lsp", "needs the editor");

/** Decides which files of a project are checked, and by which lanes. */
export class LanePicker {
  readonly #root: string;
  readonly #editor: CheckEditor | undefined;
  readonly #tools: ProjectTools;
  readonly #runTool = toolRunner();
  readonly #lanes = new WeakMap<Checker, Lane>();
  readonly #filters = new WeakMap<Settings["checks"], (path: string) => boolean>();

  constructor(root: string, settings: SettingsStore, editor: CheckEditor | undefined) {
    this.#root = root;
    this.#editor = editor;
    this.#tools = new ProjectTools({ root, settings });
  }

  isWanted(path: string, settings: Settings["checks"]): boolean {
    const filter = remembered(this.#filters, settings, () => patternFilter(settings));
    return path !== this.#root && isWithin(this.#root, path) && filter(displayPath(this.#root, path));
  }

  async lanesFor(path: string, context: LaneContext): Promise<Lane[]> {
    const { settings } = context;
    const tools = this.#tools.checkersFor(path).filter(({ row }) => settings[row]);
    const server = settings.lsp ? await this.#serverLane(path, context) : undefined;
    return [...(server ? [server] : []), ...tools.map((checker) => this.#toolLane(checker))];
  }

  /** Sorts `items` by the lanes that check their files. */
  async assign<T extends { path: string }>(items: T[], context: LaneContext): Promise<Map<Lane, T[]>> {
    const work = new Map<Lane, T[]>();
    await forEachPaced(items, context.signal, async (item) => {
      for (const lane of await this.lanesFor(item.path, context)) remembered(work, lane, () => []).push(item);
    });
    return work;
  }

  dispose(): void {
    this.#tools.dispose();
  }

  async #serverLane(path: string, context: LaneContext): Promise<Lane | undefined> {
    if (this.#editor) return this.#editor.laneFor(path, context);
    return recipeFor(path) ? NEEDS_EDITOR : undefined;
  }

  #toolLane(checker: Checker): Lane {
    const governs = (path: string): boolean => this.#tools.checkersFor(path).includes(checker);
    return remembered(this.#lanes, checker, () =>
      checker.reads === "text" ? new TextLane(checker, this.#runTool) : new DiskLane(checker, this.#runTool, governs),
    );
  }
}

function patternFilter({ includePatterns, excludePatterns }: Settings["checks"]): (path: string) => boolean {
  const matcher = (patterns: string[]): ((path: string) => boolean) =>
    picomatch(
      patterns.map((pattern) => pattern.replaceAll("\\", "/")),
      { dot: true },
    );
  const included = includePatterns.length > 0 ? matcher(includePatterns) : () => true;
  // In a monorepo every package has a node_modules of its own.
  const excluded = matcher(excludePatterns.map((pattern) => pattern.replace(/^(?=node_modules\/|\.git\/)/, "**/")));
  return (path) => included(path) && !excluded(path);
}
