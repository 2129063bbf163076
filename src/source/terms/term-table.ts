// Each file has its own inverted index in one array, so a change to a file touches nothing else, and opening a saved
// index builds nothing. The layout: a header, the sorted terms, where each term's postings end, each region's length
// in words, and the postings. A posting is a region's index and a count.
import type { Term } from "./words.ts";

const [TERM_COUNT, REGION_COUNT, WORD_COUNT, HEADER_LENGTH] = [0, 1, 2, 3];
const COUNT_BITS = 8;
const MAX_COUNT = (1 << COUNT_BITS) - 1;
const ABSENT = -1;

export class TermTable {
  readonly regionCount: number;
  readonly wordCount: number;
  readonly #data: Int32Array;
  readonly #termCount: number;

  constructor(data: Int32Array) {
    this.#data = data;
    this.#termCount = data[TERM_COUNT] as number;
    this.regionCount = data[REGION_COUNT] as number;
    this.wordCount = data[WORD_COUNT] as number;
  }

  get all(): Int32Array {
    return this.#data.subarray(HEADER_LENGTH, HEADER_LENGTH + this.#termCount);
  }

  has(term: Term): boolean {
    return this.#slotOf(term) !== ABSENT;
  }

  /** How often `term` stands in the file. */
  count(term: Term): number {
    const slot = this.#slotOf(term);
    if (slot === ABSENT) return 0;
    let count = 0;
    for (let at = this.#postingsEnd(slot - 1), end = this.#postingsEnd(slot); at < end; at++) {
      count += (this.#data[at] as number) & MAX_COUNT;
    }
    return count;
  }

  /** In how many regions `term` stands. */
  spread(term: Term): number {
    const slot = this.#slotOf(term);
    return slot === ABSENT ? 0 : this.#postingsEnd(slot) - this.#postingsEnd(slot - 1);
  }

  /** Calls `visit` for each region that holds `term`, with how often it does. */
  forEachRegion(term: Term, visit: (region: number, count: number) => void): void {
    const slot = this.#slotOf(term);
    if (slot === ABSENT) return;
    for (let at = this.#postingsEnd(slot - 1), end = this.#postingsEnd(slot); at < end; at++) {
      const posting = this.#data[at] as number;
      visit(posting >>> COUNT_BITS, posting & MAX_COUNT);
    }
  }

  isIn(term: Term, region: number): boolean {
    let found = false;
    this.forEachRegion(term, (holder) => {
      found ||= holder === region;
    });
    return found;
  }

  wordsIn(region: number): number {
    return this.#data[HEADER_LENGTH + 2 * this.#termCount + region] as number;
  }

  /** Terms are hashes, spread evenly, so a term's value tells where it would stand, and the term there how far that is off. */
  #slotOf(term: Term): number {
    const data = this.#data;
    const last = HEADER_LENGTH + this.#termCount - 1;
    if (last < HEADER_LENGTH) return ABSENT;
    const density = this.#termCount / 2 ** 32;
    let at = HEADER_LENGTH + (((term + 2 ** 31) * density) | 0);
    at = Math.max(HEADER_LENGTH, Math.min(last, at + (((term - (data[at] as number)) * density) | 0)));
    while (at > HEADER_LENGTH && (data[at] as number) > term) at--;
    while (at < last && (data[at] as number) < term) at++;
    return data[at] === term ? at - HEADER_LENGTH : ABSENT;
  }

  #postingsEnd(slot: number): number {
    if (slot < 0) return HEADER_LENGTH + 2 * this.#termCount + this.regionCount;
    return this.#data[HEADER_LENGTH + this.#termCount + slot] as number;
  }
}

/** Collects a file's terms, one region after another. */
export class TermTableBuilder {
  readonly #postings = new Map<Term, number[]>();
  readonly #regionLengths: number[] = [];
  #postingCount = 0;

  /** Counts `term` in the current region. */
  add(term: Term): void {
    const region = this.#regionLengths.length;
    const postings = this.#postings.get(term);
    const last = postings?.[postings.length - 1] ?? ABSENT;
    if (postings && last >>> COUNT_BITS === region) {
      if ((last & MAX_COUNT) < MAX_COUNT) postings[postings.length - 1] = last + 1;
      return;
    }
    const posting = (region << COUNT_BITS) | 1;
    if (postings) postings.push(posting);
    else this.#postings.set(term, [posting]);
    this.#postingCount++;
  }

  endRegion(words: number): void {
    this.#regionLengths.push(words);
  }

  build(): Int32Array {
    const terms = new Int32Array([...this.#postings.keys()]).sort();
    const lengths = this.#regionLengths;
    let end = HEADER_LENGTH + 2 * terms.length + lengths.length;
    const data = new Int32Array(end + this.#postingCount);
    data.set([terms.length, lengths.length, lengths.reduce((sum, words) => sum + words, 0)]);
    data.set(terms, HEADER_LENGTH);
    data.set(lengths, end - lengths.length);
    terms.forEach((term, slot) => {
      for (const posting of this.#postings.get(term) as number[]) data[end++] = posting;
      data[HEADER_LENGTH + terms.length + slot] = end;
    });
    return data;
  }
}
