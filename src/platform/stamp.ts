import { statSync } from "node:fs";

/** A string that changes when the file does. Empty if there is no such file. */
export function fileStamp(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
  } catch {
    return "";
  }
}
