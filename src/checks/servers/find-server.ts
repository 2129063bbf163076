import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { findOnPath, programEnvironment, searchFolders } from "../../platform/executables.ts";
import { canonicalPath, foldersUp, isWithin } from "../../platform/paths.ts";
import { findCompiler, findPackage, packageOf } from "../node-packages.ts";
import { NATIVE_TYPESCRIPT, RECIPES, type Recipe } from "./recipes.ts";

export interface ServerSearch {
  /** The project's folders. Nothing in them, or reached through them, is ever run. */
  roots: readonly string[];
  /** From the user's own settings. */
  extraPath: readonly string[];
}

export type ServerLookup =
  | { kind: "found"; recipe: Recipe; launch: ServerLaunch }
  | { kind: "missing"; recipe: Recipe; reason: string }
  | { kind: "unknownLanguage" };

export interface ServerLaunch {
  /** The executable's real path. */
  command: string;
  args: string[];
  /** The path that it was found under. Rustup and other version managers tell their tools apart by it. */
  argv0: string;
  /** Its PATH holds trusted folders alone, since a script finds its interpreter there. */
  env: NodeJS.ProcessEnv;
}

/** The language server for `path` that is installed outside the project. It runs nothing. */
export function findServer(path: string, { roots, extraPath }: ServerSearch): ServerLookup {
  const recipe = recipeFor(path);
  if (!recipe) return { kind: "unknownLanguage" };
  const projects = roots.map(canonicalPath);
  const trusted = (place: string): boolean => !leadsThroughProject(place, projects);
  const folders = searchFolders(extraPath).filter(trusted);
  for (const { command, args } of recipe.servers) {
    for (const argv0 of findOnPath(command, folders)) {
      if (!trusted(argv0) || (recipe === NATIVE_TYPESCRIPT && !isNativeCompiler(argv0))) continue;
      const launch = { command: canonicalPath(argv0), args: [...args], argv0, env: programEnvironment(folders) };
      return { kind: "found", recipe, launch };
    }
  }
  const commands = recipe.servers.map(({ command }) => command).join(" or ");
  const needed = recipe === NATIVE_TYPESCRIPT ? `${commands} 7 or later` : commands;
  return { kind: "missing", recipe, reason: `${recipe.language} needs ${needed}, installed outside the project` };
}

export function recipeFor(path: string): Recipe | undefined {
  const name = basename(path).toLowerCase();
  const matches = ({ files }: Recipe): boolean => files.includes(name) || files.includes(extname(name));
  return matches(NATIVE_TYPESCRIPT) && usesTypeScript7(path) ? NATIVE_TYPESCRIPT : RECIPES.find(matches);
}

/** Whether the compiler that is installed for `path` is version 7 or later. It runs nothing. */
export function usesTypeScript7(path: string): boolean {
  return (findCompiler(dirname(path))?.major ?? 0) >= 7;
}

/** The command lies in its package, or on Windows is a shim beside the global `node_modules`. */
function isNativeCompiler(tsc: string): boolean {
  const owner = /\.cmd$/i.test(tsc) ? findPackage("typescript", dirname(tsc)) : packageOf(canonicalPath(tsc));
  return owner?.name === "typescript" && owner.major >= 7;
}

/** Every link on the way counts: whoever controls one of them chooses the program. A loop of links is refused too. */
function leadsThroughProject(path: string, roots: string[], followed: string[] = []): boolean {
  return [...foldersUp(path)].some((step) => {
    const place = join(canonicalPath(dirname(step)), basename(step));
    if (/[\\/]node_modules[\\/]\.bin$/i.test(place)) return true;
    if (roots.some((root) => isWithin(root, place) || isWithin(root, canonicalPath(step)))) return true;
    const target = linkTarget(place);
    if (target === undefined) return false;
    return followed.includes(place) || leadsThroughProject(target, roots, [...followed, place]);
  });
}

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? resolve(dirname(path), readlinkSync(path))
      : undefined;
  } catch {
    return undefined;
  }
}
