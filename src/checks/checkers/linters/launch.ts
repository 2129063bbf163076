import { dirname, join } from "node:path";
import { findOnPath, programEnvironment, searchFolders } from "../../../platform/executables.ts";
import { findPackage } from "../../node-packages.ts";
import { projectNode } from "../project-node.ts";
import type { Command } from "../run-command.ts";
import type { ToolContext } from "../tool.ts";
import type { Linter } from "./linter.ts";

export type Launch = Pick<Command, "command" | "args" | "env">;

const VIRTUAL_ENVIRONMENTS = [".venv", "venv", "env", ".env"];
const SCRIPTS_FOLDER = process.platform === "win32" ? "Scripts" : "bin";
const PYTHON_ENV = { PYTHONDONTWRITEBYTECODE: "1", PYTHONIOENCODING: "utf-8" };

/** How to start the project's copy of a linter for `path`, else the machine's. */
export function findLaunch(
  { name, program }: Pick<Linter, "name" | "program">,
  path: string,
  context: ToolContext,
): Launch | undefined {
  const above = context.configs.foldersAbove(path);
  const machine = searchFolders(context.settings.current.checks.extraPath);
  const inFolders = (command: string, folders: string[], env = {}, args: string[] = []): Launch | undefined => {
    const [found] = findOnPath(command, folders);
    return found ? { command: found, args, env: { ...programEnvironment(machine), ...env } } : undefined;
  };

  if ("npm" in program) {
    const bin = findPackage(program.npm, dirname(path))?.bin;
    return bin ? { ...projectNode(), args: [bin] } : inFolders(name, machine);
  }
  if ("python" in program) {
    const own = above.flatMap((folder) => VIRTUAL_ENVIRONMENTS.map((venv) => join(folder, venv)));
    const environments = [...own, process.env.VIRTUAL_ENV ?? []].flat().map((venv) => join(venv, SCRIPTS_FOLDER));
    return inFolders(program.python, [...environments, ...machine], PYTHON_ENV);
  }
  if ("gem" in program) {
    const holds = new RegExp(`^ {4}${program.gem} \\(`, "m");
    const locked = context.configs.nearest(above, [{ name: "Gemfile.lock", holds }]);
    const bundled = locked && inFolders("bundle", machine, { BUNDLE_FROZEN: "true" }, ["exec", program.gem]);
    return bundled || inFolders(program.gem, machine);
  }
  return inFolders(program.system, machine);
}
