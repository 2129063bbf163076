import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { stampOf } from "../platform/stamp.ts";
import { contentHash, decodeText } from "../platform/text.ts";
import { Lines } from "./lines.ts";
import { isRecent, NO_STAMP } from "./stamp.ts";

/** Opening a named pipe would otherwise wait for a writer, and a link could lead out of the root. */
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;
const SNIFFED_CHARACTERS = 8000;
const MINIFIED = { characters: 10_000, averageLine: 500 };

/** A file's content at one moment. */
export class Snapshot {
  readonly hash: string;
  readonly size: number;
  /** Vouches for this content for as long as the file has it. */
  readonly stamp: string;
  readonly #bytes: Uint8Array;
  #lines: Lines | undefined;

  /** Throws if `file` cannot be read, is no plain file or has more than `maxBytes`. */
  static read(file: string, maxBytes: number): Snapshot {
    const descriptor = openSync(file, OPEN_FLAGS);
    try {
      const now = Date.now();
      const before = fstatSync(descriptor);
      if (!before.isFile()) throw new Error("it is not a plain file");
      if (before.size > maxBytes) throw new Error(tooLarge(maxBytes));
      const bytes = readFileSync(descriptor);
      const isSteady = !isRecent(before, now) && stampOf(before) === stampOf(fstatSync(descriptor));
      return new Snapshot(bytes, isSteady ? stampOf(before) : NO_STAMP);
    } finally {
      closeSync(descriptor);
    }
  }

  constructor(bytes: Uint8Array, stamp = NO_STAMP) {
    this.#bytes = bytes;
    this.hash = contentHash(bytes);
    this.size = bytes.length;
    this.stamp = stamp;
  }

  get lines(): Lines {
    this.#lines ??= new Lines(decodeText(this.#bytes));
    return this.#lines;
  }

  get isBinary(): boolean {
    return this.lines.text.slice(0, SNIFFED_CHARACTERS).includes("\0");
  }

  get isMinified(): boolean {
    const { text, count } = this.lines;
    return text.length > MINIFIED.characters && text.length / count > MINIFIED.averageLine;
  }
}

export function tooLarge(maxBytes: number): string {
  return `larger than ${Math.round(maxBytes / 1024)} KiB`;
}

/** What `file` holds now, or nothing if it cannot be read. */
export function tryToRead(file: string, maxBytes: number): Snapshot | undefined {
  try {
    return Snapshot.read(file, maxBytes);
  } catch {
    return undefined;
  }
}
