import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { distFile, INSTALL_DIR } from "../../../src/install.ts";
import { pendingPrompts } from "../../../src/review/overview.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { bash, edit, ScriptedModel, write } from "../../support/model.ts";
import { RpcPi, runPi, THIS_PACKAGE } from "../../support/pi.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";

suite("Pi: review", () => {
  let home;
  let cwd;
  let model;
  const text = (name) => readFileSync(join(cwd, name), "utf8");
  const askBeforeEdits = () => writeFiles(home, { ".pi/agent/pi-hub.json": '{"review": {"askBeforeEdits": true}}' });
  const listed = (review) =>
    pendingPrompts(review).map(({ title, files }) => [
      title,
      ...files.map(({ path, isUndoable }) => path.slice(cwd.length + 1) + (isUndoable ? "" : "?")),
    ]);
  async function connected(host = {}) {
    const window = await closing(serveFolders([cwd], host));
    const pi = await closing(RpcPi.start({ cwd, home }));
    await pi.untilStatus(/● IDE/);
    return { window, pi, review: window.hub.project(cwd).review };
  }
  setup(async () => {
    home = useScratchHome();
    cwd = scratchFolder({
      "a.txt": "one\ntwo\n",
      "b.txt": "bee\n",
      "c.txt": "sea\n",
      "fix.cjs": 'require("node:fs").writeFileSync("c.txt", "see");',
    });
    model = await closing(ScriptedModel.serve(home));
  });

  test("changes are listed by prompt, a script's without undo, and Pi is told once what the user undid", async () => {
    const { pi, review } = await connected();
    model.script(
      [edit("a.txt", "one", "1"), edit("a.txt", "two", "2")],
      "Done.",
      bash("echo buzz >> b.txt && node fix.cjs"),
    );
    await pi.prompt("use digits");
    await pi.prompt("run things");
    await eventually(() =>
      assert.deepEqual(listed(review), [
        ["run things", "b.txt", "c.txt?"],
        ["use digits", "a.txt"],
      ]),
    );
    const { session, prompt } = pendingPrompts(review)[1];
    await review.undo({ session, prompts: [prompt] });
    assert.equal(text("a.txt"), "one\ntwo\n");
    await pi.prompt("next");
    await pi.prompt("and next");
    assert.equal(model.texts("user").filter((message) => message.includes("- a.txt: undid your changes")).length, 1);
  });

  test("what the user writes while a batch is still running is not taken for the agent's", async () => {
    let savedAt;
    const { pi, review } = await connected({
      editor: { laneFor: async () => undefined, hasUnsavedChanges: () => false, savedAt: () => savedAt },
    });
    const waiting = "node -e \"setInterval(() => require('node:fs').existsSync('go') && process.exit(), 10)\"";
    model.script([edit("a.txt", "two", "2"), bash(waiting)]);
    const settled = pi.prompt("go");
    await eventually(() => assert.deepEqual(listed(review), [["go", "a.txt"]]));
    savedAt = performance.now();
    writeFiles(cwd, { "a.txt": "mine\none\n2\n", go: "" });
    await settled;
    await review.undo({ session: pendingPrompts(review)[0].session });
    assert.equal(text("a.txt"), "mine\none\ntwo\n");
  });

  test("what a Pi with no window changed is there to review when a window opens", async () => {
    model.script(write("new.txt", "x"));
    await runPi({ cwd, home }, "-p", "make a file");
    const { review } = await connected();
    assert.deepEqual(listed(review), [["make a file", "new.txt"]]);
  });

  for (const [way, goBack] of Object.entries({
    "the tree": (pi, entryId) => pi.send({ type: "prompt", message: `/back ${entryId}` }),
    "a fork": (pi, entryId) => pi.send({ type: "fork", entryId }),
  })) {
    test(`going back by ${way} offers to put the files back to that point`, async () => {
      const extension =
        'export default (pi) => pi.registerCommand("back", { handler: (id, ctx) => ctx.navigateTree(id) });';
      const args = [...THIS_PACKAGE, "-e", join(scratchFolder({ "x.js": extension }), "x.js")];
      const pi = await closing(RpcPi.start({ cwd, home, args }));
      model.script(edit("a.txt", "one", "1"), "Done.", edit("a.txt", "two", "2"), "Done.", write("b.txt", "b"));
      for (const prompt of ["first", "second", "third"]) await pi.prompt(prompt);
      pi.onDialog = () => ({ confirmed: true });
      await goBack(pi, (await pi.send({ type: "get_fork_messages" })).messages[1].entryId);
      await eventually(() => assert.deepEqual([text("a.txt"), text("b.txt")], ["1\ntwo\n", "bee\n"]));
      assert.equal(pi.uiRequests("confirm")[0].message, "a.txt\nb.txt");
    });
  }

  test("with no window the user approves in Pi, and a rejection reaches the model with their reason", async () => {
    askBeforeEdits();
    const pi = await closing(RpcPi.start({ cwd, home }));
    const answers = [{ confirmed: false }, { value: "keep the words" }, { confirmed: true }];
    pi.onDialog = () => answers.shift();
    model.script(edit("a.txt", "one", "1"), write("b.txt", "b"));
    await pi.prompt("go");
    assert.match(
      model.texts("tool")[0],
      /rejected this change, and nothing was written\. Their reason: keep the words/,
    );
    assert.deepEqual([text("a.txt"), text("b.txt")], ["one\ntwo\n", "b"]);
  });

  test("a window that closes while it is asking leaves Pi going, and the file as it was", async () => {
    askBeforeEdits();
    const asked = Promise.withResolvers();
    const { window, pi } = await connected({
      reviewEditor: { ask: ([{ bytes }]) => new Promise(() => asked.resolve(String(bytes))) },
    });
    model.script(edit("a.txt", "one", "1"));
    const settled = pi.prompt("go");
    assert.equal(await asked.promise, "1\ntwo\n");
    await window.close();
    await settled;
    assert.match(model.lastToolResult, /not approved, and nothing was written: The hub went away/);
    assert.equal(text("a.txt"), "one\ntwo\n");
  });

  test("an edit that Pi lands on another spelling of the name is approved and listed under that one", async () => {
    const [typed, onDisk] = ["l'\u00e9t\u00e9.txt", "l\u2019e\u0301te\u0301.txt"];
    writeFiles(cwd, { [onDisk]: "warm\n" });
    askBeforeEdits();
    const asked = [];
    const ask = async ([{ path, bytes }]) => asked.push([path, String(bytes)]) && { approved: true };
    const { pi, review } = await connected({ reviewEditor: { ask } });
    model.script(edit(typed, "warm", "hot"));
    await pi.prompt("go");
    assert.deepEqual(asked, [[join(cwd, onDisk), "hot\n"]]);
    await eventually(() => assert.deepEqual(listed(review), [["go", onDisk]]));
  });

  test("a program that embeds Pi and never starts the session keeps its tools, but for unapproved edits", async () => {
    const program = `import { createAgentSession } from "@earendil-works/pi-coding-agent";
      const { session } = await createAgentSession({ cwd: process.argv[1] });
      await session.prompt("go");
      session.dispose();`;
    const manifest = { pi: { extensions: [distFile("pi.ts")] } };
    writeFiles(home, { ".pi/agent/extensions/hub/package.json": JSON.stringify(manifest) });
    model.script(write("a.txt", "x"), () => askBeforeEdits() ?? write("b.txt", "x"));
    await execa(process.execPath, ["--input-type=module", "--eval", program, cwd], { cwd: INSTALL_DIR });
    assert.deepEqual([text("a.txt"), text("b.txt")], ["x", "bee\n"]);
    assert.match(model.lastToolResult, /not approved.*bindExtensions/);
  });

  test("a refactoring and an edit of its file in one batch both land", async () => {
    writeFiles(cwd, { "m.ts": "export function before() {}\n// one\n" });
    const rename = { tool: "refactor_rename", args: { path: "m.ts", symbol: "before", name: "after" } };
    model.script([rename, edit("m.ts", "after() {}\n// one", "after() {}\n// two")]);
    await runPi({ cwd, home }, "-p", "go");
    assert.equal(text("m.ts"), "export function after() {}\n// two\n");
  });

  test("with nobody to ask, no edit lands", async () => {
    askBeforeEdits();
    model.script(write("a.txt", "x"));
    await runPi({ cwd, home }, "-p", "go");
    assert.match(model.lastToolResult, /not approved.*no window has this folder open/);
    assert.equal(text("a.txt"), "one\ntwo\n");
  });
});
