import { remembered } from "../platform/collections.ts";
import { ellipsize } from "../platform/text.ts";

/** Further names in a group are counted together, so that an odd log cannot fill the memory. */
const MAX_NAMES = 1000;
const NAME_LENGTH = 120;
const QUOTE_LENGTH = 300;

export type Group =
  "phase" | "degradation" | "error" | "offered" | "called" | "late" | "session" | "timeout" | "injected" | "told";

/** A time limit, the setting that it comes from and the path that waits for it. */
export interface Bound {
  ms: number;
  setting?: string;
  awaitedBy?: string;
}

/** The values logged under one name. */
export class Series {
  bound: Bound | undefined;
  /** The line with the largest value. */
  worstLine = "";
  max = -Infinity;
  total = 0;
  /** How often each file was named. */
  readonly files = new Map<string, number>();
  /** How often each outcome was logged. */
  readonly outcomes = new Map<string, number>();
  #values: number[] = [];
  #sorted: Float64Array | undefined;

  get n(): number {
    return this.#values.length;
  }

  add(value: number, line = ""): this {
    this.#values.push(value);
    this.total += value;
    if (value > this.max) [this.max, this.worstLine] = [value, ellipsize(line, QUOTE_LENGTH)];
    return this;
  }

  countFile(file: string, times = 1): void {
    count(this.files, file, times);
  }

  countOutcome(outcome: string, times = 1): void {
    count(this.outcomes, outcome, times);
  }

  merge(other: Series): void {
    for (const value of other.#values) this.#values.push(value);
    this.total += other.total;
    this.bound = other.bound ?? this.bound;
    if (other.max > this.max) [this.max, this.worstLine] = [other.max, other.worstLine];
    for (const [file, times] of other.files) this.countFile(file, times);
    for (const [outcome, times] of other.outcomes) this.countOutcome(outcome, times);
  }

  /** By nearest rank, so it is always a value that was logged. */
  percentile(share: number): number {
    if (this.#sorted?.length !== this.n) this.#sorted = Float64Array.from(this.#values).sort();
    return this.#sorted[Math.ceil(share * this.n) - 1] ?? 0;
  }
}

/** Series by group and name. */
export class Tally {
  readonly #groups = new Map<Group, Map<string, Series>>();

  series(group: Group, name: string): Series {
    const named = remembered(this.#groups, group, () => new Map<string, Series>());
    const known = named.get(name);
    return (
      known ?? remembered(named, named.size < MAX_NAMES ? ellipsize(name, NAME_LENGTH) : "(others)", () => new Series())
    );
  }

  find(group: Group, name: string): Series | undefined {
    return this.#groups.get(group)?.get(name);
  }

  total(group: Group, name: string): number {
    return this.find(group, name)?.total ?? 0;
  }

  /** The largest total first. */
  ranked(group: Group): [name: string, series: Series][] {
    return [...(this.#groups.get(group) ?? [])].sort(([, a], [, b]) => b.total - a.total);
  }

  merge(other: Tally): void {
    for (const [group, named] of other.#groups) {
      for (const [name, series] of named) this.series(group, name).merge(series);
    }
  }
}

function count(counts: Map<string, number>, name: string, times: number): void {
  if (counts.size < MAX_NAMES || counts.has(name)) counts.set(name, (counts.get(name) ?? 0) + times);
}
