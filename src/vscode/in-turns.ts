import { setImmediate as nextTurn } from "node:timers/promises";

const TURN_MS = 10;

/** `flatMap` for a list that may be long. It lets other extensions run in between. */
export async function flatMapInTurns<T, R>(items: Iterable<T>, convert: (item: T) => R[]): Promise<R[]> {
  const results: R[][] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const item of items) {
    results.push(convert(item));
    if (performance.now() < turnEnds) continue;
    await nextTurn();
    turnEnds = performance.now() + TURN_MS;
  }
  return results.flat();
}
