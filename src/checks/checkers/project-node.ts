import { pathFolders, programEnvironment } from "../../platform/executables.ts";
import { type NodeRuntime, nodeOnPath, ownNode } from "../../platform/processes.ts";

/** The Node that the user runs the project's tools with, else our own. */
export function projectNode(moreEnv: NodeJS.ProcessEnv = {}): NodeRuntime {
  const command = nodeOnPath();
  const node = command ? { command, env: programEnvironment(pathFolders()) } : ownNode();
  return { command: node.command, env: { ...node.env, ...moreEnv } };
}
