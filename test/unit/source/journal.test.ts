import assert from "node:assert/strict";
import { join } from "node:path";
import { Journal } from "../../../src/source/discover/journal.ts";
import { scratchFolder } from "../../support/scratch.ts";

const FILE = { size: 1, stamp: "a", isRecent: false };
const created = (path: string) => ({ path, before: undefined, after: FILE, isRevealed: false });
const deleted = (path: string) => ({ path, before: FILE, after: undefined, isRevealed: false });
const LAPSED = /no longer knows/;

suite("source: the journal", () => {
  test("a mark outlasts any number of edits, and of marks with nothing between them", () => {
    const root = scratchFolder();
    const journal = new Journal(root);
    const mark = journal.mark();
    for (let n = 0; n < 120_000; n++) journal.record([created(`temp${n}`), deleted(`temp${n}`)]);
    journal.record([created("kept")]);
    for (let n = 0; n < 2000; n++) journal.mark();
    assert.deepEqual(journal.since(mark), [{ path: join(root, "kept"), kind: "created" }]);
  });

  test("a mark lapses at the thousandth later one that followed a change", () => {
    const journal = new Journal(scratchFolder());
    const marks = Array.from({ length: 1000 }, (_, n) => {
      journal.record([created(`f${n}`)]);
      return journal.mark();
    });
    assert.equal(journal.since(marks[0]).length, 999);
    journal.record([created("last")]);
    journal.mark();
    assert.throws(() => journal.since(marks[0]), LAPSED);
    assert.equal(journal.since(marks[1]).length, 999);
  });

  test("a mark lapses once over 100,000 changes lie between it and the newest", () => {
    const journal = new Journal(scratchFolder());
    const mark = journal.mark();
    journal.record(Array.from({ length: 100_000 }, (_, n) => created(`f${n}`)));
    const later = journal.mark();
    assert.equal(journal.since(mark).length, 100_000);
    journal.record([created("last")]);
    journal.mark();
    assert.throws(() => journal.since(mark), LAPSED);
    assert.equal(journal.since(later).length, 1);
  });
});
