import { createHash } from "node:crypto";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A file's text: UTF-16 where a BOM says so, else UTF-8. The BOM is dropped and line breaks are kept. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

export function contentHash(content: Uint8Array | string): string {
  return createHash("sha1").update(content).digest("base64url");
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** At most the first `length` UTF-16 units of `text`, never half a character. */
export function textStart(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

/** At most the last `length` UTF-16 units of `text`, never half a character. */
export function textEnd(text: string, length: number): string {
  return text.length <= length ? text : text.slice(text.length - length).replace(/^[\uDC00-\uDFFF]/, "");
}

/** `text` within `length` UTF-16 units, ending in an ellipsis if it was cut. */
export function ellipsize(text: string, length: number): string {
  return text.length <= length ? text : `${textStart(text, length - 1)}…`;
}

/** `text` as one line that cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, "\uFFFD");
}

/** `text` as lines that cannot steer a terminal. */
export function printableBlock(text: string): string {
  return splitLines(text.replaceAll("\t", "  ")).map(printable).join("\n");
}

/** The measure behind every token budget: four UTF-8 bytes to a token, so dense scripts are not undercounted. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
