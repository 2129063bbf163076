import { findOnPath, pathFolders, programEnvironment } from "../../platform/executables.ts";
import { type NodeRuntime, ownNode } from "../../platform/processes.ts";

/** The Node that the user runs the project's tools with, else our own. */
export function projectNode(moreEnv: NodeJS.ProcessEnv = {}): NodeRuntime {
  const folders = pathFolders();
  const [command] = findOnPath("node", folders);
  // A `.cmd` shim cannot pass on the IPC channel.
  const node = command && !/\.(cmd|bat)$/i.test(command) ? { command, env: programEnvironment(folders) } : ownNode();
  return { command: node.command, env: { ...node.env, ...moreEnv } };
}
