import { WarmChild } from "../warm-child.ts";

/** Longer commands are refused. A heredoc that writes a large source file is a hundredth of this. */
const MAX_COMMAND_LENGTH = 4_000_000;

export interface ShellApi {
  filesWrittenBy: { params: { command: string; cwd: string }; result: string[] };
}

/** Reads bash commands with tree-sitter, in a child process. It runs neither the command nor any project code. */
export class ShellParser {
  readonly #child = new WarmChild<ShellApi>(() => ({
    script: "shell-parser.cjs",
    nodeFlags: ["--liftoff-only", "--max-semi-space-size=1"],
  }));

  /**
   * The canonical paths of the files that `command` names as written, created, moved or removed, if it ran now in
   * `cwd`. Words that only running it would resolve are left out.
   */
  async filesWrittenBy(command: string, cwd: string, signal?: AbortSignal): Promise<string[]> {
    if (command.length > MAX_COMMAND_LENGTH) throw new Error("The command is longer than 4 million characters");
    return this.#child.call("filesWrittenBy", { command, cwd }, signal);
  }

  dispose(): void {
    this.#child.dispose();
  }
}
