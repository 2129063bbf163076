import type { Observation } from "../lanes/lane.ts";

/** The tsserver command. VS Code passes on only those that start with an underscore. */
export const TYPE_CHECK_COMMAND = "_piHubCheck";

export interface TypeCheckRequest {
  /** The tsconfig or jsconfig. Without one, the files form a project together with `alsoInclude`. */
  config?: string;
  alsoInclude?: string[];
  /** Each file's text; `null` if it does not exist. `before` is missing where it is not known. */
  files: { path: string; before?: string | null; after: string | null }[];
  /** Which files to check: the given ones, those that their change of shape affects, or both. */
  scope: "files" | "importers" | "both";
  /** The files may be written next, and checked again. */
  isPlan?: boolean;
  /** How long to go on with affected files. */
  budgetMs: number;
}

export interface TypeCheckResult {
  observations: Observation[];
  /** What the files offer to others is not what it was. */
  shapeChanged: boolean;
  /** Affected files that the budget did not reach. */
  leftOver: number;
  /** Given files that the config's program does not hold. */
  outsiders: string[];
}
