import { join } from "node:path";
import { remembered } from "../../platform/collections.ts";
import type { Request } from "../answers/request.ts";
import type { IndexedFile } from "../indexed-file.ts";
import { tryToRead } from "../snapshot.ts";
import { scanWords, type Term } from "../terms/words.ts";
import { NamedFile } from "./named-file.ts";

/** Reads indexed files for one request, each at most once. */
export class Reading {
  readonly request: Request;
  readonly #read = new Map<IndexedFile, NamedFile | undefined>();

  constructor(request: Request) {
    this.request = request;
  }

  /** Nothing, if the file has gone since it was indexed. */
  of(file: IndexedFile): NamedFile | undefined {
    return remembered(this.#read, file, () => readNamed(this.request, file));
  }
}

export function readNamed({ index }: Request, file: IndexedFile): NamedFile | undefined {
  const snapshot = tryToRead(join(index.root, file.path), index.settings.maxFileBytes);
  return snapshot && new NamedFile({ file, lines: snapshot.lines });
}

/** A test that every file with `name` in it passes, and few others. It reads none. */
export function mayMention(name: string): (file: IndexedFile) => boolean {
  const terms: Term[] = [];
  scanWords(name, 0, name.length, (term) => terms.push(term));
  return (file) => terms.every((term) => file.terms.has(term));
}
