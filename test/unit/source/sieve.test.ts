import assert from "node:assert/strict";
import fc from "fast-check";
import { Sieve } from "../../../src/source/terms/sieve.ts";
import { TermTable, TermTableBuilder } from "../../../src/source/terms/term-table.ts";

function fileWith(terms: number[]) {
  const builder = new TermTableBuilder();
  for (const term of terms) builder.add(term);
  builder.endRegion(terms.length);
  return { own: terms, terms: new TermTable(builder.build()) };
}

suite("source: the sieve", () => {
  test("finds every file that holds a term, once, and none that has gone", () => {
    const terms = fc.array(fc.oneof(fc.integer(), fc.integer({ min: -3, max: 3 })));
    const steps = fc.array(fc.tuple(fc.nat(80), fc.option(terms), fc.boolean()), { maxLength: 200, size: "max" });
    const holds = (changes) => {
      const sieve = new Sieve();
      const files = new Map();
      for (const [name, content, isAsked] of changes) {
        if (files.has(name)) sieve.delete(files.get(name));
        files.delete(name);
        if (content) sieve.add(files.set(name, fileWith(content)).get(name));
        if (isAsked) sieve.candidates(0);
      }
      const present = new Set(files.values());
      for (const term of new Set(changes.flatMap(([, content]) => content ?? []))) {
        const found = sieve.candidates(term);
        assert.ok(found.every((file) => present.has(file)));
        const holders = [...present].filter(({ own }) => own.includes(term));
        assert.equal(found.filter((file) => file.terms.has(term)).length, holders.length);
      }
    };
    fc.assert(fc.property(steps, holds), { seed: 1, numRuns: 30 });
  });
});
