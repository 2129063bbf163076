import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isProcessAlive } from "../../../src/platform/processes.ts";
import { waitForMemory } from "../../../src/source/memory-pressure.ts";
import { decodeIndex } from "../../../src/source/store/database.ts";
import { DATABASE_NAME, indexFolder } from "../../../src/source/store/layout.ts";
import { eventually } from "../../support/eventually.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { ABORTS_THE_PARSER, manyFiles, openIndex, refusesWith, STALLS_THE_PARSER } from "./support.ts";

const databaseOf = (root: string) => join(indexFolder(root), DATABASE_NAME);

async function savedProject(files = manyFiles(3)) {
  const { root, ask, close } = await openIndex(files);
  await ask("index");
  await close();
  return root;
}

suite("source: a parser that fails", () => {
  const faults = [
    ["aborts", "many/f4.rb", ABORTS_THE_PARSER, {}],
    ["stalls", "many/f4.ts", STALLS_THE_PARSER, { parseTimeoutMs: 2000 }],
  ];
  for (const [verb, path, text, settings] of faults) {
    test(`one that ${verb} is restarted: the other files are indexed, and that one gets generic regions`, async () => {
      const { ask, find } = await openIndex(
        { ...manyFiles(9), [path]: `${text}haystack` },
        { analysisConcurrency: 1, ...settings },
      );
      const { files, symbols, errors, text: report } = await ask("index");
      assert.deepEqual([files, symbols, errors.map((error) => error.path)], [10, 9, [path]]);
      assert.match(report, new RegExp(`${path}: the parser ${verb.slice(0, -1)}ed.*generic regions`));
      assert.deepEqual(await find("haystack"), [path]);
    });
  }

  test("a child that is killed starts again, also in the middle of a request, but its marks are void", async () => {
    const { index, find } = await openIndex(manyFiles(50));
    const mark = await index.markChanges();
    const answer = find("item7");
    process.kill(index.pid, "SIGKILL");
    assert.equal((await answer)[0], "many/f7.py item7");
    await refusesWith("unavailable", index.changesSince(mark));
  });

  test("a file during which the child keeps dying is left unparsed", async () => {
    const { index, ask } = await openIndex({ "a.ts": STALLS_THE_PARSER }, { parseTimeoutMs: 600_000 });
    for (let status; !status; ) {
      await index.markChanges();
      status = await Promise.race([ask("status").catch(() => {}), sleep(1000)]);
      if (status) assert.match(status.text, /a.ts: the parser crashed the index/);
      else if (index.pid) process.kill(index.pid, "SIGKILL");
    }
  });

  test("the child ends with its handle", async () => {
    const { index, paths, close } = await openIndex(manyFiles(1));
    await paths();
    const { pid } = index;
    await close();
    assert.ok(!isProcessAlive(pid));
    await refusesWith("unavailable", index.overview());
  });
});

suite("source: while it builds", () => {
  test("a query is refused as retryable, single files are answered, and a finished scope is marked partial", async () => {
    const files = { "a/stuck.ts": STALLS_THE_PARSER, ...manyFiles(100), "z/b.py": "def wanted(): pass\n" };
    const { index, ask } = await openIndex(files, { analysisPolicy: "on-demand", readyWaitMs: 0 });
    assert.equal((await ask("status")).state, "building");
    assert.deepEqual((await ask("read", { path: "z/b.py" })).capsule.keySymbols, ["wanted"]);
    assert.equal((await ask("span", { path: "z/b.py", startLine: 1, endLine: 1 })).content, "def wanted(): pass");
    assert.deepEqual(await index.importersOf(["z/b.py"]), []);
    const scoped = await eventually(() => ask("query", { query: "wanted", paths: ["z"] }));
    assert.deepEqual([scoped.partial, scoped.evidence[0].path], [true, "z/b.py"]);
    assert.match(scoped.text, /^Partial answer/);
    await assert.rejects(ask("query", { query: "wanted" }), {
      code: -32004,
      data: { code: "index_not_ready", retry_after_ms: 1000 },
    });
  });

  test("requests that wait together are all answered, and one can be cancelled", async () => {
    const { root, index, find } = await openIndex(manyFiles(200));
    const cancel = new AbortController();
    const cancelled = index.answer("source/query", { query: "item1" }, { cwd: root, sessionId: "t" }, cancel.signal);
    const answers = Promise.all([find("item2"), find("item3")]);
    cancel.abort(new Error("enough"));
    await assert.rejects(cancelled, /enough/);
    assert.deepEqual(await answers, [["many/f2.py item2"], ["many/f3.py item3"]]);
  });

  test("heavy work waits for memory: until it is free, for a limited time, or until it is cancelled", async () => {
    const never = new AbortController().signal;
    const answers = [true, true, false];
    await waitForMemory(60_000, never, () => answers.shift());
    assert.deepEqual(answers, []);
    await waitForMemory(1, never, () => true);
    await assert.rejects(
      waitForMemory(60_000, AbortSignal.abort(), () => true),
      { name: "AbortError" },
    );
    await waitForMemory(60_000, AbortSignal.abort(), () => assert.fail("a probe that fails"));
    await waitForMemory(0, AbortSignal.abort(), () => true);
  });
});

