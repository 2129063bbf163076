import { join } from "node:path";
import type { ProjectFiles } from "../checks/changes/disk.ts";
import { refusal } from "../protocol/refusal.ts";
import type { SourceIndex } from "../source/source-index.ts";

/** Answers the checks' questions from the index. An index that is down costs them precision, and never a result. */
export function projectFiles(root: string, index: SourceIndex): ProjectFiles {
  return {
    async mark(signal) {
      const mark = await index.markChanges(signal).catch(() => undefined);
      return mark && { changesSince: (later) => index.changesSince(mark, later).catch(() => undefined) };
    },
    importersOf: (paths, signal) => index.importersOf(paths, signal).catch(() => []),
    outline: (path, signal) => index.outline(path, signal).catch(() => []),
    async list(signal) {
      await index.answer("source/index", {}, { cwd: root, sessionId: "" }, signal);
      const { files, state, reason } = await index.overview(signal);
      if (state === "refused") throw refusal("limit_exceeded", `Name the files to check: ${reason}`);
      return files.map(({ path }) => join(root, path));
    },
  };
}
