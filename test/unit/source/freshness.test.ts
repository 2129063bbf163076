import assert from "node:assert/strict";
import { cpSync, existsSync, linkSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { displayPath } from "../../../src/platform/paths.ts";
import { contentHash } from "../../../src/platform/text.ts";
import { SettingsStore } from "../../../src/settings/store.ts";
import { FileTree } from "../../../src/source/discover/file-tree.ts";
import { Rules } from "../../../src/source/discover/rules.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { git, manyFiles, openIndex, repository } from "./support.ts";

const PATHS = ["a.ts", "b.ts", "lib/a.ts", "lib/index.ts", "lib/deep/c.py", "lib/deep/d.py", "app/a.ts", "dist/e.ts"];
const CONTENTS = [
  'import "./a";\nexport function alpha() { beta(); }\n',
  'import "./lib"; import "../a";\nexport function beta() {}\n',
  "from . import d\ndef alpha(): pass\n",
  "class Gamma {\n",
  "\0",
];
const FOLDERS = ["lib", "app", "lib/deep"];

const edit = fc.oneof(
  { weight: 5, arbitrary: fc.record({ write: fc.constantFrom(...PATHS), text: fc.constantFrom(...CONTENTS) }) },
  fc.record({
    write: fc.constantFrom(".gitignore", "lib/.gitignore"),
    text: fc.constantFrom("", "a.ts", "deep/", "!a.ts"),
  }),
  fc.record({ remove: fc.constantFrom(...PATHS, ...FOLDERS) }),
  fc.record({
    move: fc.constantFrom(["a.ts", "b.ts"], ["lib", "app"], ["app", "lib"], ["lib/deep", "app"], ["dist", "lib"]),
  }),
);

function apply(root: string, { write, text, remove, move }) {
  if (write) writeFiles(root, { [write]: text });
  if (remove) rmSync(join(root, remove), { recursive: true, force: true });
  const [from, to] = move?.map((path) => join(root, path)) ?? [];
  if (!from || !existsSync(from)) return;
  rmSync(to, { recursive: true, force: true });
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

/** All that can be seen of an index. */
async function contentsOf({ root, index, ask }) {
  const answers = [];
  for (const query of ["alpha", "beta gamma"]) answers.push(await ask("query", { query }));
  const overview = await index.overview();
  for (const { path } of overview.files) {
    const importers = (await index.importersOf([join(root, path)])).map((file) => displayPath(root, file));
    answers.push(importers, (await ask("index", { path, mode: "deep" })).text);
  }
  return { overview, answers, skipped: (await ask("status")).skipped.map(({ path }) => path) };
}

for (const watchFiles of [true, false]) {
  suite(`source: freshness, ${watchFiles ? "by events" : "by comparing the disk"}`, () => {
    test("an index that is updated edit by edit equals one built from scratch", async () => {
      const live = await openIndex(repository({}), { watchFiles });
      const batches = fc.array(fc.array(edit, { minLength: 1, maxLength: 4 }), { minLength: 6, maxLength: 6 });
      await fc.assert(
        fc.asyncProperty(batches, async (steps) => {
          for (const step of steps) {
            for (const change of step) apply(live.root, change);
            await live.find("alpha");
          }
          const copy = scratchFolder();
          cpSync(live.root, copy, { recursive: true });
          const fresh = await openIndex(copy);
          assert.deepEqual(await contentsOf(live), await contentsOf(fresh));
          await fresh.close();
        }),
        { numRuns: 8, endOnFailure: true },
      );
    });

    test("a .gitignore above the root is followed", async () => {
      const top = repository({ "app/a.py": "", "app/b.py": "" });
      const { paths } = await openIndex(join(top, "app"), { watchFiles });
      assert.deepEqual(await paths(), ["a.py", "b.py"]);
      writeFiles(top, { ".gitignore": "a.py\n" });
      assert.deepEqual(await paths(), ["b.py"]);
      writeFiles(top, { ".gitignore": "app/b.py\n" });
      assert.deepEqual(await paths(), ["a.py"]);
    });

    test("a query straight after each of many writes of the same size sees it", async () => {
      const { write, find } = await openIndex({}, { watchFiles });
      for (let n = 100; n < 200; n++) {
        write({ "a.py": `def version${n}(): pass\n` });
        assert.deepEqual(await find(`version${n}`), [`a.py version${n}`]);
      }
    });

    test("the changes since a mark are the net changes, with the content's earlier hash", async () => {
      const before = {
        "changed.ts": "one",
        "deleted.ts": "two",
        "touched.ts": "three",
        "restored.ts": "four",
        "old/moved.ts": "five",
      };
      const { root, index, write, paths } = await openIndex(before, { watchFiles });
      await paths();
      const mark = await index.markChanges();
      write({ "restored.ts": "else", "passing.ts": "" });
      await index.markChanges();
      write({ "changed.ts": "ONE", "restored.ts": "four", "new/created.ts": "", "node_modules/x.js": "", ".env": "" });
      utimesSync(join(root, "touched.ts"), 1, 1);
      renameSync(join(root, "old"), join(root, "renamed"));
      for (const name of ["deleted.ts", "passing.ts"]) rmSync(join(root, name));
      const changes = await index.changesSince(mark);
      assert.deepEqual(
        changes.map(({ path, kind, previousHash }) => [displayPath(root, path), kind, previousHash]).sort(),
        [
          ["changed.ts", "changed", contentHash("one")],
          ["deleted.ts", "deleted", contentHash("two")],
          ["new/created.ts", "created", undefined],
          ["old/moved.ts", "deleted", contentHash("five")],
          ["renamed/moved.ts", "created", undefined],
        ],
      );
      assert.deepEqual(await index.changesSince(await index.markChanges()), []);
    });

    test("no write between two marks is missed, however fast they come", async () => {
      const { root, index, write } = await openIndex({ "a.ts": "99" }, { watchFiles });
      for (let n = 100; n < 300; n++) {
        const mark = await index.markChanges();
        write({ "a.ts": `${n}` });
        const changes = await index.changesSince(mark);
        assert.deepEqual(
          changes.map(({ path, kind }) => [path, kind]),
          [[join(root, "a.ts"), "changed"]],
        );
        assert.ok([undefined, contentHash(`${n - 1}`)].includes(changes[0].previousHash));
      }
    });
  });
}

suite("source: freshness", () => {
  test("a branch switch is followed, with the hub running or stopped", async () => {
    const root = repository({ "kept.py": "def oldname(): pass\n", "gone/a.py": "def vanishing(): pass\n" });
    git(root, "switch", "--create", "other");
    git(root, "rm", "-r", "gone");
    writeFiles(root, { "kept.py": "def newname(): pass\n", ...manyFiles(50) });
    git(root, "add", ".");
    git(root, "commit", "--message=second");
    const found = async ({ find }) => (await find("oldname newname vanishing item7")).sort();
    const onOther = ["kept.py newname", "many/f7.py item7"];
    const running = await openIndex(root);
    assert.deepEqual(await found(running), onOther);
    git(root, "switch", "main");
    assert.deepEqual(await found(running), ["gone/a.py vanishing", "kept.py oldname"]);
    await running.close();
    git(root, "switch", "other");
    assert.deepEqual(await found(await openIndex(root)), onOther);
  });

  test("a tree that is watched only from its second scan misses no write before or after that", async () => {
    const root = scratchFolder({ "lib/a.py": "" });
    const rules = new Rules(root, {
      ...new SettingsStore({ agentDir: scratchFolder() }).current.index,
      secretPatterns: [],
    });
    const tree = new FileTree(root, () => {}, true);
    closing({ close: () => tree.close() });
    const changed = async () => (await tree.sync(rules, true)).map(({ path }) => path);
    assert.deepEqual(await changed(), ["lib/a.py"]);
    for (const path of ["lib/b.py", "lib/c.py"]) {
      writeFiles(root, { [path]: "" });
      assert.deepEqual(await changed(), [path]);
    }
  });

  test("a change that raises no event is caught when the span is checked", async () => {
    const { root, ask } = await openIndex({ "a.py": "def target(): pass\n" });
    const elsewhere = join(scratchFolder(), "link.py");
    linkSync(join(root, "a.py"), elsewhere);
    await ask("query", { query: "target" });
    writeFileSync(elsewhere, "\n\ndef target(): return 1\n");
    const [{ startLine, text }] = (await ask("query", { query: "target" })).evidence;
    assert.deepEqual([startLine, text], [3, "def target(): return 1"]);
  });

  test("more events than the kernel keeps lose no change", async () => {
    const { root, index, write, find } = await openIndex({ "a.txt": "", "b.txt": "", "lib/c.py": "" });
    await find("anything");
    const signal = (name) => process.platform === "win32" || process.kill(index.pid, name);
    signal("SIGSTOP");
    for (let n = 0; n < 10_000; n++) for (const name of ["a.txt", "b.txt"]) utimesSync(join(root, name), n, n);
    write({ "lib/c.py": "def latecomer(): pass\n" });
    signal("SIGCONT");
    assert.deepEqual(await find("latecomer"), ["lib/c.py latecomer"]);
  });

  test("a root that is deleted and made again is followed", async () => {
    const { root, write, paths } = await openIndex({ "a.py": "" });
    await paths();
    rmSync(root, { recursive: true });
    write({ "b.py": "" });
    assert.deepEqual(await paths(), ["b.py"]);
    write({ "c.py": "" });
    assert.deepEqual(await paths(), ["b.py", "c.py"]);
  });

  test("a file that a new rule hides has not been deleted", async () => {
    const { root, index, write, paths } = await openIndex(repository({ "a.py": "x = 1" }));
    await paths();
    const mark = await index.markChanges();
    write({ ".gitignore": "a.py" });
    assert.deepEqual(await index.changesSince(mark), [{ path: join(root, ".gitignore"), kind: "created" }]);
  });

  test("the background build and later edits are announced, and the panel gets files and symbols", async () => {
    const { index, write } = await openIndex({ "a.py": "class A:\n    def run(self): pass\n" });
    let announcements = 0;
    index.onChange(() => announcements++);
    index.start();
    await eventually(() => assert.ok(announcements > 0));
    assert.deepEqual(await index.overview(), {
      ...{ state: "ready", done: 1, total: 1, totals: { files: 1, lines: 2, bytes: 33, symbols: 2 } },
      files: [{ path: "a.py", language: "python", lines: 2, bytes: 33, symbols: 2 }],
    });
    const run = { name: "run", kind: "method", startLine: 2, endLine: 2, children: [] };
    assert.deepEqual(await index.outline("a.py"), [
      { name: "A", kind: "class", startLine: 1, endLine: 2, children: [run] },
    ]);
    const before = announcements;
    write({ "b.py": "" });
    await eventually(() => assert.ok(announcements > before));
  });
});
