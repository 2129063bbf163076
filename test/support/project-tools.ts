import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { INSTALL_DIR } from "../../src/install.ts";
import { findOnPath, pathFolders } from "../../src/platform/executables.ts";
import { scratchFolder } from "./scratch.ts";

/** Each package's name in a project, and which of this repository's packages it is. */
const NODE_TOOLS = { prettier: "prettier", eslint: "eslint", typescript: "typescript-api" };

/** Installs this repository's packages in `project` by link. `typescript-api` is TypeScript 5, `typescript` is 7. */
export function linkPackages(project: string, packages: Record<string, string> = NODE_TOOLS) {
  for (const [name, ours] of Object.entries(packages))
    linkPackage(project, name, realpathSync(join(INSTALL_DIR, "node_modules", ours)));
}

export function linkPackage(project: string, name: string, folder: string) {
  const link = join(project, "node_modules", name);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(folder, link, "junction");
}

/** A scratch folder that holds `files` and has `packages` installed. */
export function projectWithTools(files: Record<string, string | Uint8Array>, packages?: Record<string, string>) {
  const project = scratchFolder(files);
  linkPackages(project, packages);
  return project;
}

const leftOut = new Set<string>();
process.on("exit", () => {
  if (leftOut.size > 0) console.log(`Tests were left out for tools that are not installed: ${[...leftOut].join(", ")}`);
});

/** Whether to define the tests that need these commands. In CI they always are, so a missing tool fails them. */
export function hasTools(...commands: string[]) {
  const missing = commands.filter((command) => findOnPath(command, pathFolders()).next().done);
  if (process.env.CI === "true") return true;
  for (const command of missing) leftOut.add(command);
  return missing.length === 0;
}
