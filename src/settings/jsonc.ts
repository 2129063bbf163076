import { readFileSync, statSync } from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { decodeText, splitLines } from "../platform/text.ts";
import { isJsonObject, type JsonObject } from "./layers.ts";

export const MAX_SETTINGS_BYTES = 1024 * 1024;

/** The text of a settings file, empty if there is none. */
export function readSettingsText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return "";
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > MAX_SETTINGS_BYTES) throw new Error("it is larger than 1 MiB");
  return decodeText(readFileSync(file));
}

/** What could be read of a JSON object with comments and trailing commas, and the first fault in it. */
export function parseSettings(text: string): { json: JsonObject; fault?: string } {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    // The parser's one way to fail is to run out of stack.
    return { json: {}, fault: "it is nested too deeply" };
  }
  const json = isJsonObject(value) ? value : {};
  const [error] = errors;
  if (error) {
    const line = splitLines(text.slice(0, error.offset)).length;
    return { json, fault: `invalid JSON on line ${line} (${printParseErrorCode(error.error)})` };
  }
  return value === undefined || value === json ? { json } : { json, fault: "expected a JSON object" };
}
