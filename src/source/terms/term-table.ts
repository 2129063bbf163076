// Each file has its own inverted index in one array, so a change to a file touches nothing else, and opening a saved
// index builds nothing. The layout: a header, the sorted terms, where each term's postings end, each region's length
// in words, and the postings. A posting is a region's index and a count.
import type { Term } from "./words.ts";

const TERM_COUNT = 0;
const REGION_COUNT = 1;
const WORD_COUNT = 2;
const HEADER_LENGTH = 3;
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

/** What the builder keeps in each slot of its hash table. A slot whose spread is zero is empty. */
const TERM = 0;
const SPREAD = 1;
const LAST_POSTING = 2;
const SLOT_LENGTH = 4;
const FIRST_SLOTS = 512;

/** Collects a file's terms, one region after another. Every word passes through here, and a `Map` takes twice as long. */
export class TermTableBuilder {
  #slots = new Int32Array(FIRST_SLOTS * SLOT_LENGTH);
  readonly #terms: Term[] = [];
  /** In the order in which they arose, each after its term. */
  readonly #postings: number[] = [];
  readonly #regionLengths: number[] = [];

  /** Counts `term` in the current region. */
  add(term: Term): void {
    const slots = this.#slots;
    const postings = this.#postings;
    const region = this.#regionLengths.length;
    const slot = slotFor(slots, term);
    const spread = slots[slot + SPREAD] as number;
    const last = slots[slot + LAST_POSTING] as number;
    if (spread > 0 && (postings[last] as number) >>> COUNT_BITS === region) {
      if (((postings[last] as number) & MAX_COUNT) < MAX_COUNT) (postings[last] as number)++;
      return;
    }
    slots[slot + TERM] = term;
    slots[slot + SPREAD] = spread + 1;
    slots[slot + LAST_POSTING] = postings.push(term, (region << COUNT_BITS) | 1) - 1;
    if (spread === 0 && this.#terms.push(term) * 2 * SLOT_LENGTH > slots.length) this.#slots = enlarged(slots);
  }

  endRegion(words: number): void {
    this.#regionLengths.push(words);
  }

  /** Uses the builder up. */
  build(): Int32Array {
    const [slots, postings, lengths] = [this.#slots, this.#postings, this.#regionLengths];
    const terms = new Int32Array(this.#terms).sort();
    let end = HEADER_LENGTH + 2 * terms.length + lengths.length;
    const data = new Int32Array(end + postings.length / 2);
    data.set([terms.length, lengths.length, lengths.reduce((sum, words) => sum + words, 0)]);
    data.set(terms, HEADER_LENGTH);
    data.set(lengths, end - lengths.length);
    // From here on, a term's last posting is counted in `data`.
    for (let at = 0; at < terms.length; at++) {
      const slot = slotFor(slots, terms[at] as Term);
      slots[slot + LAST_POSTING] = end - 1;
      end += slots[slot + SPREAD] as number;
      data[HEADER_LENGTH + terms.length + at] = end;
    }
    for (let at = 0; at < postings.length; at += 2) {
      data[++(slots[slotFor(slots, postings[at] as Term) + LAST_POSTING] as number)] = postings[at + 1] as number;
    }
    return data;
  }
}

/** Where the slot starts that has `term`, or that would get it. */
function slotFor(slots: Int32Array, term: Term): number {
  const mask = slots.length - SLOT_LENGTH;
  let slot = (term ^ (term >>> 15)) & mask;
  while (slots[slot + SPREAD] !== 0 && slots[slot + TERM] !== term) slot = (slot + SLOT_LENGTH) & mask;
  return slot;
}

function enlarged(old: Int32Array): Int32Array<ArrayBuffer> {
  const slots = new Int32Array(old.length * 4);
  for (let from = 0; from < old.length; from += SLOT_LENGTH) {
    if (old[from + SPREAD] === 0) continue;
    const to = slotFor(slots, old[from + TERM] as Term);
    for (let part = 0; part < SLOT_LENGTH; part++) slots[to + part] = old[from + part] as number;
  }
  return slots;
}
