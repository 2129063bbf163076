// What a report says beside its lanes' outcomes.
import { displayPath } from "../../platform/paths.ts";
import { plural } from "../../platform/text.ts";
import { MAX_CHANGED_FILES } from "../changes/change.ts";

const NAMES_SHOWN = 5;

export function uncheckedNotes(paths: string[], cwd: string): string[] {
  if (paths.length === 0) return [];
  const why =
    paths.length > MAX_CHANGED_FILES
      ? `more than ${MAX_CHANGED_FILES} changed at once; call diagnostics for the files that matter`
      : "over 4 MiB, or unreadable";
  return [`Not checked: ${plural(paths.length, "changed file")} (${namesOf(paths, cwd)}), ${why}.`];
}

export function unsavedNotes(paths: string[], cwd: string): string[] {
  if (paths.length === 0) return [];
  return [
    `The user has unsaved changes to ${namesOf(paths, cwd)} in the editor. They were left alone and are not in the file on disk.`,
  ];
}

export const UNWATCHED_NOTE = "Files that the command changed without naming them were not checked.";

function namesOf(paths: string[], cwd: string): string {
  const names = paths.slice(0, NAMES_SHOWN).map((path) => displayPath(cwd, path));
  return [...names, ...(paths.length > NAMES_SHOWN ? ["…"] : [])].join(", ");
}
