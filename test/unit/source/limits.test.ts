import assert from "node:assert/strict";
import { manyFiles, openIndex, refusesWith } from "./support.ts";

const linesOf = (count: number, length: number) => `${"x".repeat(length - 1)}\n`.repeat(count);

suite("source: just within and just beyond each limit", () => {
  test("the length of a query, and the number of its paths", async () => {
    const { ask, find } = await openIndex({ "a.py": "def target(): pass\n" });
    assert.deepEqual(await find("target".padEnd(10_000), { paths: Array(200).fill("a.py") }), ["a.py target"]);
    await refusesWith("limit_exceeded", ask("query", { query: "target".padEnd(10_001) }));
    await refusesWith("limit_exceeded", ask("query", { query: "target", paths: Array(201).fill("a.py") }));
  });

  test("the size of a file, and what counts as minified", async () => {
    const { paths } = await openIndex(
      {
        "full.txt": linesOf(200, 100),
        "too-large.txt": `${linesOf(200, 100)}x`,
        "one-line.js": linesOf(1, 10_000),
        "minified-line.js": linesOf(1, 10_001),
        "wide.js": linesOf(30, 500),
        "minified.js": linesOf(30, 501),
      },
      { maxFileBytes: 20_000 },
    );
    assert.deepEqual(await paths(), ["full.txt", "one-line.js", "wide.js"]);
  });

  test("the number of files, and of folders", async () => {
    const inFolders = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}/a.png`, ""]));
    for (const filesOf of [manyFiles, inFolders]) {
      const { ask, write } = await openIndex(filesOf(5), { maxFiles: 5 });
      assert.equal((await ask("index")).state, "ready");
      write(filesOf(6));
      await refusesWith("limit_exceeded", ask("index"));
    }
  });

  test("the length of a block of plain text", async () => {
    const { index } = await openIndex({ "one.txt": linesOf(60, 2), "two.txt": linesOf(61, 2) });
    assert.deepEqual([(await index.regions("one.txt")).length, (await index.regions("two.txt")).length], [1, 2]);
  });
});
