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

/** `read`, which runs again for a file only once that has changed. For the few files that configure a project. */
export function cachedByStamp<T>(read: (file: string) => T): (file: string) => T {
  const known = new Map<string, { stamp: string; value: T }>();
  return (file) => {
    const [stamp, entry] = [fileStamp(file), known.get(file)];
    if (entry?.stamp === stamp) return entry.value;
    const value = read(file);
    known.set(file, { stamp, value });
    return value;
  };
}