suite("source: the database", () => {
  test("reopening analyses nothing that is unchanged, and writes nothing", async () => {
    const root = scratchFolder(manyFiles(50));
    // Stamps are trusted once the files are no longer brand new.
    await eventually(async () => {
      const { index, ask, close } = await openIndex(root);
      const { state } = await index.overview();
      await ask("index");
      await close();
      assert.equal(state, "ready");
    });
    const saved = statSync(databaseOf(root));
    const { find, close } = await openIndex(root);
    assert.deepEqual(await find("item7"), ["many/f7.py item7"]);
    await close();
    assert.equal(statSync(databaseOf(root)).mtimeMs, saved.mtimeMs);
    if (process.platform !== "win32") assert.equal(saved.mode & 0o777, 0o600);
  });

  const damages = {
    truncated: (bytes) => bytes.subarray(0, bytes.length / 2),
    empty: () => "",
    garbage: () => "not a database ".repeat(500),
    "wrong in its table": (bytes) => Buffer.from(bytes.toString("latin1").replace("f1.py", "fX.py"), "latin1"),
    "wrong in an outline": (bytes) => Buffer.from(bytes.toString("latin1").replace('"item1"', '"itemX"'), "latin1"),
  };
  for (const [name, damage] of Object.entries(damages)) {
    test(`one that is ${name} is set aside and rebuilt, with one notice`, async () => {
      const root = await savedProject();
      writeFileSync(databaseOf(root), damage(readFileSync(databaseOf(root))));
      const { find, ask, notices } = await openIndex(root);
      assert.deepEqual(await find("item1"), ["many/f1.py item1"]);
      await ask("index");
      assert.equal(notices.length, 1);
      assert.equal((await decodeIndex(readFileSync(databaseOf(root)))).files.length, 3);
      assert.equal(readdirSync(indexFolder(root)).filter((file) => file.includes("corrupt")).length, 1);
    });
  }

  test("a writer that died mid-save leaves nothing in the way, and only two backups stay", async () => {
    const root = await savedProject();
    mkdirSync(`${databaseOf(root)}.lock`);
    const backups = ["index-v0.db", "index-v1.corrupt-1.db", "index-v1.corrupt-2.db"];
    writeFiles(
      indexFolder(root),
      Object.fromEntries([`${DATABASE_NAME}.12345`, "index-v999.db", ...backups].map((name) => [name, "x"])),
    );
    const { ask, write, notices } = await openIndex(root);
    write({ "new.py": "" });
    await ask("index");
    const left = readdirSync(indexFolder(root));
    assert.deepEqual(left.filter((name) => !backups.includes(name)).sort(), [
      DATABASE_NAME,
      "index-v999.db",
      "root.txt",
    ]);
    assert.deepEqual([left.length, notices], [5, []]);
  });

  test("a save removes the index of a root that has been gone for weeks", async () => {
    const [old, recent] = [await savedProject(), await savedProject()];
    for (const root of [old, recent]) rmSync(root, { recursive: true });
    utimesSync(indexFolder(old), 1, 1);
    await savedProject();
    assert.deepEqual([old, recent].map(indexFolder).map(existsSync), [false, true]);
  });

  test("two processes on one root both answer right while files change, and the database stays sound", async () => {
    const root = scratchFolder(manyFiles(20));
    const both = [await openIndex(root), await openIndex(root)];
    for (let round = 0; round < 5; round++) {
      writeFiles(root, { "many/f0.py": `def round${round}(): pass\n` });
      const [found] = await Promise.all([
        Promise.all(both.map(({ find }) => find(`round${round}`))),
        ...both.map(({ ask }) => ask("index")),
      ]);
      assert.deepEqual(found.flat(), [`many/f0.py round${round}`, `many/f0.py round${round}`]);
      assert.equal((await decodeIndex(readFileSync(databaseOf(root)))).files.length, 20);
    }
    assert.deepEqual(
      both.flatMap(({ notices }) => notices),
      [],
    );
  });
});
