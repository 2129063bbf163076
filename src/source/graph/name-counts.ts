// Counts how often names stand in a project. Names are kept as hashes, which is several times quicker than as strings.
// Two names with one hash add to each other's counts, which can hide dead code but never makes live code look dead.
import { NAME_PART } from "./code-text.ts";

const [UNKNOWN, PART, GAP] = [0, 1, 2];
const classes = new Uint8Array(0x10000);

/** The key under which `scanNames` reports `name`. Nothing, if it is not one word. */
export function keyOf(name: string): number | undefined {
  let whole: number | undefined;
  scanNames(name, (key, start, end) => {
    if (end - start === name.length) whole = key;
  });
  return whole;
}

/** Reports every word, in strings and comments too. A `$` ends a word, so that `"$name"` mentions `name`. */
export function scanNames(text: string, listener: (key: number, start: number, end: number) => void): void {
  let [hash, start] = [0, 0];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if ((classes[code] === UNKNOWN ? learn(code) : classes[code]) === PART) {
      hash = Math.imul(hash ^ code, 0x01000193);
      continue;
    }
    // Thirty bits make a small integer, which is the quickest key of a map.
    if (at > start) listener(hash >>> 2, start, at);
    hash = 0;
    start = at + 1;
  }
}

function learn(code: number): number {
  const character = String.fromCharCode(code);
  const kind = character !== "$" && NAME_PART.test(character) ? PART : GAP;
  classes[code] = kind;
  return kind;
}
