import type { DiskChange, OutlineSymbol } from "../../source/api.ts";

/** A moment on disk. */
export interface DiskMark {
  /** Nothing if that can no longer be told. */
  changesSince(signal: AbortSignal): Promise<DiskChange[] | undefined>;
}

/** What the checks need to know about a project's files. The hub answers from the source index. */
export interface ProjectFiles {
  /** Nothing if the project is not watched. */
  mark(signal: AbortSignal): Promise<DiskMark | undefined>;
  list(signal: AbortSignal): Promise<string[]>;
  importersOf(paths: string[], signal: AbortSignal): Promise<string[]>;
  outline(path: string, signal: AbortSignal): Promise<OutlineSymbol[]>;
}
