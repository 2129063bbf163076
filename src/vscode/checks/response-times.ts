/** How long a silent server is listened to in all, for findings to deliver late. */
export const LISTENING_MS = 5000;
const MIN_QUIET_MS = 30;
/** The first answers of a language, and one in so many later, are followed for this long to see if more come. */
const STUDY = { firstAnswers: 2, every: 25, quietMs: 500 };
const KEPT_SAMPLES = 3;

/** Learns how one language's servers answer, so that nobody waits longer than they usually take. */
export class ResponseTimes {
  readonly #delays: number[] = [];
  readonly #gaps: number[] = [];
  /** The pauses from an empty first answer to findings, and to a second empty one. Clean edits must not oust the former. */
  readonly #findingLags: number[] = [];
  readonly #passLags: number[] = [];
  #answers = 0;
  #silences = 0;

  get isStudied(): boolean {
    return this.#answers >= STUDY.firstAnswers || this.#isMute;
  }

  get usualMs(): number {
    return Math.max(0, ...this.#delays);
  }

  /** By this time after a change, the servers have said what they will say. */
  get expectedMs(): number {
    if (this.#delays.length > 0) return 2 * this.usualMs + 100;
    return this.#isMute ? 200 : LISTENING_MS;
  }

  get listeningMs(): number {
    return this.#isMute ? 0 : Math.max(LISTENING_MS, this.expectedMs);
  }

  /** How long to wait for more after an answer, as some servers answer in steps and some languages have two. */
  get quietMs(): number {
    const studying = this.#answers < STUDY.firstAnswers || this.#answers % STUDY.every === 0;
    return Math.max(studying ? STUDY.quietMs : MIN_QUIET_MS, ...this.#gaps.map((gap) => 1.5 * gap));
  }

  /** Whether it has shown if it clears a file's findings before it looks at the new text. */
  get knowsClearings(): boolean {
    return this.#findingLags.length + this.#passLags.length > 0;
  }

  /** By this time after an empty first answer, the real one has come. */
  get afterClearingMs(): number {
    return 2 * Math.max(0, ...this.#findingLags, ...this.#passLags);
  }

  /** With 0, findings were the first that was said of an edit. */
  foundAfter(lagMs: number): void {
    keep(this.#findingLags, lagMs);
  }

  /** With 0, nothing followed an empty answer. */
  passedAfter(lagMs: number): void {
    keep(this.#passLags, lagMs);
  }

  /** `gapMs` is the longest pause between the parts of the answer. */
  answered(delayMs: number, gapMs: number): void {
    this.#answers++;
    keep(this.#delays, delayMs);
    keep(this.#gaps, gapMs);
  }

  stayedSilent(): void {
    this.#silences++;
  }

  /** An extension that has never published anything probably never will. */
  get #isMute(): boolean {
    return this.#answers === 0 && this.#silences >= 2;
  }
}

function keep(samples: number[], sample: number): void {
  if (samples.push(sample) > KEPT_SAMPLES) samples.shift();
}
