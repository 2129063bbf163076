import type { IndexedFile } from "./indexed-file.ts";
import { ImportGraph } from "./relations/import-graph.ts";
import { Sieve } from "./terms/sieve.ts";

/** All that has been learnt of a root's files, in memory. Paths are relative to the root. */
export class Catalog {
  /** Why each file was left out after a look at its content. */
  readonly rejected = new Map<string, string>();
  readonly imports: ImportGraph;
  readonly sieve = new Sieve<IndexedFile>();
  readonly #files = new Map<string, IndexedFile>();
  readonly #stamps = new Map<string, string>();
  #revision = 0;
  #bytes = 0;

  constructor(root: string) {
    this.imports = new ImportGraph(root, this.#files);
  }

  get files(): ReadonlyMap<string, IndexedFile> {
    return this.#files;
  }

  /** Grows with every change. */
  get revision(): number {
    return this.#revision;
  }

  /** The size of all outlines and term tables. */
  get bytes(): number {
    return this.#bytes;
  }

  paths(): string[] {
    return [...this.#stamps.keys()];
  }

  /** The stamp that the file had when it was read. */
  stampOf(path: string): string | undefined {
    return this.#stamps.get(path);
  }

  /** Records a file, or the reason why its content is not indexed. */
  set(path: string, stamp: string, content: IndexedFile | string): void {
    this.#stamps.set(path, stamp);
    this.#replace(path, typeof content === "string" ? undefined : content);
    if (typeof content === "string") this.rejected.set(path, content);
  }

  delete(path: string): void {
    if (this.#stamps.delete(path)) this.#replace(path, undefined);
  }

  #replace(path: string, file: IndexedFile | undefined): void {
    const previous = this.#files.get(path);
    this.rejected.delete(path);
    if (file) this.#files.set(path, file);
    else this.#files.delete(path);
    if (file !== previous) {
      this.imports.update(path, previous, file);
      if (previous) this.sieve.delete(previous);
      if (file) this.sieve.add(file);
    }
    this.#bytes += bytesOf(file) - bytesOf(previous);
    this.#revision++;
  }
}

function bytesOf(file: IndexedFile | undefined): number {
  return file ? file.analysis.outline.byteLength + file.analysis.terms.byteLength : 0;
}
