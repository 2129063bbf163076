import { existsSync } from "node:fs";
import { basename, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { foldersUp } from "../../platform/paths.ts";
import { Checkout, readRuleFile } from "./checkout.ts";
import { nameRulesOf } from "./spelling.ts";

const { ignoresCase, composed } = nameRulesOf();

interface IgnoreFile {
  /** The folder that its patterns are relative to. */
  base: string;
  name: string;
  patterns: Ignore;
}

/** Git's ignore rules as they stand in one folder. Paths are absolute. */
export class Gitignores {
  static readonly NONE = new Gitignores(undefined, []);

  readonly checkout: Checkout | undefined;
  /** Strongest first. */
  readonly #files: readonly IgnoreFile[];
  /** What these were made from, to tell when making them again would give the same. */
  #origin: { outer: Gitignores; texts: string } | undefined;

  private constructor(checkout: Checkout | undefined, files: readonly IgnoreFile[]) {
    this.checkout = checkout;
    this.#files = files;
  }

  /**
   * The rules that reach `root` from the folders above it, or `previous` if they are the same. A root that they ignore
   * was still asked for.
   */
  static above(root: string, previous?: Gitignores): Gitignores {
    let rules = Gitignores.NONE;
    for (const folder of [...foldersUp(root)].reverse()) {
      if (rules.against(folder, true)) rules = new Gitignores(rules.checkout, []);
      if (folder !== root) rules = rules.enter(folder, (name) => existsSync(join(folder, name)));
    }
    return previous && previous.#texts === rules.#texts ? previous : rules;
  }

  /** The rules inside `folder`, which these do not ignore. It is `previous` itself if nothing has changed. */
  enter(folder: string, holds: (name: string) => boolean, previous?: Gitignores): Gitignores {
    const checkout = holds(".git") ? new Checkout(folder) : undefined;
    if (!checkout && !this.checkout) return this;
    const own = holds(".gitignore") ? readRuleFile(join(folder, ".gitignore")) : "";
    const excluded = checkout && readRuleFile(checkout.excludeFile);
    const texts = JSON.stringify([own, excluded]);
    if (previous && previous.#origin?.outer === this && previous.#origin.texts === texts) return previous;
    const outer = checkout
      ? parse(folder, ".git/info/exclude", excluded)
      : this.#files.map((file) => admit(file, folder));
    const rules = new Gitignores(checkout ?? this.checkout, [...parse(folder, ".gitignore", own), ...outer]);
    rules.#origin = { outer: this, texts };
    return rules;
  }

  get #texts(): string {
    return this.#origin ? this.#origin.outer.#texts + this.#origin.texts : "";
  }

  /** The reason, if git ignores `path`. */
  against(path: string, isFolder: boolean): string | undefined {
    for (const file of this.#files) {
      const { ignored, unignored } = file.patterns.test(relativeTo(file, path, isFolder));
      if (unignored) return undefined;
      if (ignored) return `ignored by ${basename(file.base)}/${file.name} (index.respectGitignore)`;
    }
    return undefined;
  }
}

function parse(base: string, name: string, text: string | undefined): IgnoreFile[] {
  return text ? [{ base, name, patterns: noPatterns().add(text) }] : [];
}

function noPatterns(): Ignore {
  return ignore({ ignorecase: ignoresCase, allowRelativePaths: true });
}

/** A deeper file may bring back a folder that this one ignores. This one must then judge what is in it afresh. */
function admit(file: IgnoreFile, folder: string): IgnoreFile {
  const path = relativeTo(file, folder, true);
  if (!file.patterns.ignores(path)) return file;
  return {
    ...file,
    patterns: noPatterns()
      .add(file.patterns)
      .add(`!/${path.replace(/[\\*?[]/g, "\\$&")}`),
  };
}

function relativeTo({ base }: IgnoreFile, path: string, isFolder: boolean): string {
  const relative = path.slice(base.endsWith(sep) ? base.length : base.length + 1).replaceAll(sep, "/");
  return composed(relative) + (isFolder ? "/" : "");
}
