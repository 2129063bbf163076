import { spawn } from "node:child_process";
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import { distFile } from "../install.ts";
import { endProcessTree, type NodeRuntime, OWN_PROCESS_GROUP, ownNode } from "../platform/processes.ts";
import { textEnd } from "../platform/text.ts";

export interface ChildOptions {
  /** A file in `dist`. */
  script: string;
  args?: string[];
  nodeFlags?: string[];
  cwd?: string;
  runtime?: NodeRuntime;
}

export interface Child {
  pid: number | undefined;
  /** Not yet listening. It is disposed when the child ends, which rejects the calls in flight. */
  connection: MessageConnection;
  /** Resolves with how the child ended and the last thing that it printed. */
  ended: Promise<string>;
  /** Asks the child to finish up and exit. */
  stop(): void;
  /** Ends the child and its descendants at once. */
  kill(): void;
}

/** Starts one of our scripts with JSON-RPC on Node's IPC channel, which nothing that it prints can disturb. */
export function startChild({ script, args = [], nodeFlags = [], cwd, runtime = ownNode() }: ChildOptions): Child {
  const child = spawn(runtime.command, [...nodeFlags, distFile(script), ...args], {
    ...OWN_PROCESS_GROUP,
    cwd,
    env: runtime.env,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  let lastOutput = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    lastOutput = textEnd(lastOutput + text, 500);
  });
  const kill = (): void => {
    if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) endProcessTree(child.pid);
  };
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("exit", (code, signal) => resolve(`${signal ?? `exit code ${code}`} ${lastOutput}`.trim()));
  }).finally(() => connection.dispose());
  const stop = (): void => {
    if (child.connected) child.disconnect();
  };
  return { pid: child.pid, connection, ended, stop, kill };
}

const LAST_WORK_MS = 5000;

/**
 * The child's end of `startChild`, not yet listening. The channel closes when the parent stops the child, exits or is
 * killed; the child then gets a moment for `beforeExit` and exits.
 */
export function connectToParent(beforeExit?: () => Promise<void> | void): MessageConnection {
  const connection = createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process));
  const exit = async (): Promise<void> => {
    setTimeout(() => process.exit(1), LAST_WORK_MS);
    connection.dispose();
    await beforeExit?.();
    process.exit(0);
  };
  process.stderr.on("error", () => {});
  if (process.connected) process.once("disconnect", exit);
  else setImmediate(exit);
  return connection;
}
