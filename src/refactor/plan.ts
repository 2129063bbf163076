// From a backend's edits to the bytes that will be written.
import { statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { canonicalPath, isWithin } from "../platform/paths.ts";
import { contentHash, decodeText } from "../platform/text.ts";
import { bytesIfAny, type GuardedWrite } from "../platform/write-all.ts";
import { refusal } from "../protocol/refusal.ts";
import type { TextChange } from "./editor.ts";
import type { FileEdit, Proposal } from "./job.ts";
import { applyEdits, lineBreakOf } from "./layout.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;

export interface PlannedFile extends TextChange, GuardedWrite {
  /** Set on the old file of a move. */
  movedTo?: string;
}

/** Where a request is made. `show` names a file as its asker does. */
export interface Place {
  root: string;
  cwd: string;
  show(path: string): string;
}

/** The canonical path of a file that a refactoring may touch. */
export function locate({ root, cwd }: Place, given: string): string {
  const path = canonicalPath(resolve(cwd, given));
  if (!isWithin(root, path)) throw refusal("outside_workspace", `${given} lies outside ${root}.`);
  const foreign = relative(root, path)
    .split(sep)
    .find((part) => /^(\.git|node_modules)$/i.test(part));
  if (foreign) throw refusal("outside_workspace", `${given} lies in ${foreign}, which is not the project's own code.`);
  return path;
}

export function readBytes(place: Place, path: string): Buffer | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw refusal("invalid_params", `${place.show(path)} is not a file.`);
  if (stats && stats.size > MAX_FILE_BYTES)
    throw refusal("limit_exceeded", `${place.show(path)} is larger than 16 MiB.`);
  return bytesIfAny(path);
}

export function changedMeanwhile(place: Place, paths: string[]): Error {
  return refusal(
    "conflict",
    `${paths.map(place.show).join(", ")} changed while the edit was worked out. Nothing was written; call again.`,
  );
}

/** `model` is the text whose line breaks a new file gets. */
export function planOf(place: Place, { files }: Proposal, model: string): PlannedFile[] {
  const planned = files.flatMap((file) => planFile(place, file, model));
  return planned.filter(({ before, after }) => before !== after).sort((a, b) => (a.path < b.path ? -1 : 1));
}

function planFile(place: Place, { path: given, base, edits, moveTo }: FileEdit, model: string): PlannedFile[] {
  const path = locate(place, given);
  const old = readBytes(place, path);
  const before = old && decodeText(old);
  if ((before === null ? null : contentHash(before)) !== base) throw changedMeanwhile(place, [path]);
  const lineBreak = lineBreakOf(before || model);
  const after = applyEdits(
    before ?? "",
    edits.map((edit) => ({ ...edit, text: edit.text.replace(/\r\n|\r|\n/g, lineBreak) })),
  );
  // Text that comes from a file in a code page has lost its letters on the way.
  if (after.includes("\uFFFD") && !before?.includes("\uFFFD"))
    throw refusal("cannot_refactor", `${place.show(path)} would get text that is neither UTF-8 nor UTF-16.`);
  const encode = encoderLike(old);
  if (old && after !== before && !encode(before ?? "").equals(old))
    throw refusal(
      "cannot_refactor",
      `${place.show(path)} is neither UTF-8 nor UTF-16, so its bytes could not be kept.`,
    );
  const bytes = old && after === before ? old : encode(after);
  const expected = old && contentHash(old);
  if (!moveTo) return [{ path, before, after, bytes, expected }];
  return [
    { path, before, after: null, bytes: null, expected, movedTo: moveTo },
    { path: locate(place, moveTo), before: null, after, bytes, expected: null, mode: statSync(path).mode },
  ];
}

/** Encodes with the BOM that `bytes` start with, if any. */
function encoderLike(bytes: Buffer | null): (text: string) => Buffer {
  const mark = bytes?.subarray(0, 3).toString("hex") ?? "";
  if (mark.startsWith("fffe")) return (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  if (mark.startsWith("feff")) return (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16();
  return (text) => Buffer.from(mark === "efbbbf" ? `\uFEFF${text}` : text);
}
