import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createFilesMatcher, parseTsconfig, type TsConfigJsonResolved } from "get-tsconfig";
import { canonicalPath } from "../../../platform/paths.ts";

const TYPESCRIPT_FILE = /\.([cm]?ts|tsx)$/i;

/**
 * The tsconfig that holds `path`: of `candidates`, nearest first, or of the projects that they refer to. A TypeScript
 * file that none lists may still be imported, so it goes to the nearest project with files, whose compiler will know.
 */
export function findProject(path: string, candidates: Iterable<string>): string | undefined {
  let nearestWithFiles: string | undefined;
  const seen = new Set<string>();
  const search = (file: string): string | undefined => {
    if (seen.has(file)) return undefined;
    seen.add(file);
    const config = readTsconfig(file);
    // The compiler is the one to say what is wrong with a broken tsconfig.
    if (!config) return TYPESCRIPT_FILE.test(path) ? file : undefined;
    if (createFilesMatcher({ path: file, config })(path)) return file;
    const listsNothing = (config.files ?? config.include) && !config.files?.length && !config.include?.length;
    if (!listsNothing) nearestWithFiles ??= file;
    return firstOf(referencesOf(file, config), search);
  };
  return firstOf(candidates, search) ?? (TYPESCRIPT_FILE.test(path) ? nearestWithFiles : undefined);
}

export function hasReferences(file: string): boolean {
  return Boolean(readTsconfig(file)?.references?.length);
}

function readTsconfig(file: string): TsConfigJsonResolved | undefined {
  try {
    const config = parseTsconfig(file);
    const lists = [config.files, config.include, config.exclude, config.references?.map(({ path }) => path)];
    return lists.every((list = []) => list.every((item) => typeof item === "string")) ? config : undefined;
  } catch {
    return undefined;
  }
}

function referencesOf(file: string, { references = [] }: TsConfigJsonResolved): string[] {
  return references
    .map(({ path }) => resolve(dirname(file), path))
    .map((target) => canonicalPath(target.endsWith(".json") ? target : join(target, "tsconfig.json")))
    .filter((target) => existsSync(target));
}

function firstOf(files: Iterable<string>, search: (file: string) => string | undefined): string | undefined {
  for (const file of files) {
    const found = search(file);
    if (found) return found;
  }
  return undefined;
}
