import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { distFile } from "../../../src/install.ts";
import { DATABASE_NAME, indexFolder } from "../../../src/source/store/layout.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { manyFiles } from "../source/support.ts";

const piHub = (cwd: string, ...args: string[]) =>
  execa(process.execPath, [distFile("cli.cjs"), ...args], { cwd, reject: false });

suite("pi-hub index, query and clean", () => {
  setup(useScratchHome);

  test("index returns when all is saved, however short a request's wait is, and leaves the project alone", async () => {
    const root = scratchFolder({ ...manyFiles(100), ".pi/pi-hub.json": '{"index": {"readyWaitMs": 0}}' });
    const { stdout, exitCode } = await piHub(root, "index", "--json");
    assert.deepEqual([exitCode, JSON.parse(stdout).state, JSON.parse(stdout).files], [0, "ready", 101]);
    assert.ok(existsSync(join(indexFolder(root), DATABASE_NAME)));
    assert.deepEqual(readdirSync(root), [".pi", "many"]);
  });

  test("query prints text or JSON", async () => {
    const root = scratchFolder(manyFiles(3));
    assert.match((await piHub(root, "query", "item1")).stdout, /^many\/f1.py:1 function item1/);
    const { stdout } = await piHub(
      root,
      "query",
      "item1",
      "item2",
      "--path",
      "many/f2.py",
      "--max-tokens",
      "99",
      "--json",
    );
    assert.deepEqual(
      JSON.parse(stdout).evidence.map(({ path }) => path),
      ["many/f2.py"],
    );
  });

  test("wrong words and a refused root fail with the cause", async () => {
    const home = useScratchHome();
    const cases = [
      [["query"], 2, /say what to look for/],
      [["query", "x", "--max-tokens", "many"], 2, /--max-tokens takes a whole number/],
      [["clean", "now"], 2, /unexpected argument "now"/],
      [["index"], 1, /it is the home folder/],
    ];
    for (const [args, code, message] of cases) {
      const { exitCode, stderr } = await piHub(home, ...args);
      assert.equal(exitCode, code);
      assert.match(stderr, message);
    }
  });

  test("clean prunes old backups and the indexes of vanished projects, unless it is a dry run", async () => {
    const [kept, gone] = [scratchFolder(manyFiles(1)), scratchFolder(manyFiles(1))];
    await Promise.all([piHub(kept, "index"), piHub(gone, "index")]);
    rmSync(gone, { recursive: true });
    writeFiles(indexFolder(kept), { "index-v0.db": "old", "index-v1.corrupt-1.db": "newer", "index-v999.db": "" });
    utimesSync(join(indexFolder(kept), "index-v0.db"), 1, 1);
    const { removed } = JSON.parse((await piHub(kept, "clean", "--keep", "1", "--dry-run", "--json")).stdout);
    const doomed = [join(indexFolder(kept), "index-v0.db"), indexFolder(gone)];
    assert.deepEqual(removed.map(({ path }) => path).sort(), doomed.sort());
    assert.ok(doomed.every(existsSync));
    await piHub(kept, "clean", "--keep", "0");
    assert.deepEqual(readdirSync(indexFolder(kept)), [DATABASE_NAME, "index-v999.db", "root.txt"]);
    assert.ok(!existsSync(indexFolder(gone)));
  });
});
