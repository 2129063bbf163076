import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { foldersUp, isWithin } from "../../platform/paths.ts";
import { fileStamp } from "../../platform/stamp.ts";
import { parseSettings, readSettingsText } from "../../settings/jsonc.ts";

/** A file that configures a tool: by its name alone, or only if its text passes a test. */
export type ConfigRule = string | { name: string; holds: RegExp | ((text: string) => boolean) };

/** A `package.json` that has `key` at its top level. */
export function packageKey(key: string): ConfigRule {
  return { name: "package.json", holds: (text) => text.includes(`"${key}"`) && key in parseSettings(text).json };
}

/** Finds the config files above a file. It asks the disk each time, so it is never stale, and it runs nothing. */
export class ConfigSearch {
  readonly #root: string;
  readonly #verdicts = new WeakMap<object, Map<string, { stamp: string; holds: boolean }>>();

  constructor(root: string) {
    this.#root = root;
  }

  /** The folders whose config counts for `path`, nearest first: up to the top of the repository, else to the root. */
  foldersAbove(path: string): string[] {
    if (!isWithin(this.#root, path) || path === this.#root) return [];
    const top = [...foldersUp(this.#root)].find((folder) => existsSync(join(folder, ".git")));
    return [...foldersUp(dirname(path), top ?? this.#root)];
  }

  nearest(folders: readonly string[], rules: readonly ConfigRule[]): string | undefined {
    for (const file of this.all(folders, rules)) return file;
    return undefined;
  }

  *all(folders: readonly string[], rules: readonly ConfigRule[]): Generator<string> {
    for (const folder of folders) {
      const prefix = folder.endsWith(sep) ? folder : folder + sep;
      for (const rule of rules) {
        const file = prefix + (typeof rule === "string" ? rule : rule.name);
        if (existsSync(file) && (typeof rule === "string" || this.holds(file, rule.holds))) yield file;
      }
    }
  }

  /** Whether the text of `file` passes `test`. */
  holds(file: string, test: RegExp | ((text: string) => boolean)): boolean {
    const verdicts = this.#verdicts.get(test) ?? new Map<string, { stamp: string; holds: boolean }>();
    this.#verdicts.set(test, verdicts);
    const stamp = fileStamp(file);
    const known = verdicts.get(file);
    if (known?.stamp === stamp) return known.holds;
    const text = readableText(file);
    const holds = test instanceof RegExp ? test.test(text) : test(text);
    verdicts.set(file, { stamp, holds });
    return holds;
  }
}

function readableText(file: string): string {
  try {
    return readSettingsText(file);
  } catch {
    return "";
  }
}
