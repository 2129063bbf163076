import { dirname, extname } from "node:path";
import { fdir } from "fdir";
import { ProjectTools } from "../../checks/checkers/project-tools.ts";
import { findServer, recipeFor } from "../../checks/servers/find-server.ts";
import type { Recipe } from "../../checks/servers/recipes.ts";
import { groupBy } from "../../platform/collections.ts";
import { displayPath } from "../../platform/paths.ts";
import type { SettingsStore } from "../../settings/store.ts";
import { error, type Note, ok, warning } from "./note.ts";

const LOOK = { depth: 6, files: 20_000, samples: 2000 };
const SKIPPED_FOLDERS = /^(\..*|node_modules|vendor|venv|target|dist|build|__pycache__)$/;

/** One file of each kind from each folder, the topmost first. It needs no index. */
export async function sampleFiles(root: string): Promise<string[]> {
  const crawler = new fdir({ excludeSymlinks: true }).withFullPaths().withMaxDepth(LOOK.depth).withMaxFiles(LOOK.files);
  const files = await crawler
    .exclude((name) => SKIPPED_FOLDERS.test(name))
    .crawl(root)
    .withPromise();
  const kinds = groupBy(files.sort(), (file) => `${dirname(file)}\0${extname(file) || file}`);
  const samples = [...kinds.values()].flatMap((kind) => kind.slice(0, 1));
  return samples.sort((a, b) => dirname(a).length - dirname(b).length).slice(0, LOOK.samples);
}

export function checkerNotes(root: string, settings: SettingsStore, files: string[]): Note[] {
  const tools = new ProjectTools({ root, settings });
  const uses = files.flatMap((file) => tools.checkersFor(file).map((checker) => ({ checker, file })));
  // Each configuration counts once, for its topmost file.
  const firstUses = [...groupBy(uses, ({ checker }) => checker).values()].flatMap((all) => all.slice(0, 1));
  const notes = firstUses.map(({ checker, file }) => {
    const { name, row } = checker;
    if (!settings.current.checks[row]) return warning(`${name} is configured, but checks.${row} is off.`);
    return tools.isInstalled(checker, file)
      ? ok(`${name} is configured and installed.`)
      : error(`${name} is configured for ${displayPath(root, file)} but not installed.`);
  });
  tools.dispose();
  const distinct = [...new Map(notes.map((note) => [note.message, note])).values()];
  return distinct.length > 0
    ? distinct
    : [warning("The project configures no formatter, linter or compiler that Pi Hub knows.")];
}

/** `hasExtensionFor` is known only inside an editor. */
export function serverNotes(
  root: string,
  settings: SettingsStore,
  files: string[],
  hasExtensionFor?: (recipe: Recipe) => boolean,
): Note[] {
  const { lsp, extraPath } = settings.current.checks;
  if (!lsp) return [warning("checks.lsp is off.")];
  return [...groupBy(files, (file) => recipeFor(file))].flatMap(([recipe, [file]]) => {
    if (!recipe || !file) return [];
    if (hasExtensionFor?.(recipe)) return ok(`${recipe.language} is served by an extension.`);
    const lookup = findServer(file, { roots: [root], extraPath });
    if (lookup.kind !== "missing")
      return lookup.kind === "found" ? ok(`${recipe.language}: ${lookup.launch.argv0}`) : [];
    if (recipe.servedBy.some((id) => id.startsWith("vscode.")) && !hasExtensionFor) {
      return ok(`${recipe.language} is served by the editor itself.`);
    }
    return warning(`${lookup.reason}, unless an extension serves it.`);
  });
}
