import { type Stats, statSync } from "node:fs";

/** A string that changes when the file does. Empty if there is no such file. */
export function fileStamp(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? stampOf(stats) : "";
  } catch {
    return "";
  }
}

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}
