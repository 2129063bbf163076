import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { contentHash, estimateTokens } from "../../../src/platform/text.ts";
import { ChangedOnDisk, writeAll } from "../../../src/platform/write-all.ts";
import { planOf } from "../../../src/refactor/plan.ts";
import { REFACTOR_TOOLS } from "../../../src/tools/refactor-tools.ts";
import { closing } from "../../support/cleanup.ts";
import { ScriptedModel } from "../../support/model.ts";
import { RpcPi } from "../../support/pi.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";
import { WireClient } from "../../support/wire.ts";

const LIB = "export function old() {\n  return 1;\n}\n";
const USER = 'import { old } from "./a.js";\nold();\n';
const RENAME = { path: "a.js", symbol: "old", name: "fresh" };

async function hubOn(files: Record<string, string | Uint8Array>, cwd = ".") {
  useScratchHome();
  const root = scratchFolder(files);
  const window = await closing(serveFolders([root]));
  const client = await closing(WireClient.join(window, join(root, cwd)));
  return {
    root,
    bytes: (name: string) => readFileSync(join(root, name)),
    text: (name: string) => readFileSync(join(root, name), "utf8"),
    call: (method: string, params: object) => client.call(`refactor/${method}`, params),
  };
}

const refused = (code: string, message: RegExp) => (error) => {
  assert.equal(error.data?.code, code, error.message);
  assert.match(error.message, message);
  return true;
};

