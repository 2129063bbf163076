import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersUp } from "../../platform/paths.ts";
import { findProject } from "../checkers/tsc/find-project.ts";

export const SCRIPT_FILE = /\.(?:[cm]?[jt]s|[jt]sx)$/i;

/** The tsconfig or jsconfig under which the editor sees a script. */
export function configOf(path: string): string | undefined {
  const above = (name: string): string[] =>
    [...foldersUp(dirname(path))].map((folder) => join(folder, name)).filter(existsSync);
  return findProject(path, above("tsconfig.json")) ?? above("jsconfig.json")[0];
}
