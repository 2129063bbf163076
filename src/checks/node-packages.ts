import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { canonicalPath, foldersUp } from "../platform/paths.ts";
import { cachedByStamp } from "../platform/stamp.ts";
import { parseSettings, readSettingsText } from "../settings/jsonc.ts";

export interface NodePackage {
  name: string;
  folder: string;
  manifest: string;
  major: number;
  /** The script behind its first command. */
  bin: string | undefined;
}

/** The package that Node would load from `from`, read but not run. */
export function findPackage(name: string, from: string): NodePackage | undefined {
  for (const parent of foldersUp(from)) {
    const link = join(parent, "node_modules", name);
    if (!existsSync(join(link, "package.json"))) continue;
    return readPackage(join(canonicalPath(link), "package.json"));
  }
  return undefined;
}

/** The package that holds `file`. */
export function packageOf(file: string): NodePackage | undefined {
  const folder = [...foldersUp(dirname(file))].find((parent) => existsSync(join(parent, "package.json")));
  return folder === undefined ? undefined : readPackage(join(folder, "package.json"));
}

const readPackage = cachedByStamp((manifest): NodePackage => {
  const folder = dirname(manifest);
  const { name, version, bin } = parseSettings(readSettingsText(manifest)).json;
  const [script] = typeof bin === "string" ? [bin] : Object.values(bin ?? {});
  return {
    name: String(name),
    folder,
    manifest,
    major: Number.parseInt(String(version), 10),
    bin: script && join(folder, script),
  };
});

/** The TypeScript compiler that a project in `folder` uses. */
export function findCompiler(folder: string): NodePackage | undefined {
  return findPackage("typescript", folder) ?? findPackage("@typescript/native-preview", folder);
}
