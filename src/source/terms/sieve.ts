import type { TermTable } from "./term-table.ts";
import type { Term } from "./words.ts";

const FILES_PER_GROUP = 32;
const ROW_BITS = 13;
const ROWS = 1 << ROW_BITS;

/**
 * Finds the files that may hold a term, without a look at each. Every file has a Bloom filter, and 32 filters lie side
 * by side as the bits of one array, so two reads test them all.
 */
export class Sieve<File extends { terms: TermTable }> {
  readonly #groups: Int32Array[] = [];
  readonly #files: (File | undefined)[] = [];
  readonly #places = new Map<File, number>();
  readonly #freePlaces: number[] = [];
  /** They are taken in by the next question, so a build pays nothing. */
  readonly #waiting = new Set<File>();

  add(file: File): void {
    this.#waiting.add(file);
  }

  delete(file: File): void {
    this.#waiting.delete(file);
    const place = this.#places.get(file);
    if (place === undefined) return;
    this.#places.delete(file);
    this.#files[place] = undefined;
    this.#freePlaces.push(place);
    const [rows, bit] = this.#filterAt(place);
    for (let row = 0; row < ROWS; row++) (rows[row] as number) &= ~bit;
  }

  /** All the files that hold `term`, and a few that do not. */
  candidates(term: Term): File[] {
    for (const file of this.#waiting) this.#takeIn(file);
    const found: File[] = [];
    this.#groups.forEach((rows, group) => {
      for (let bits = (rows[lowRow(term)] as number) & (rows[highRow(term)] as number); bits !== 0; bits &= bits - 1) {
        found.push(this.#files[group * FILES_PER_GROUP + 31 - Math.clz32(bits & -bits)] as File);
      }
    });
    return found;
  }

  #takeIn(file: File): void {
    const place = this.#freePlaces.pop() ?? this.#files.length;
    this.#waiting.delete(file);
    this.#places.set(file, place);
    this.#files[place] = file;
    const [rows, bit] = this.#filterAt(place);
    const terms = file.terms.all;
    for (let at = 0; at < terms.length; at++) {
      (rows[lowRow(terms[at] as Term)] as number) |= bit;
      (rows[highRow(terms[at] as Term)] as number) |= bit;
    }
  }

  #filterAt(place: number): [rows: Int32Array, bit: number] {
    const group = Math.floor(place / FILES_PER_GROUP);
    this.#groups[group] ??= new Int32Array(ROWS);
    return [this.#groups[group], 1 << (place % FILES_PER_GROUP)];
  }
}

function lowRow(term: Term): number {
  return term & (ROWS - 1);
}

function highRow(term: Term): number {
  return term >>> (32 - ROW_BITS);
}
