import { setImmediate as nextTurn } from "node:timers/promises";

const TIME_SLICE_MS = 10;

/** Goes through `items` in slices of time, between which other requests are served and a cancellation is heard. */
export async function forEachPaced<T>(
  items: Iterable<T>,
  signal: AbortSignal,
  visit: (item: T) => void,
): Promise<void> {
  let sliceStart = performance.now();
  for (const item of items) {
    signal.throwIfAborted();
    visit(item);
    if (performance.now() - sliceStart < TIME_SLICE_MS) continue;
    await nextTurn();
    sliceStart = performance.now();
  }
}
