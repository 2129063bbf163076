import { WarmChild } from "../../protocol/warm-child.ts";
import { WRITERS } from "./writers.ts";

/** Longer commands are refused. A heredoc that writes a large source file is a hundredth of this. */
const MAX_COMMAND_LENGTH = 4_000_000;
/** The child starts in a tenth of a second, so it need not hold its memory for long. */
const IDLE_MS = 2 * 60_000;
/** Most commands have neither a redirection to a file nor a writer's name, and need no parser. */
const MAY_WRITE = new RegExp(`>(?!&\\d+\\s|&\\d+$| ?/dev/null)|\\b(${[...WRITERS.keys()].join("|")})\\b`);

export interface ShellApi {
  filesWrittenBy: { params: { command: string; cwd: string }; result: string[] };
}

/** Reads bash commands with tree-sitter, in a child process. It runs neither the command nor any project code. */
export class ShellParser {
  readonly #child = new WarmChild<ShellApi>(
    () => ({
      script: "shell-parser.cjs",
      nodeFlags: ["--liftoff-only", "--max-semi-space-size=1"],
    }),
    IDLE_MS,
  );

  /**
   * The canonical paths of the files that `command` names as written, created, moved or removed, if it ran now in
   * `cwd`. Words that only running it would resolve are left out.
   */
  async filesWrittenBy(command: string, cwd: string, signal?: AbortSignal): Promise<string[]> {
    if (command.length > MAX_COMMAND_LENGTH) throw new Error("The command is longer than 4 million characters");
    return MAY_WRITE.test(command) ? this.#child.call("filesWrittenBy", { command, cwd }, signal) : [];
  }

  dispose(): void {
    this.#child.dispose();
  }
}
