// The figures that more than one part of the readout needs.
import type { Bound, Series, Tally } from "./tally.ts";

const BOUND_SHARE = 0.9;

export const p50 = (series: Series): number => Math.round(series.percentile(0.5));
export const p95 = (series: Series): number => Math.round(series.percentile(0.95));

export function boundsReached(tally: Tally): { name: string; series: Series; bound: Bound }[] {
  return tally.ranked("phase").flatMap(([name, series]) => {
    const { bound } = series;
    return bound && series.percentile(0.5) >= BOUND_SHARE * bound.ms ? [{ name, series, bound }] : [];
  });
}

/** The file for which a trouble came up most, if that was more than once. */
export function repeatedFile({ files }: Series): { file: string; times: number } | undefined {
  const [file = "", times = 0] = [...files].sort(([, a], [, b]) => b - a)[0] ?? [];
  return times > 1 ? { file, times } : undefined;
}

export function unusedTools(tally: Tally): string[] {
  return tally.ranked("offered").flatMap(([tool]) => (tally.find("called", tool) ? [] : [tool]));
}

export function unsettledChecks(tally: Tally): number {
  return Math.max(0, tally.total("late", "unsettled"));
}

export function repeatPercent(tally: Tally): number {
  return percent(tally.total("told", "repeats"), tally.total("told", "all"));
}

export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((100 * part) / whole);
}

export function megabytes(bytes: number): number {
  return Math.round(bytes / 2 ** 20);
}
