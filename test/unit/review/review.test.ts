import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { readContent } from "../../../src/checks/changes/change.ts";
import { stateKey, statePath } from "../../../src/platform/state.ts";
import { contentWithout, pendingPrompts, placedHunks } from "../../../src/review/overview.ts";
import { Review } from "../../../src/review/review.ts";
import { KEPT_MS, KEPT_STEPS } from "../../../src/review/store.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";

const lines = (...words: string[]) => words.map((word) => `${word}\n`).join("");

function project(files = {}, unsaved: string[] = []) {
  const root = scratchFolder(files);
  const path = (name: string) => join(root, name);
  const review = new Review(root, (file) => unsaved.map(path).includes(file));
  const user = (name, content) =>
    content === null ? rmSync(path(name), { force: true }) : writeFiles(root, { [name]: content });
  const agent = (name, content, prompt = "p1", session = "s") => {
    const before = readContent(path(name));
    user(name, content);
    const change = { path: path(name), before, after: readContent(path(name)) };
    return review.record({ session, label: session, prompt: { id: prompt, title: prompt } }, [change]);
  };
  const text = (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : null);
  const hunks = (name) => placedHunks(review, path(name), () => text(name) ?? "");
  const listed = (from = review) =>
    pendingPrompts(from).flatMap(({ title, files }) =>
      files.map((file) => `${title} ${file.path.slice(root.length + 1)} ${file.kind} +${file.added} -${file.removed}`),
    );
  return { root, path, review, user, agent, text, hunks, listed };
}

