import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { INSTALL_DIR } from "../../install.ts";
import { displayPath } from "../../platform/paths.ts";
import { fileStamp } from "../../platform/stamp.ts";
import { decodeText } from "../../platform/text.ts";
import { MOSTLY_OUTPUT } from "./rules.ts";
import { nameRulesOf } from "./spelling.ts";

const MAX_RULE_FILE_BYTES = 1024 * 1024;
const GIT_TIMEOUT_MS = 10_000;

/** A git checkout: a repository, a submodule or a linked worktree. */
export class Checkout {
  readonly top: string;
  readonly excludeFile: string;
  readonly indexFile: string;
  #tracked: { stamp: string; folders: Set<string> } | undefined;

  constructor(top: string) {
    const gitFolder = resolve(top, /^gitdir: (.*)/.exec(readRuleFile(join(top, ".git")))?.[1] ?? ".git");
    this.top = top;
    this.excludeFile = resolve(gitFolder, readRuleFile(join(gitFolder, "commondir")).trim(), "info", "exclude");
    this.indexFile = join(gitFolder, "index");
  }

  /** Whether git tracks anything in `folder`, which has one of the `MOSTLY_OUTPUT` names, below another folder. */
  tracksNested(folder: string): boolean {
    if (dirname(folder) === this.top) return false;
    const stamp = fileStamp(this.indexFile);
    if (this.#tracked?.stamp !== stamp) this.#tracked = { stamp, folders: this.#listTrackedFolders() };
    return this.#tracked.folders.has(nameRulesOf().composed(displayPath(this.top, folder)));
  }

  #listTrackedFolders(): Set<string> {
    const folders = new Set<string>();
    const patterns = [...MOSTLY_OUTPUT].map((name) => `*/${name}/*`);
    for (const file of this.#git("ls-files", "-z", "--", ...patterns).split("\0")) {
      for (let end = file.indexOf("/"); end >= 0; end = file.indexOf("/", end + 1)) folders.add(file.slice(0, end));
    }
    return folders;
  }

  #git(...args: string[]): string {
    try {
      // A repository's own configuration may name a file system monitor, which is a command.
      return execFileSync("git", ["-C", this.top, "-c", "core.fsmonitor=", ...args], {
        // Windows looks for a program in the working directory first, and the project could have a `git.exe`.
        cwd: INSTALL_DIR,
        encoding: "utf8",
        stdio: ["ignore", "pipe", "ignore"],
        timeout: GIT_TIMEOUT_MS,
        maxBuffer: Number.POSITIVE_INFINITY,
        windowsHide: true,
      });
    } catch {
      // Without git nothing is known to be tracked, and the status names the folders that were skipped.
      return "";
    }
  }
}

/** The text of one of git's small files, or nothing if it is not such a file. */
export function readRuleFile(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_RULE_FILE_BYTES ? decodeText(readFileSync(file)) : "";
  } catch {
    return "";
  }
}
