import type { Static, TObject, TSchema } from "typebox";
import { ANALYSIS_METHODS } from "./analysis-methods.ts";
import { CHECK_METHODS } from "./check-methods.ts";
import { NAVIGATION_METHODS } from "./navigation-methods.ts";
import { REFACTOR_METHODS } from "./refactor-methods.ts";
import { REVIEW_METHODS } from "./review-methods.ts";
import { SESSION_METHODS } from "./session-methods.ts";
import { SOURCE_METHODS } from "./source-methods.ts";

/** What Pi Hub adds to the Pi IDE Protocol. One table types the client's calls and the hub's handlers. */
export const METHODS = {
  ...ANALYSIS_METHODS,
  ...CHECK_METHODS,
  ...NAVIGATION_METHODS,
  ...REVIEW_METHODS,
  ...REFACTOR_METHODS,
  ...SESSION_METHODS,
  ...SOURCE_METHODS,
} satisfies MethodTable;

export type MethodTable = Record<string, { params: TObject; result: TSchema }>;
export type ApiOf<T extends MethodTable> = {
  [M in keyof T]: { params: Static<T[M]["params"]> & object; result: Static<T[M]["result"]> };
};
export type HubApi = ApiOf<typeof METHODS>;
