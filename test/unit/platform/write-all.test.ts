import assert from "node:assert/strict";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { replaceFile, retryWhileBusy } from "../../../src/platform/atomic-file.ts";
import { contentHash } from "../../../src/platform/text.ts";
import { ChangedOnDisk, writeAll } from "../../../src/platform/write-all.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

const contentsOf = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
const writeOf = (folder: string, name: string, before: string | null, after: string) => ({
  path: join(folder, name),
  bytes: Buffer.from(after),
  expected: before && contentHash(before),
});

suite("writing files", () => {
  test("what the user saves during a long write stays, and the write is taken back", async () => {
    const before = { a: "old", b: "old", c: "old", d: "old" };
    const folder = scratchFolder(before);
    const writing = writeAll([
      writeOf(folder, "made", null, "new"),
      ...Object.keys(before).map((name) => writeOf(folder, name, "old", "new")),
    ]);
    while (!existsSync(join(folder, "made"))) await nextTurn();
    writeFiles(folder, { d: "the user's" });
    await assert.rejects(writing, new ChangedOnDisk([join(folder, "d")]));
    assert.deepEqual(contentsOf(folder), { ...before, d: "the user's" });
  });

  test("of two writes that expect the same content, the second is refused", async () => {
    const folder = scratchFolder({ a: "old" });
    const [, second] = await Promise.allSettled(
      ["1", "2"].map((text) => writeAll([writeOf(folder, "a", "old", text)])),
    );
    assert.ok(second.reason instanceof ChangedOnDisk);
    assert.deepEqual(contentsOf(folder), { a: "1" });
  });

  test("a file keeps its mode, and may have the longest name", async () => {
    const name = "n".repeat(255);
    const folder = scratchFolder({ [name]: "old" });
    chmodSync(join(folder, name), 0o775);
    const { mode } = statSync(join(folder, name));
    await writeAll([{ ...writeOf(folder, name, "old", "new"), mode: 0o600 }]);
    assert.deepEqual([contentsOf(folder), statSync(join(folder, name)).mode], [{ [name]: "new" }, mode]);
  });

  test("a file is replaced through its link, and the last call wins", async () => {
    const folder = scratchFolder({ real: "" });
    const link = join(folder, "link");
    symlinkSync("real", link);
    await Promise.all([replaceFile(link, "x".repeat(1e7)), replaceFile(link, "last")]);
    assert.deepEqual(contentsOf(folder), { link: "last", real: "last" });
    assert.ok(lstatSync(link).isSymbolicLink());
  });

  test("a step is repeated only while its error means that the file is busy", async () => {
    const folder = scratchFolder();
    const read = () => readFileSync(join(folder, "late"));
    await assert.rejects(retryWhileBusy(read, ["EBUSY"]), /ENOENT/);
    const retrying = retryWhileBusy(read, ["ENOENT"]);
    writeFiles(folder, { late: "" });
    await assert.doesNotReject(retrying);
  });
});
