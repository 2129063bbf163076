import { posix } from "node:path";
import { groupBy } from "../../platform/collections.ts";
import { forEachPaced } from "../../platform/pace.ts";
import type { Request } from "../answers/request.ts";
import type { IndexedFile } from "../indexed-file.ts";
import { isScript, offsetsOf } from "./code-text.ts";
import { stemOf } from "./entry-points.ts";
import { isFolderEntry } from "./file-roles.ts";
import { mayMention, Reading } from "./reading.ts";

const RUNS_ITSELF = /^#!|\b__name__\s*==/;
const PYTHON_ENTRY = /(^|\/)(__main__|setup|manage|[wa]sgi|conf|settings)\.py$/;

/**
 * The scripts and Python files among `files` that nothing imports or names as a path. Where most of a folder's files are
 * not imported, something loads the folder as a whole, as with migrations and plugins.
 */
export async function unusedFiles(
  request: Request,
  files: IndexedFile[],
  entries: Set<string>,
): Promise<IndexedFile[]> {
  const { catalog } = request.index;
  const reading = new Reading(request);
  const modules = files.filter(({ facts }) => isScript(facts.language) || facts.language === "python");
  const imported = new Set(modules.filter((file) => catalog.imports.popularity(file) > 0));
  const orphans = [...groupBy(modules, ({ path }) => posix.dirname(path)).values()]
    .map((siblings) => ({ siblings, unimported: siblings.filter((file) => !imported.has(file)) }))
    .flatMap(({ siblings, unimported }) => (unimported.length * 2 <= siblings.length ? unimported : []))
    .filter(({ path }) => !entries.has(path) && !isFolderEntry(path) && !PYTHON_ENTRY.test(path));

  const unused: IndexedFile[] = [];
  const all = [...catalog.files.values()];
  await forEachPaced(orphans, request.signal, (orphan) => {
    const stem = posix.basename(stemOf(orphan.path));
    const namesIt = (other: IndexedFile): boolean => {
      const text = other === orphan ? "" : (reading.of(other)?.lines.text ?? "");
      const isPath = (at: number): boolean =>
        /[/."'`]/.test(text.charAt(at - 1)) || /^\.([cm]?[jt]sx?|py)\b/.test(text.substring(at + stem.length));
      return offsetsOf(stem, text).some(isPath);
    };
    if (RUNS_ITSELF.test(reading.of(orphan)?.lines.text ?? "")) return;
    if (!all.filter(mayMention(stem)).some(namesIt)) unused.push(orphan);
  });
  return unused;
}
