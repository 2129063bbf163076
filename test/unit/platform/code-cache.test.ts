import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

const LOADER = new URL("../../../src/platform/code-cache.ts", import.meta.url);

suite("the code cache", () => {
  const bundleSaying = (word: string) => ({ "dist/a.cjs": `exports.say = () => "${word}";` });
  async function run(install: string) {
    const program = `import { loadCached } from "${LOADER}"; console.log(loadCached(process.argv[1]).say());`;
    const args = ["--input-type=module", "--eval", program, join(install, "dist", "a.cjs")];
    return (await execa(process.execPath, args)).stdout;
  }

  test("is written once, mended when damaged, and never stands in for newer code of the same length", async () => {
    const install = scratchFolder(bundleSaying("one"));
    const folder = join(install, "node_modules", ".cache", "pi-hub");
    assert.equal(await run(install), "one");
    const files = readdirSync(folder).map((name) => join(folder, name));
    const stamps = () => files.map((file) => statSync(file).mtimeMs);
    const written = stamps();
    assert.deepEqual([await run(install), stamps(), files.length], ["one", written, 2]);

    for (const file of files) writeFileSync(file, readFileSync(file).subarray(0, 100));
    assert.equal(await run(install), "one");
    assert.ok(files.every((file) => statSync(file).size > 100));

    writeFiles(install, bundleSaying("two"));
    utimesSync(join(install, "dist", "a.cjs"), 1, 1);
    assert.equal(await run(install), "two");
  });

  test("is done without where it cannot be written", async () => {
    assert.equal(await run(scratchFolder({ ...bundleSaying("one"), node_modules: "a file" })), "one");
  });
});
