import { constants, setPriority } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { endProcessTree, OWN_PROCESS_GROUP } from "../../platform/processes.ts";
import { ellipsize } from "../../platform/text.ts";
import { watchProcessGroup } from "../../platform/watchdog.ts";
import { untilAborted } from "../../protocol/rpc.ts";

const MAX_OUTPUT_MB = 64;

export interface Command {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  /** For work that nobody is waiting on. */
  lowPriority?: boolean;
}

export interface Output {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Runs a tool to its end, without a shell. An abort, or our own death, ends it and all that it started. */
export async function runCommand(
  { command, args, cwd, env, input = "", lowPriority }: Command,
  signal: AbortSignal,
): Promise<Output> {
  // Loaded on first use, as it would otherwise be a fifth of the extension's activation.
  const { execa } = await import("execa");
  signal.throwIfAborted();
  const maxBuffer = MAX_OUTPUT_MB * 1e6;
  const options = { cwd, env, input, maxBuffer, extendEnv: false, reject: false, cleanup: false } as const;
  const running = execa(command, args, { ...OWN_PROCESS_GROUP, ...options });
  const { pid } = running;
  watchProcessGroup(pid, new Promise((resolve) => running.once("exit", resolve)));
  if (lowPriority && pid !== undefined) lowerPriority(pid);
  const result = await untilAborted(running, signal).catch((reason: unknown) => {
    if (pid !== undefined) endProcessTree(pid);
    throw reason;
  });
  const { exitCode, stdout = "", stderr = "" } = result;
  if (result.isMaxBuffer) throw new Error(`it printed more than ${MAX_OUTPUT_MB} MB`);
  if (result.signal) throw new Error(`it was ended by ${result.signal} ${excerpt(stderr)}`.trim());
  if (exitCode === undefined) throw new Error(`it could not be started: ${result.originalMessage}`);
  return { exitCode, stdout, stderr };
}

/** The error for a run whose output says nothing that can be trusted. */
export function failure({ exitCode, stdout, stderr }: Output, problem = "it failed"): Error {
  return new Error(`${problem} (exit code ${exitCode}): ${excerpt(`${stderr}\n${stdout}`) || "no output"}`);
}

function excerpt(output: string): string {
  const text = stripVTControlCharacters(output)
    .replace(/^.*(\d (DEBUG|INFO) |\[DEBUG\]).*$/gm, "")
    .trim();
  // A Python traceback names its cause last.
  const cause = /^Traceback \(/m.test(text) ? text.slice(text.lastIndexOf("\n") + 1) : text;
  return ellipsize(cause.replace(/\s+/g, " "), 400);
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It has ended already, or inherited a priority that is lower still.
  }
}