suite("applying a refactoring", () => {
  test("a method is not given a name that the language calls, but a function is", async () => {
    const { call, text } = await hubOn({ "a.js": `${LIB}class A { _go() {} }\n` });
    await assert.rejects(
      call("rename", { path: "a.js", symbol: "_go", name: "then" }),
      refused("invalid_params", /itself calls/),
    );
    await call("rename", { ...RENAME, name: "then" });
    assert.match(text("a.js"), /function then/);
  });

  test("a rename reaches a file written a moment ago, and lists what still spells the old name", async () => {
    const { root, text, call } = await hubOn({ "a.js": LIB, "c.js": "\n// See old.\n" });
    await call("rename", { ...RENAME, preview: true, name: "other" });
    writeFiles(root, { "b.js": USER });
    const result = await call("rename", RENAME);
    assert.equal(text("b.js"), USER.replaceAll("old", "fresh"));
    assert.deepEqual(
      result.files.map(({ path }) => path),
      ["a.js", "b.js"],
    );
    assert.equal(result.checks.fileCount, 2);
    assert.match(result.text, /backend: tree-sitter[\s\S]*Not changed.*c\.js:2/);
  });

  test("a preview writes nothing, and its apply is refused once a file has changed", async () => {
    const { root, text, call } = await hubOn({ "a.js": LIB, "b.js": USER });
    const { previewId, diff } = await call("rename", { ...RENAME, preview: true });
    assert.match(diff, /^--- a\/b\.js\n\+\+\+ b\/b\.js\n.*\n-import \{ old \}/m);
    writeFiles(root, { "b.js": `${USER}// More.\n` });
    await assert.rejects(
      call("rename", { ...RENAME, previewId }),
      refused("conflict", /b\.js changed since the preview/),
    );
    await assert.rejects(call("rename", RENAME), refused("conflict", /b\.js changed since the preview/));

    const second = await call("rename", { ...RENAME, preview: true });
    writeFiles(root, { "c.js": USER });
    await assert.rejects(call("rename", { ...RENAME, previewId: second.previewId }), refused("conflict", /no longer/));
    assert.equal(text("a.js"), LIB);
    const third = await call("rename", { ...RENAME, preview: true });
    assert.equal((await call("rename", { ...RENAME, previewId: third.previewId })).files.length, 3);
  });

  test("a session in a worktree changes only the worktree's copy, and is told its root", async () => {
    const files = {
      "a.js": LIB,
      "b.js": USER,
      ".wt/x/a.js": LIB,
      ".wt/x/b.js": USER,
      ".wt/x/.git": "gitdir: ../../.git/worktrees/x\n",
    };
    const { root, text, call } = await hubOn(files, ".wt/x");
    const result = await call("rename", RENAME);
    assert.ok(result.text.includes(join(root, ".wt", "x")));
    assert.deepEqual([text("b.js"), text(".wt/x/b.js")], [USER, USER.replaceAll("old", "fresh")]);
    await assert.rejects(call("rename", { ...RENAME, path: "../../a.js" }), refused("outside_workspace", /outside/));
  });

  test("a path that leaves the root is refused, also through a link", async () => {
    const outside = scratchFolder({ "out.js": LIB });
    const { root, call } = await hubOn({ "a.js": LIB });
    symlinkSync(outside, join(root, "link"), "junction");
    for (const path of ["../out.js", "link/out.js", "link/new/out.js", "node_modules/out.js"]) {
      await assert.rejects(call("rename", { ...RENAME, path }), refused("outside_workspace", /lies/));
      await assert.rejects(call("moveFile", { path: "a.js", to: path }), refused("outside_workspace", /lies/));
      await assert.rejects(call("moveToFile", { ...RENAME, to: path }), refused("outside_workspace", /lies/));
    }
    assert.equal(readFileSync(join(outside, "out.js"), "utf8"), LIB);
  });

  test("line endings, a BOM, UTF-16 and a mode are kept, and a code page is refused", async () => {
    const windows = (text: string) => `\uFEFF// é 😀\r\n${text.replaceAll("\n", "\r\n")}`;
    const files = { "a.js": windows(LIB), "ü b.js": Buffer.from(windows(USER), "utf16le") };
    const { root, bytes, text, call } = await hubOn({ ...files, "c.js": Buffer.from(`// é\n${USER}`, "latin1") });
    await assert.rejects(call("rename", RENAME), refused("cannot_refactor", /c\.js is neither UTF-8/));
    assert.equal(text("a.js"), files["a.js"]);

    writeFiles(root, { "c.js": "" });
    chmodSync(join(root, "a.js"), 0o750);
    const { mode } = statSync(join(root, "a.js"));
    await call("rename", RENAME);
    assert.equal(text("a.js"), files["a.js"].replace("old", "fresh"));
    assert.deepEqual(bytes("ü b.js"), Buffer.from(windows(USER.replaceAll("old", "fresh")), "utf16le"));
    await call("extractFunction", { path: "a.js", startLine: 3, endLine: 3, name: "one" });
    await call("moveFile", { path: "a.js", to: "lib/a.js" });
    const extracted = "export function fresh() {\n  return one();\n}\n\nfunction one() {\n  return 1;\n}\n";
    assert.equal(text("lib/a.js"), windows(extracted));
    assert.equal(statSync(join(root, "lib/a.js")).mode, mode);
  });

  test("a use in a file that is too large for the index is renamed, up to 16 MiB", async () => {
    const padded = (bytes: number) => `${USER}/*${" ".repeat(bytes - USER.length - 4)}*/`;
    const { root, text, call } = await hubOn({ "a.js": LIB, "b.js": padded(2 ** 24 + 1) });
    await assert.rejects(call("rename", RENAME), refused("limit_exceeded", /b\.js is larger than 16 MiB/));
    writeFiles(root, { "b.js": padded(2 ** 24) });
    assert.match((await call("rename", { ...RENAME, preview: true })).diff, /^\+import \{ fresh \}/m);
    assert.equal(text("a.js"), LIB);
  });

  test("letters that a code page has garbled are not carried into another file", async () => {
    const lib = Buffer.from('export function old() {\n  return "é";\n}\nexport const kept = [old];\n', "latin1");
    const { call } = await hubOn({ "a.js": lib, "b.js": 'import { old } from "./a.js";\nconsole.log(old());\n' });
    await assert.rejects(
      call("inlineFunction", { path: "a.js", symbol: "old" }),
      refused("cannot_refactor", /b\.js would get/),
    );
  });

  test("bad requests and the backend setting get answers that name the cause", async () => {
    const { root, call } = await hubOn({ "a.js": LIB, "a.go": "package a\nfunc old() {}\n" });
    await assert.rejects(call("rename", { ...RENAME, name: "a b" }), refused("invalid_params", /not a valid name/));
    await assert.rejects(call("rename", { ...RENAME, name: "class" }), refused("cannot_refactor", /not a valid name/));
    await assert.rejects(call("rename", { ...RENAME, symbol: "none" }), refused("not_found", /It declares: old/));
    await assert.rejects(call("rename", { ...RENAME, path: "a.go" }), refused("cannot_refactor", /not go/));
    await assert.rejects(call("moveFile", { path: "a.js", to: "a.go" }), refused("invalid_params", /exists already/));
    await assert.rejects(
      call("extractFunction", { path: "a.js", startLine: 2, endLine: 9, name: "f" }),
      refused("invalid_params", /3 lines/),
    );
    await assert.rejects(call("quickFix", { path: "a.js", line: 1 }), refused("unavailable", /editor/));
    await assert.rejects(
      call("changeSignature", { ...RENAME, parameters: [] }),
      refused("cannot_refactor", /change nothing/),
    );
    writeFiles(root, { ".pi/pi-hub.json": '{ "refactor": { "backend": "lsp" } }' });
    await assert.rejects(call("rename", RENAME), refused("unavailable", /editor/));
    assert.equal((await call("rename", { ...RENAME, backend: "tree-sitter" })).applied, true);
  });

  test("Pi renames with a small tool that is always there, and loads the others on demand", async () => {
    const [{ name, description, parameters }] = REFACTOR_TOOLS;
    assert.ok(estimateTokens(JSON.stringify({ name, description, parameters })) < 110);
    const [cwd, home] = [scratchFolder({ "a.js": LIB, "b.js": USER }), scratchFolder()];
    const model = await closing(ScriptedModel.serve(home));
    const pi = await closing(RpcPi.start({ cwd, home }));
    model.script(
      { tool: "refactor_rename", args: RENAME },
      { tool: "load_tools", args: { group: "refactor" } },
      { tool: "refactor_move_to_file", args: { path: "a.js", symbol: "fresh", to: "c.js" } },
    );
    await pi.prompt("Go.");
    assert.equal(readFileSync(join(cwd, "b.js"), "utf8"), 'import { fresh } from "./c.js";\nfresh();\n');
    assert.match(model.lastToolResult, /^Changed 3 files.*c\.js \(new\)/);
  });
});

