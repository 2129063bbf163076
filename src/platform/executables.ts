import { delimiter, isAbsolute, join } from "node:path";
import which from "which";

/** The absolute entries of PATH. A relative one would mean whatever folder a tool runs in. */
export function pathFolders(): string[] {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, "$1"))
    .filter((entry) => isAbsolute(entry));
}

/** Each executable called `name` in `folders`, in order. Unlike a Windows shell, it never tries the current folder. */
export function* findOnPath(name: string, folders: readonly string[]): Generator<string> {
  for (const folder of folders) {
    const found = isAbsolute(folder) && which.sync(join(folder, name), { nothrow: true });
    if (found) yield found;
  }
}
