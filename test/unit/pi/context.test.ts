import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { flushLogs } from "../../../src/log/log.ts";
import { excerptOfText } from "../../../src/protocol/excerpt.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { read, ScriptedModel } from "../../support/model.ts";
import { RpcPi, THIS_PACKAGE } from "../../support/pi.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { range, serveFolders, span } from "../../support/window.ts";

suite("Pi: context", () => {
  let home;
  let cwd;
  let model;
  let window;
  let pi;
  const configure = (ide) => writeFiles(cwd, { ".pi/pi-hub.json": JSON.stringify({ ide }) });
  const select = async (name, ...spans) => {
    window.select(join(cwd, name), ...spans);
    await eventually(() => assert.ok(pi.status.includes(name), pi.status));
  };
  const problemsIn = (name, ...messages) => ({
    uri: pathToFileURL(join(cwd, name)).href,
    diagnostics: messages.map((message) => ({
      message,
      range: range(0, 0, 0, 3),
      severity: "Error",
      source: "ts",
      code: "2322",
    })),
  });
  setup(async () => {
    home = useScratchHome();
    cwd = scratchFolder();
    model = await closing(ScriptedModel.serve(home));
    window = await closing(serveFolders([cwd]));
    pi = await closing(RpcPi.start({ cwd, home, env: { TMPDIR: scratchFolder() } }));
    await pi.untilStatus(/Test Editor/);
  });

  test("the selection goes with a prompt, and earlier messages stay the same, also after a resume", async () => {
    await select("a.ts", span("one\ntwo", 4));
    assert.equal(model.requests.length, 0);
    await pi.prompt("first");
    await select("b.ts", { range: range(1, 2, 1, 2) });
    await pi.prompt("second");
    const expected = [
      'first\n\n<selection file="a.ts" range="5:1-6:3">\none\ntwo\n</selection>',
      'second\n\n<cursor file="b.ts" position="2:3" />',
    ];
    assert.deepEqual(model.texts("user"), expected);
    assert.deepEqual(model.requests[1].messages.slice(0, 2), model.requests[0].messages);
    assert.doesNotMatch(JSON.stringify(model.requests), /piHub/);
    await pi.close();
    await (await closing(RpcPi.start({ cwd, home, args: [...THIS_PACKAGE, "--continue"] }))).prompt("third");
    assert.deepEqual(model.texts("user").slice(0, 2), expected);
  });

  test("a queued prompt carries the selection of the moment it was submitted", async () => {
    model.script(async () => {
      await select("then.ts", span("then"));
      await pi.send({ type: "prompt", message: "queued", streamingBehavior: "followUp" });
      await select("later.ts", span("later"));
      return "Working.";
    });
    await pi.prompt("start");
    assert.deepEqual(model.texts("user"), [
      "start",
      'queued\n\n<selection file="then.ts" range="1:1-1:4">\nthen\n</selection>',
    ]);
  });

  test("a prompt that is taken back from the queue and sent again carries the new selection", async () => {
    const queue = () => pi.send({ type: "prompt", message: "queued", streamingBehavior: "followUp" });
    model.script(async () => {
      await select("then.ts", span("then"));
      await queue();
      await pi.send({ type: "clear_queue" });
      await select("later.ts", span("later"));
      await queue();
      return "Working.";
    });
    await pi.prompt("start");
    assert.match(model.lastPrompt, /^queued\n\n<selection file="later\.ts"/);
  });

  test("a queued prompt keeps its blocks from an extension's prompt, and its file as it was", async () => {
    const steers =
      'export default (pi) => pi.on("tool_call", () => pi.sendUserMessage("other", { deliverAs: "steer" }));';
    writeFiles(cwd, { "steers.ts": steers, "a.txt": "before" });
    await pi.close();
    pi = await closing(RpcPi.start({ cwd, home, args: [...THIS_PACKAGE, "-e", "./steers.ts"] }));
    await pi.untilStatus(/Test Editor/);
    model.script(async () => {
      window.send({ type: "mention", file: join(cwd, "a.txt"), spans: [] });
      await pi.untilInput("@a.txt ");
      await pi.send({ type: "prompt", message: "see @a.txt", streamingBehavior: "followUp" });
      writeFiles(cwd, { "a.txt": "after" });
      return read("a.txt");
    });
    await pi.prompt("start");
    const mentioned = 'see @a.txt\n\n<mention file="a.txt" ref="@a.txt">\nbefore\n</mention>';
    assert.deepEqual(model.texts("user"), ["start", "other", mentioned]);
  });

  test("loading tools leaves the start of the request as it was, and a summary is written from the blocks too", async () => {
    const change = (name, edit) => {
      const file = join(home, ".pi", "agent", name);
      writeFileSync(file, JSON.stringify(edit(JSON.parse(readFileSync(file, "utf8")))));
    };
    const compat = { supportsMidConvoSystemMessages: true, supportsMidConvoToolAdditions: true };
    change("models.json", ({ providers }) => ({ providers: { mock: { ...providers.mock, compat } } }));
    change("settings.json", (settings) => ({ ...settings, compaction: { keepRecentTokens: 1 } }));
    await pi.close();
    pi = await closing(RpcPi.start({ cwd, home }));
    await pi.untilStatus(/Test Editor/);
    await select("a.ts", span("chosen"));
    model.script({ tool: "load_tools", args: { group: "analysis" } });
    await pi.prompt("fix this");
    const [first, second] = model.requests;
    assert.deepEqual([second.tools, second.messages.slice(0, 2)], [first.tools, first.messages]);
    assert.match(JSON.stringify(second.messages), /dead_code_report/);
    await pi.send({ type: "compact" });
    assert.match(model.lastPrompt, /fix this\s+<selection file="a\.ts".*\nchosen/);
  });

  test("the settings bound the excerpt, keep only the newest selection, or send none", async () => {
    await select("a.ts", span("1\n2\n3\n4\n5\n6"));
    await pi.prompt("three");
    assert.match(model.lastPrompt, />\n1\n2\n\[… cut here; the whole is 6 lines, 11 characters …\]\n6\n</);
    configure({ selectedTextLineLimit: 0, keepPastSelectionContext: false });
    await pi.prompt("none");
    configure({ selectionContext: false, keepPastSelectionContext: false });
    await pi.prompt("off");
    assert.deepEqual(model.texts("user"), ["three", 'none\n\n<selection file="a.ts" range="1:1-6:1" />', "off"]);
  });

  test("a secret's text is in no request, session file or log, unless the user mentions it", async () => {
    await select(".env.local", span("KEY=abc123"));
    assert.match(pi.status, /withheld/);
    await pi.prompt("what is this?");
    flushLogs();
    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join();
    assert.match(stored, /what is this\?/);
    assert.doesNotMatch(stored + JSON.stringify(model.requests), /abc123/);
    window.send({ type: "mention", file: join(cwd, ".env.local"), spans: [span("KEY=abc123")] });
    await pi.untilInput("@.env.local#1:1-1:10 ");
    await pi.prompt(pi.input);
    assert.match(model.lastPrompt, /abc123/);
  });

  test("a mention goes along only while its marker does, and replaces the selection", async () => {
    await select("ambient.ts", span("ambient"));
    window.send({ type: "mention", file: join(cwd, "a.ts"), spans: [{ ...span("kept", 10), wholeLines: true }] });
    window.send({ type: "mention", file: join(cwd, "a.ts"), spans: [{ ...span("deleted", 0), wholeLines: true }] });
    await pi.untilInput("@a.ts#11 @a.ts#1 ");
    await pi.prompt("see @a.ts#11.");
    assert.equal(
      model.lastPrompt,
      'see @a.ts#11.\n\n<mention file="a.ts" ref="@a.ts#11" range="11:1-11:4">\nkept\n</mention>',
    );
    await pi.prompt("and @a.ts#1");
    assert.match(model.lastPrompt, /^and @a.ts#1\n\n<selection file="ambient.ts"/);
  });

  test("a mentioned file with spaces, a hash and an accent in its name brings its text, and a folder its name", async () => {
    writeFiles(cwd, { "my docs/a #1 é.ts": "\uFEFFconst a = 1;\r\nconst b = 2;\r\n" });
    window.send({ type: "mention", file: join(cwd, "my docs", "a #1 é.ts"), spans: [] });
    window.send({ type: "mention", file: join(cwd, "my docs"), spans: [] });
    await pi.untilInput('@"my docs/a #1 é.ts" @"my docs" ');
    await pi.prompt(pi.input);
    assert.deepEqual(model.lastPrompt.split("\n\n").slice(1), [
      '<mention file="my docs/a #1 é.ts" ref="@&quot;my docs/a #1 é.ts&quot;">\nconst a = 1;\nconst b = 2;\n</mention>',
      '<mention file="my docs" ref="@&quot;my docs&quot;" />',
    ]);
  });

  test("a notebook's mention names its cell", async () => {
    const spans = [
      { ...span("x = 1", 1), cell: { index: 2, id: "abc123" } },
      { cell: { index: 0 }, text: excerptOfText("y") },
    ];
    window.send({ type: "mention", file: join(cwd, "nb.ipynb"), spans });
    await pi.untilInput("@nb.ipynb[cell abc123]#2:1-2:5 @nb.ipynb[cell 0] ");
    await pi.prompt(pi.input);
    assert.match(
      model.lastPrompt,
      /<mention file="nb.ipynb" cellId="abc123" cellIndex="2" ref="[^"]+" range="2:1-2:5">\nx = 1\n/,
    );
    assert.match(model.lastPrompt, /<mention file="nb.ipynb" cellIndex="0" ref="@nb.ipynb\[cell 0\]">\ny\n/);
  });

  test("problems under a selection bring the selected lines in place of the selection", async () => {
    await select("a.ts", span("let"));
    const selectionLines = [{ start: 0, end: 1, text: excerptOfText("let a: string = 1;\nuse(a);") }];
    window.send({
      type: "diagnostics",
      scope: "selection",
      file: join(cwd, "a.ts"),
      selectionLines,
      documents: [problemsIn("a.ts", "Wrong.")],
    });
    await pi.untilInput("[problems: a.ts#1-2] ");
    await pi.prompt("fix [problems: a.ts#1-2]");
    assert.equal(
      model.lastPrompt,
      `fix [problems: a.ts#1-2]

<problems ref="[problems: a.ts#1-2]" scope="selection" lines="1-2">
<selected_code lines="1-2">
let a: string = 1;
use(a);
</selected_code>

a.ts:1:1 [Error ts 2322] Wrong.
</problems>`,
    );
  });

  test("all problems of a prompt fit Pi's output limit, and the rest is in an owner-only file", async () => {
    const many = (name) =>
      problemsIn(name, ...Array.from({ length: 3000 }, (_, index) => `Problem ${index} of ${name} 😀`));
    window.send({ type: "diagnostics", scope: "workspace", file: null, documents: [many("a.ts")] });
    window.send({ type: "diagnostics", scope: "file", file: join(cwd, "b.ts"), documents: [many("b.ts")] });
    await pi.untilInput("[problems: workspace] [problems: b.ts] ");
    await pi.prompt(pi.input);
    const blocks = model.lastPrompt.slice(model.lastPrompt.indexOf("<problems"));
    assert.ok(Buffer.byteLength(blocks) <= 51_200 && Buffer.byteLength(blocks) > 45_000);
    assert.equal(blocks.match(/Problem 0 of|<\/problems>/g).length, 4);
    const [, file] = /The full list is in (.*)\]/.exec(blocks);
    assert.match(readFileSync(file, "utf8"), /Problem 2999 of a\.ts[\s\S]*Problem 2999 of b\.ts/);
    if (process.platform !== "win32") assert.equal(statSync(file).mode & 0o777, 0o600);
  });

  test("/ide edits a setting at workspace scope, which shows the context in the transcript from then on", async () => {
    const answers = [/Workspace settings/, /displaySelectionMessages/, /true/];
    pi.onDialog = ({ options }) => ({ value: options.find(RegExp.prototype.test, answers.shift()) });
    await pi.send({ type: "prompt", message: "/ide" });
    await eventually(() => {
      assert.deepEqual(JSON.parse(readFileSync(join(cwd, ".pi", "pi-hub.json"), "utf8")), {
        ide: { displaySelectionMessages: true },
      });
    });
    await select("a.ts", span("shown"));
    await pi.prompt("look");
    const { entries } = await pi.send({ type: "get_entries" });
    assert.match(entries.find(({ customType }) => customType === "pi-hub-context").data.selection, /shown/);
    assert.equal(JSON.stringify(model.requests).match(/<selection/g).length, 1);
  });

  test("debugNotifications shows raw events, and a bad setting is named", async () => {
    configure({ debugNotifications: true, selectedTextLineLimit: "many" });
    await select("a.ts", span("raw"));
    const notices = pi
      .uiRequests("notify")
      .map(({ message }) => message)
      .join("\n");
    assert.match(notices, /event \{"type":"selection".*"raw"/);
    assert.match(notices, /pi-hub\.json: "ide.selectedTextLineLimit" must be one of 0, 3, 5, 9/);
  });
});