suite("writing several files", () => {
  test("bytes outside an edit stay as they are, whatever the encoding and the line breaks", () => {
    const root = scratchFolder();
    const piece = fc
      .array(fc.constantFrom("a", "é", "😀", "\r\n", "\n", "\t", "\uFFFD"))
      .map((parts) => parts.join(""));
    const encodings = fc.constantFrom(["", "utf8"], ["\uFEFF", "utf8"], ["\uFEFF", "utf16le"]);
    const property = fc.property(piece, piece, encodings, (head, tail, [mark, encoding]) => {
      writeFiles(root, { a: Buffer.from(`${mark}${head}old${tail}`, encoding) });
      const edits = [{ start: head.length, end: head.length + 3, text: "new" }];
      const files = [{ path: join(root, "a"), base: contentHash(`${head}old${tail}`), edits }];
      const [{ bytes }] = planOf({ root, cwd: root, show: String }, { files, notes: [] }, "");
      assert.deepEqual(bytes, Buffer.from(`${mark}${head}new${tail}`, encoding));
    });
    fc.assert(property, { seed: 1 });
  });

  test("one file that is not as expected, or one write that fails, leaves them all untouched", async () => {
    const root = scratchFolder({ a: "a", file: "" });
    const write = (name: string, before: string | null) => ({
      path: join(root, name),
      bytes: Buffer.from("new"),
      expected: before && contentHash(before),
    });
    await assert.rejects(writeAll([write("b", null), write("a", "other")]), ChangedOnDisk);
    await assert.rejects(
      writeAll([write("a", "a"), write("deep/er/c", null), write("file/d", null)]),
      /No file was changed/,
    );
    assert.equal(readFileSync(join(root, "a"), "utf8"), "a");
    assert.ok(!existsSync(join(root, "b")) && !existsSync(join(root, "deep")));
  });
});
