import type TypeScript from "typescript-api";
import { compilerName, pathFinder } from "./file-names.ts";
import { ProgramState } from "./program-state.ts";
import type { ProjectConfig } from "./project-config.ts";
import { type Lender, type ParseOptions, SyntaxTrees } from "./syntax-trees.ts";

/** Texts that stand in for the disk's, by canonical path. `null` hides a file. */
export type Overlay = ReadonlyMap<string, string | null>;
type TextOf = (name: string) => string | null | undefined;

interface Build {
  state: ProgramState;
  rootNames: readonly string[];
  hidden: ReadonlySet<string>;
  /** Every file that the compiler asked for, and the tree that it got. */
  supplied: Map<string, { options: ParseOptions; tree: TypeScript.SourceFile | undefined }>;
}

/**
 * Builds programs of one project for the disk with some texts swapped. They stand beside the editor's own program and
 * share its syntax trees, but neither sees the other's texts: not unsaved ones, and not ones that a watcher has yet to
 * notice.
 */
export class TypeProject {
  readonly #ts: typeof TypeScript;
  readonly #readConfig: () => ProjectConfig;
  readonly #lender: Lender;
  #config: ProjectConfig;
  #trees: SyntaxTrees;
  /** The newest first, and at most two. */
  #builds: Build[] = [];
  /** Lookups of package.json files, which the compiler repeats for every file of every program. */
  #manifests = new Map<string, string | undefined>();

  constructor(ts: typeof TypeScript, readConfig: () => ProjectConfig, lender: Lender) {
    this.#ts = ts;
    this.#readConfig = readConfig;
    this.#lender = lender;
    this.#config = readConfig();
    this.#trees = new SyntaxTrees(ts, lender);
  }

  /** Catches up with the disk. With `filesMoved`, without trusting the folders' times to show it. */
  refresh(filesMoved: boolean): void {
    const settingsChanged = this.#config.settingsChanged();
    if (settingsChanged) {
      this.#trees = new SyntaxTrees(this.#ts, this.#lender);
      this.#builds = [];
    }
    if (settingsChanged || filesMoved || this.#config.foldersChanged()) {
      this.#config = this.#readConfig();
      this.#manifests = new Map();
    }
    this.#trees.startRound();
  }

  /** A recent program again if nothing differs, so that its checker and findings are kept. */
  programFor(overlay: Overlay): ProgramState {
    const pathOf = pathFinder(overlay.keys());
    const textOf: TextOf = (name) => overlay.get(pathOf(name) ?? "");
    const treeOf = (name: string, options: ParseOptions): TypeScript.SourceFile | undefined => {
      const text = textOf(name);
      if (text === undefined) return this.#trees.fromDisk(name, options);
      return text === null ? undefined : this.#trees.fromText(name, text, options);
    };
    const names = [...overlay.keys()].map((path) => compilerName(path));
    const hidden = new Set(names.filter((name) => textOf(name) === null));
    const deleted = names.filter((name) => !hidden.has(name) && !this.#ts.sys.fileExists(name));
    const roots = new Set([
      ...this.#config.rootNames.filter((name) => hidden.size === 0 || textOf(name) !== null),
      ...deleted,
    ]);
    // A program remembers where imports led, which no longer holds once a file has come or gone.
    const hasSameFiles = ({ rootNames, supplied, hidden: wasHidden }: Build): boolean =>
      rootNames.length === roots.size &&
      rootNames.every((name) => roots.has(name)) &&
      names.every((name) => (hidden.has(name) ? !supplied.get(name)?.tree : !wasHidden.has(name)));
    const alike = this.#builds.filter(hasSameFiles);
    const same = alike.find(({ supplied }) =>
      [...supplied].every(([name, { options, tree }]) => treeOf(name, options) === tree),
    );
    if (same) {
      same.hidden = hidden;
      this.#builds = [same, ...this.#builds.filter((build) => build !== same)];
      return same.state;
    }

    const [old] = alike;
    const rootNames = old?.rootNames ?? [...roots];
    const supplied: Build["supplied"] = new Map();
    const host = this.#host(textOf, deleted, (name, options) => {
      const tree = treeOf(name, options);
      supplied.set(name, { options, tree });
      return tree;
    });
    const { options, references: projectReferences } = this.#config;
    const program = this.#ts.createProgram({
      rootNames,
      options,
      projectReferences,
      host,
      oldProgram: old?.state.program,
    });
    const state = new ProgramState(this.#ts, program);
    this.#builds = [{ state, rootNames, hidden, supplied }, ...this.#builds.slice(0, 1)];
    return state;
  }

  /** Each program holds all the types that were worked out in it. */
  forgetAllButLatest(): void {
    this.#builds.splice(1);
  }

  #host(
    textOf: TextOf,
    deleted: string[],
    getSourceFile: TypeScript.CompilerHost["getSourceFile"],
  ): TypeScript.CompilerHost {
    const { sys } = this.#ts;
    const manifests = this.#manifests;
    const readManifest = (name: string): string | undefined => {
      if (!manifests.has(name)) manifests.set(name, sys.readFile(name));
      return manifests.get(name);
    };
    const isManifest = (name: string): boolean => name.endsWith("/package.json");
    const heldDeleted = (folder: string): boolean => deleted.some((name) => name.startsWith(`${folder}/`));
    return Object.assign(this.#ts.createCompilerHost(this.#config.options), {
      getSourceFile,
      readFile: (name: string) => (isManifest(name) ? readManifest(name) : sys.readFile(name)),
      fileExists(name: string): boolean {
        const text = textOf(name);
        if (text !== undefined) return text !== null;
        return isManifest(name) ? readManifest(name) !== undefined : sys.fileExists(name);
      },
      directoryExists: (folder: string) => sys.directoryExists(folder) || heldDeleted(folder),
      // The sources of referenced projects, which may never have been built.
      useSourceOfProjectReferenceRedirect: () => true,
    });
  }
}
