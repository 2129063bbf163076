import { readFileSync } from "node:fs";
import type TypeScript from "typescript-api";
import { fileStamp } from "../../platform/stamp.ts";
import { decodeText } from "../../platform/text.ts";

export type ParseOptions = TypeScript.ScriptTarget | TypeScript.CreateSourceFileOptions;

/** The tree that the editor's own project holds for a file, if it will stay as it is. */
export type Lender = (fileName: string) => TypeScript.SourceFile | undefined;

interface Entry {
  /** The tree of the text on disk, and how the file looked when that was read. */
  onDisk?: { stamp: string; tree: TypeScript.SourceFile; checkedInRound: number };
  /** The last few trees, so that the text before an edit need not be parsed again. */
  recent: TypeScript.SourceFile[];
}

const RECENT_VERSIONS = 2;

/** The syntax trees of one project. It asks the disk, not a watcher, so a tree is never older than the round. */
export class SyntaxTrees {
  readonly #ts: typeof TypeScript;
  readonly #lender: Lender;
  readonly #entries = new Map<string, Entry>();
  #round = 0;

  constructor(ts: typeof TypeScript, lender: Lender) {
    this.#ts = ts;
    this.#lender = lender;
  }

  /** From here on, each file is looked at on disk once more. */
  startRound(): void {
    this.#round++;
  }

  fromDisk(fileName: string, options: ParseOptions): TypeScript.SourceFile | undefined {
    const entry = this.#entry(fileName);
    if (entry.onDisk?.checkedInRound === this.#round) return entry.onDisk.tree;
    const stamp = fileStamp(fileName);
    const known = entry.onDisk?.stamp === stamp ? entry.onDisk.tree : undefined;
    const text = known || !stamp ? undefined : readText(fileName);
    const tree = text === undefined ? known : this.fromText(fileName, text, options);
    entry.onDisk = tree && { stamp, tree, checkedInRound: this.#round };
    return tree;
  }

  fromText(fileName: string, text: string, options: ParseOptions): TypeScript.SourceFile {
    const entry = this.#entry(fileName);
    let tree = entry.recent.find((candidate) => candidate.text === text);
    if (!tree && entry.recent.length === 0) {
      const offered = this.#lender(fileName);
      if (offered?.text === text) tree = offered;
    }
    tree ??= this.#ts.createSourceFile(fileName, text, options);
    entry.recent = [tree, ...entry.recent.filter((other) => other !== tree)].slice(0, RECENT_VERSIONS);
    return tree;
  }

  #entry(fileName: string): Entry {
    const entry = this.#entries.get(fileName) ?? { recent: [] };
    this.#entries.set(fileName, entry);
    return entry;
  }
}

function readText(fileName: string): string | undefined {
  try {
    return decodeText(readFileSync(fileName));
  } catch {
    return undefined;
  }
}
