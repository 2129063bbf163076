import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deepestHolder, foldersUp } from "./paths.ts";

/** The linked git worktree that `cwd` lies in, else the deepest of a window's `folders` that holds it. */
export function windowRoot(folders: readonly string[], cwd: string): string | undefined {
  const folder = deepestHolder(folders, cwd);
  return folder && (linkedWorktree(cwd, folder) ?? folder);
}

/** With no editor, the folder that a session started in takes the workspace folder's place. */
export function standaloneRoot(cwd: string): string {
  return linkedWorktree(cwd) ?? cwd;
}

export function isLinkedWorktree(folder: string): boolean {
  try {
    // A submodule has a `.git` file too, which points into `modules` instead.
    return /^gitdir: .*[\\/]worktrees[\\/][^\\/]+\s*$/.test(readFileSync(join(folder, ".git"), "utf8"));
  } catch {
    return false;
  }
}

function linkedWorktree(cwd: string, top?: string): string | undefined {
  return [...foldersUp(cwd, top)].find(isLinkedWorktree);
}