suite("review", () => {
  let home;
  setup(() => {
    home = useScratchHome();
  });

  test("a prompt's edits of one file are one change, and another hub lists the same", async () => {
    const { root, agent, listed } = project({ a: lines("1", "2"), gone: lines("x") });
    await agent("a", lines("1", "two"));
    await agent("a", lines("1", "TWO", "3"));
    await agent("temporary", "x");
    await agent("temporary", null);
    await agent("gone", null, "p2");
    assert.deepEqual(listed().sort(), ["p1 a changed +2 -1", "p2 gone deleted +0 -1"]);
    assert.deepEqual(listed(new Review(root, () => false)), listed());
  });

  test("undoing a prompt keeps the user's lines, restores and removes files, and can itself be undone", async () => {
    const { path, review, agent, user, text, listed } = project({ a: lines("1", "2", "3"), "run.sh": "old" });
    chmodSync(path("run.sh"), 0o755);
    const { mode } = statSync(path("run.sh"));
    await agent("a", lines("1", "agent", "3"));
    await agent("run.sh", null);
    await agent("sub/new", "new");
    user("a", lines("user above", "1", "agent", "user below", "3"));
    assert.deepEqual((await review.undo({ session: "s", prompts: ["p1"] })).conflicts, []);
    assert.deepEqual(
      [text("a"), text("run.sh"), text("sub/new")],
      [lines("user above", "1", "2", "user below", "3"), "old", null],
    );
    assert.deepEqual([listed(), statSync(path("run.sh")).mode], [[], mode]);
    await review.redo("s");
    assert.deepEqual(
      [text("a"), text("run.sh"), text("sub/new")],
      [lines("user above", "1", "agent", "user below", "3"), null, "new"],
    );
    assert.deepEqual([listed().length, await review.takeNews("s")], [3, []]);
  });

  test("one hunk can be kept and another undone, and the diff shows only what is pending", async () => {
    const { path, review, agent, text, hunks } = project({ a: lines("1", "2", "3", "4", "5") });
    await agent("a", lines("one", "2", "4", "five", "six"));
    const [first, removal, last] = await hunks("a");
    assert.deepEqual([first.line, removal.line, removal.added, last.line], [0, 2, 0, 3]);
    await review.keep(first.target);
    await review.undo(removal.target);
    assert.equal(text("a"), lines("one", "2", "3", "4", "five", "six"));
    assert.equal(
      String(await contentWithout(review, { session: "s", path: path("a") })),
      lines("one", "2", "3", "4", "5"),
    );
    assert.deepEqual(await review.takeNews("s"), [{ path: path("a"), what: "undid your change at line 3" }]);
    assert.deepEqual(await review.takeNews("s"), []);
  });

  for (const [situation, reason, interfere] of [
    ["the user has changed the same line", "changed", ({ user }) => user("a", lines("1", "agent, and user"))],
    ["another session has", "changed", ({ agent }) => agent("a", lines("1", "other"), "p1", "other")],
    ["the user has added to a created file", "changed", ({ user }) => user("new", "new\nmore")],
    ["the file has unsaved text", "unsaved", (_, unsaved) => unsaved.push("a")],
    [
      "a stored content is damaged",
      "unknown",
      () => {
        const [folder] = readdirSync(join(home, ".pi/hub/review"));
        const blobs = join(home, ".pi/hub/review", folder, "blobs");
        writeFiles(blobs, Object.fromEntries(readdirSync(blobs).map((name) => [name, "damaged"])));
      },
    ],
  ]) {
    test(`nothing is undone if ${situation}`, async () => {
      const unsaved = [];
      const context = project({ a: lines("1", "2") }, unsaved);
      await context.agent("a", lines("1", "agent"));
      await context.agent("new", "new\n");
      await interfere(context, unsaved);
      const before = [context.text("a"), context.text("new")];
      assert.equal((await context.review.undo({ session: "s" })).conflicts[0].reason, reason);
      assert.deepEqual([context.text("a"), context.text("new")], before);
    });
  }

  test("an undo does not follow a link that has taken a folder's place", async () => {
    const { path, review, agent } = project({ "sub/a": "old" });
    await agent("sub/a", "new");
    const outside = scratchFolder({ a: "new" });
    rmSync(path("sub"), { recursive: true });
    symlinkSync(outside, path("sub"), "junction");
    assert.equal((await review.undo({ session: "s" })).conflicts.length, 1);
    assert.equal(readFileSync(join(outside, "a"), "utf8"), "new");
  });

  test("a change whose past is unknown is listed and left, while the rest is undone", async () => {
    const { path, review, agent, text } = project({ a: "old", scripted: "now" });
    await agent("a", "new");
    await review.record({ session: "s", label: "s", prompt: { id: "p1", title: "" } }, [
      { path: path("scripted"), before: undefined, after: readContent(path("scripted")) },
    ]);
    assert.deepEqual((await review.undo({ session: "s" })).left, [path("scripted")]);
    assert.deepEqual([text("a"), text("scripted")], ["old", "now"]);
  });

  for (const [form, encode] of Object.entries({
    "CRLF and a BOM": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
    CP1252: (text) => Buffer.from(text, "latin1"),
    "UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    "no final line break": (text) => Buffer.from(text.trimEnd()),
  })) {
    test(`undo restores the exact bytes of a file with ${form}`, async () => {
      const { path, review, agent, user } = project({ a: encode(lines("é", "2", "3", "ü")) });
      await agent("a", encode(lines("é", "2", "3", "agent")));
      user("a", encode(lines("é", "user ß", "2", "3", "agent")));
      await review.undo({ session: "s" });
      assert.deepEqual(readFileSync(path("a")), encode(lines("é", "user ß", "2", "3", "ü")));
    });
  }

  test("records are owner-only, and go when they are too old", async () => {
    await project({ a: "old" }).agent("a", "new");
    const folder = join(home, ".pi/hub/review");
    const [old] = readdirSync(folder);
    const files = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
    if (process.platform !== "win32") assert.deepEqual([...new Set(files.map(({ mode }) => mode & 0o077))], [0]);
    const longAgo = new Date(Date.now() - KEPT_MS - 1000);
    utimesSync(join(folder, old), longAgo, longAgo);
    await project({ a: "old" }).agent("a", "new");
    assert.deepEqual([readdirSync(folder).length, readdirSync(folder).includes(old)], [1, false]);
  });

  test("a session keeps its latest changes and undos up to the limits, and a file has marks for its latest", async () => {
    const { review, agent, hunks, text } = project({ a: "" });
    for (let prompt = 0; prompt < 51; prompt++) await agent("a", `${text("a")}${prompt}\n`, `p${prompt}`);
    assert.deepEqual(
      (await hunks("a")).map(({ line }) => line),
      Array.from({ length: 50 }, (_, index) => index + 1),
    );

    for (let prompt = 50; prompt >= 30; prompt--) await review.undo({ session: "s", prompts: [`p${prompt}`] });
    for (let redo = 0; redo < 21; redo++) await review.redo("s");
    assert.match(text("a"), /\n49\n$/);

    const record = review.store.of("s");
    for (const [count, oldest] of [
      [KEPT_STEPS, "0"],
      [KEPT_STEPS + 1, "1"],
    ]) {
      const steps = Array.from({ length: count }, (_, id) => ({ ...record.steps[0], id: String(id) }));
      await review.store.save({ ...record, steps });
      assert.equal(review.store.of("s").steps[0].id, oldest);
    }
  });

  test("whatever a damaged record holds, it is listed or passed over", async () => {
    const { root, path, agent, listed } = project({ a: lines("1", "2") });
    await agent("a", lines("1", "two"));
    const file = statePath("review", stateKey(root), `${stateKey("s")}.json`);
    const whole = readFileSync(file, "utf8");
    const filler = fc.oneof(fc.string(), fc.constantFrom("9", "999999999999", "null", "-", "../"));
    const property = fc.asyncProperty(fc.nat(whole.length), fc.nat(3), filler, async (at, cut, put) => {
      writeFileSync(file, whole.slice(0, at) + put + whole.slice(at + cut));
      const fresh = new Review(root, () => false);
      assert.ok(listed(fresh).length <= 1);
      assert.ok((await placedHunks(fresh, path("a"), () => lines("1", "two"))).length <= 1);
    });
    await fc.assert(property, { numRuns: 500 });
  });

  test("however edits, keeps, undos and redos interleave, no undo takes a line of the user's or of another session's", async () => {
    const place = fc.nat(12);
    const step = fc.oneof(
      fc.record({
        act: fc.constantFrom("agent", "agent", "user", "other"),
        at: place,
        remove: fc.nat(2),
        add: fc.nat(2),
        prompt: fc.constantFrom("p1", "p2"),
      }),
      fc.record({
        act: fc.constantFrom("undoHunk", "keepHunk", "undoPrompt", "undoAll", "redo"),
        at: place,
        prompt: fc.constantFrom("p1", "p2"),
      }),
    );
    let undone = 0;
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 4, maxLength: 14 }),
      fc.boolean(),
      async (steps, exists) => {
        const { review, agent, user, text, hunks } = project(
          exists ? { a: lines("base 1", "base 2", "base 3", "base 4", "base 5") } : {},
        );
        const current = () => text("a")?.split("\n").slice(0, -1) ?? [];
        const history = [];
        for (const [index, { act, at, remove, add, prompt }] of steps.entries()) {
          const before = current();
          if (remove !== undefined) {
            const after = before.toSpliced(
              at % (before.length + 1),
              remove,
              ...Array.from({ length: add }, (_, line) => `${act} ${index}.${line}`),
            );
            const content = after.length > 0 ? lines(...after) : null;
            await (act === "user" ? user("a", content) : agent("a", content, prompt, act === "agent" ? "s" : "other"));
            history.length = 0;
            continue;
          }
          const own = (await hunks("a")).filter(({ target }) => target.session === "s");
          const target = act.endsWith("Hunk")
            ? own[at % own.length]?.target
            : { session: "s", prompts: act === "undoAll" ? undefined : [prompt] };
          if (!target) continue;
          if (act === "keepHunk") await review.keep(target);
          else if (act === "redo") {
            // Straight after an undo, a redo gives back exactly what was there. Otherwise it may take what the agent took.
            const expected = history.pop();
            await review.redo("s");
            if (expected) assert.deepEqual(current(), expected);
          } else {
            const { conflicts, changed } = await review.undo(target);
            if (conflicts.length > 0) assert.deepEqual(current(), before);
            if (changed.length > 0) history.push(before);
            else history.length = 0;
            undone += changed.length;
            assert.deepEqual(
              before.filter((line) => !line.startsWith("agent") && !current().includes(line)),
              [],
            );
          }
        }
      },
    );
    await fc.assert(property, { numRuns: 150 });
    assert.ok(undone > 40, `only ${undone} undos went through`);
  });
});
