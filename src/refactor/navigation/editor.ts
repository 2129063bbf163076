import type { Relation } from "../../protocol/navigation-methods.ts";
import type { Location } from "../../source/graph/api.ts";

export interface EditorQuestion extends Location {
  relation: Relation;
  /** Files written so lately that a language server may not have seen it yet. */
  justWritten: string[];
}

/** `why` completes "because …". */
export type EditorAnswer = { kind: "answered"; locations: Location[]; hover?: string } | { kind: "none"; why: string };

/** What navigation needs from an editor. Paths are canonical. */
export interface NavigationEditor {
  /** Asks the providers about the files as they are on disk. The locations of a hover are the definitions. */
  ask(question: EditorQuestion, signal: AbortSignal): Promise<EditorAnswer>;
  /** The files whose text in the editor is not what the disk has. */
  unsavedFiles(): string[];
}
