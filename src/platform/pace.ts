// Long loops in slices of time, between which other requests are served and a cancellation is heard.
import { setImmediate as nextTurn } from "node:timers/promises";

const TIME_SLICE_MS = 8;

/** A `visit` that returns a promise is awaited before the next. */
export async function forEachPaced<T>(
  items: Iterable<T>,
  signal: AbortSignal | undefined,
  visit: (item: T) => unknown,
): Promise<void> {
  let sliceStart = performance.now();
  for (const item of items) {
    signal?.throwIfAborted();
    const visiting = visit(item);
    if (visiting instanceof Promise) await visiting;
    if (performance.now() - sliceStart < TIME_SLICE_MS) continue;
    await nextTurn();
    sliceStart = performance.now();
  }
}

export async function mapPaced<T, R>(
  items: Iterable<T>,
  map: (item: T) => R | Promise<R>,
  signal?: AbortSignal,
): Promise<R[]> {
  const results: R[] = [];
  await forEachPaced(items, signal, (item) => {
    const result = map(item);
    return result instanceof Promise ? result.then((value) => results.push(value)) : results.push(result);
  });
  return results;
}

export async function filterPaced<T>(items: T[], isWanted: (item: T) => boolean, signal?: AbortSignal): Promise<T[]> {
  const verdicts = await mapPaced(items, isWanted, signal);
  return items.filter((_, index) => verdicts[index]);
}
