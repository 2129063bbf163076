import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import type TypeScript from "typescript-api";
import { foldersUp } from "../../platform/paths.ts";

/** A declaration file stands for a module's shape, so it must hold every type and no comment. */
const SHAPE_OPTIONS = { stripInternal: false, removeComments: true, declarationMap: false, outFile: undefined };

export interface ProjectConfig {
  options: TypeScript.CompilerOptions;
  rootNames: readonly string[];
  references: readonly TypeScript.ProjectReference[] | undefined;
  /** Whether a config file, a package manifest or the installed packages have changed since it was read. */
  settingsChanged(): boolean;
  /** Whether a file has come or gone in one of its folders since. */
  foldersChanged(): boolean;
}

export function readProjectConfig(ts: typeof TypeScript, file: string): ProjectConfig {
  const configFiles = [file];
  const parsed = ts.getParsedCommandLineOfConfigFile(file, undefined, {
    ...ts.sys,
    readFile(path) {
      configFiles.push(path);
      return ts.sys.readFile(path);
    },
    onUnRecoverableConfigFileDiagnostic() {},
  });
  if (!parsed) throw new Error(`${file} cannot be read`);
  const referenced = (parsed.projectReferences ?? []).map((reference) => ts.resolveProjectReferencePath(reference));
  // Assigned, not spread: the options carry hidden properties that module resolution needs.
  const options = Object.assign(parsed.options, SHAPE_OPTIONS);
  return watched(dirname(file), [...configFiles, ...referenced], options, parsed.fileNames, parsed.projectReferences);
}

/** Files that no config holds, under the options that the editor gives such files. */
export function looseFilesConfig(options: TypeScript.CompilerOptions, rootNames: string[]): ProjectConfig {
  return watched(dirname(rootNames[0] ?? ""), [], { ...options, ...SHAPE_OPTIONS }, rootNames, undefined);
}

function watched(
  folder: string,
  configFiles: string[],
  options: ProjectConfig["options"],
  rootNames: ProjectConfig["rootNames"],
  references: ProjectConfig["references"],
): ProjectConfig {
  const packages = [...foldersUp(folder)].flatMap((above) =>
    ["package.json", "node_modules", join("node_modules", "@types")].map((name) => join(above, name)),
  );
  const parents = new Set(rootNames.map((name) => join(name, "..")));
  const folders = [...parents].flatMap((parent) => [...foldersUp(parent, join(folder))]);
  return {
    options,
    rootNames,
    references,
    settingsChanged: changeDetector([...configFiles, ...packages]),
    foldersChanged: changeDetector(folders),
  };
}

function changeDetector(paths: string[]): () => boolean {
  const stampOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const stamps = [...new Set(paths)].map((path) => ({ path, stamp: stampOf(path) }));
  return () => stamps.some(({ path, stamp }) => stampOf(path) !== stamp);
}
