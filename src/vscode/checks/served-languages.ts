import { basename, extname } from "node:path";
import * as vscode from "vscode";
import { recipeFor } from "../../checks/servers/find-server.ts";
import type { Recipe } from "../../checks/servers/recipes.ts";

interface Manifest {
  main?: string;
  isBuiltin?: boolean;
  activationEvents?: string[];
  contributes?: { languages?: { id: string; extensions?: string[]; filenames?: string[] }[] };
}

/** The built-in Markdown extension checks nothing unless the user turns that on. */
export function isCheckingTurnedOff(recipe: Recipe): boolean {
  return (
    recipe.languageIds.includes("markdown") && !vscode.workspace.getConfiguration("markdown").get("validate.enabled")
  );
}

export function hasExtensionFor(recipe: Recipe): boolean {
  return recipe.servedBy.some((id) => vscode.extensions.getExtension(id) !== undefined);
}

/** Whether the file's server is one of those that come with the editor. */
export function isServedByEditor(path: string): boolean {
  return recipeFor(path)?.servedBy.some((id) => id.startsWith("vscode.")) === true;
}

/** The file's language, if an installed extension with code of its own declares it or wakes up for it. */
export function languageWithExtension(path: string): string | undefined {
  const manifests: Manifest[] = vscode.extensions.all.map(({ packageJSON }) => packageJSON);
  const id = manifests
    .flatMap(({ contributes }) => (Array.isArray(contributes?.languages) ? contributes.languages : []))
    .find(
      ({ extensions, filenames }) => extensions?.includes(extname(path)) || filenames?.includes(basename(path)),
    )?.id;
  const serves = ({ main, isBuiltin, activationEvents }: Manifest): boolean =>
    !!main && !isBuiltin && !!activationEvents?.includes(`onLanguage:${id}`);
  return id && id !== "plaintext" && manifests.some(serves) ? id : undefined;
}
