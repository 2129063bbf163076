// A project's own JSON files, such as package.json. What they hold may be of any shape.
import { parseSettings } from "../../settings/jsonc.ts";
import type { JsonObject } from "../../settings/layers.ts";

const MAX_DEPTH = 16;

/** As much of the object as can be read. */
export function jsonOf(text = ""): JsonObject {
  return parseSettings(text).json;
}

/** The strings among the values of `value`, such as the targets of `exports` under all conditions. */
export function stringsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth === MAX_DEPTH) return [];
  return Object.values(value).flatMap((inner) => stringsIn(inner, depth + 1));
}
