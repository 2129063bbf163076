import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { MAX_SETTINGS_BYTES } from "../../../src/settings/jsonc.ts";
import { SECTIONS } from "../../../src/settings/schema.ts";
import { SettingsStore } from "../../../src/settings/store.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

function storeOf(user = {}, workspace = {}) {
  const location = { agentDir: scratchFolder(user), root: scratchFolder(workspace) };
  const problems = [];
  return { ...location, problems, store: new SettingsStore(location, (problem) => problems.push(problem)) };
}

suite("settings", () => {
  test("the workspace wins over the user, and our file over another tool's at each scope", () => {
    const { store, problems } = storeOf(
      {
        "xl0-lovely-ide.json": '{"selectedTextLineLimit": 5, "autoReconnect": false, "theirOwnKey": 1}',
        "pi-hub.json": '{"ide": {"selectedTextLineLimit": 9}, "checks": {"tsc": false, "lspDelayMs": 1}}',
        "settings.json": '{"piLensRenderer": true, "tsc": "not ours"}',
      },
      { ".pi-lens.json": '{"lspDelayMs": 2, "prettier": false}', ".pi/pi-hub.json": '{"checks": {"prettier": true}}' },
    );
    const { ide, checks } = store.current;
    assert.deepEqual([ide.selectedTextLineLimit, ide.autoReconnect, ide.selectionContext], [9, false, true]);
    assert.deepEqual([checks.tsc, checks.lspDelayMs, checks.prettier, checks.piLensRenderer], [false, 2, true, true]);
    assert.deepEqual(problems, []);
  });

  const saved = '{\r\n // why\r\n "ide": {"autoReconnect": false,},\r\n}';
  for (const encoding of ["utf8", "utf16le"]) {
    test(`comments, trailing commas, CRLF and a BOM are read in ${encoding}`, () => {
      const { store, problems } = storeOf({ "pi-hub.json": Buffer.from(`\uFEFF${saved}`, encoding) });
      assert.equal(store.current.ide.autoReconnect, false);
      assert.deepEqual(problems, []);
    });
  }

  test("a bad value is named once with its file and key, and the other keys apply", () => {
    const { store, problems, agentDir } = storeOf({
      "pi-hub.json": '{"ide": {"selectedTextLineLimit": 4, "autoReconect": 1, "selectionContext": false}}',
    });
    assert.equal(store.current.ide.selectedTextLineLimit, 3);
    assert.equal(store.current.ide.selectionContext, false);
    assert.deepEqual(problems, [
      `${join(agentDir, "pi-hub.json")}: "ide.selectedTextLineLimit" must be one of 0, 3, 5, 9`,
      `${join(agentDir, "pi-hub.json")}: "ide.autoReconect" is not a setting`,
    ]);
  });

  test("a project can add secret patterns, but can neither remove one nor widen the search path", () => {
    const { store, problems } = storeOf(
      { "pi-hub.json": '{"ide": {"secretPatterns": ["*.mine"]}}' },
      { ".pi/pi-hub.json": '{"ide": {"secretPatterns": ["*.ours"]}, "checks": {"extraPath": ["/evil"]}}' },
    );
    assert.deepEqual(store.current.ide.secretPatterns, ["*.mine", "*.ours"]);
    assert.deepEqual(store.current.checks.extraPath, []);
    assert.match(problems[0], /"checks.extraPath" counts only in user settings/);
  });

  test("a file of 1 MiB is read, and a larger one is named", () => {
    const text = '{"checks": {"waitMs": 5}}'.padEnd(MAX_SETTINGS_BYTES);
    assert.equal(storeOf({ "pi-hub.json": text }).store.current.checks.waitMs, 5);
    const { store, problems } = storeOf({ "pi-hub.json": `${text} ` });
    assert.equal(store.current.checks.waitMs, 2000);
    assert.match(problems.join(), /larger than 1 MiB/);
  });

  test("every number is taken at its limits, and refused just past them", () => {
    const { store, agentDir } = storeOf();
    for (const [section, { properties }] of Object.entries(SECTIONS))
      for (const [key, { minimum, maximum, default: usual }] of Object.entries(properties)) {
        const read = (value: number) => {
          writeFiles(agentDir, { "pi-hub.json": JSON.stringify({ [section]: { [key]: value } }) });
          return store.at("user")[section][key];
        };
        if (minimum !== undefined) assert.deepEqual([read(minimum), read(minimum - 1)], [minimum, usual], key);
        if (maximum !== undefined) assert.deepEqual([read(maximum), read(maximum + 1)], [maximum, usual], key);
      }
  });

  test("of many problems in one file, five are named and the rest counted", () => {
    const keys = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`key${index}`, 1]));
    const { store, problems } = storeOf({ "pi-hub.json": JSON.stringify({ checks: { ...keys, waitMs: 5 } }) });
    assert.deepEqual([store.current.checks.waitMs, problems.length], [5, 6]);
    assert.match(problems[5], /and 95 more problems/);
  });

  test("endless nesting is named as the fault", () => {
    const { store, problems } = storeOf({ "pi-hub.json": `{"checks": ${"[".repeat(200_000)}` });
    assert.equal(store.current.checks.waitMs, 2000);
    assert.match(problems.join(), /pi-hub\.json.*nested too deeply/);
  });

  test("a change applies to the next read", () => {
    const { store, root } = storeOf();
    assert.equal(store.current.checks.waitMs, 2000);
    writeFiles(root, { ".pi/pi-hub.json": '{"checks": {"waitMs": 5}}' });
    assert.equal(store.current.checks.waitMs, 5);
  });

  test("an update keeps comments and line endings, and leaves a broken file alone", async () => {
    const { store, agentDir, root } = storeOf({ "pi-hub.json": saved }, { ".pi/pi-hub.json": '{"ide": {' });
    await store.update("user", "ide", "autoReconnect", true);
    assert.equal(readFileSync(join(agentDir, "pi-hub.json"), "utf8"), saved.replace("false", "true"));
    await assert.rejects(store.update("workspace", "ide", "autoReconnect", true), /invalid JSON on line 1/);
    assert.equal(readFileSync(join(root, ".pi/pi-hub.json"), "utf8"), '{"ide": {');
  });

  test("no content makes reading throw or gives a value of the wrong type", () => {
    const { store, agentDir } = storeOf();
    const section = fc.dictionary(fc.constantFrom("waitMs", "__proto__", "constructor"), fc.jsonValue());
    const content = fc.oneof(
      fc.json(),
      fc.string(),
      fc.constant("[".repeat(200_000)),
      section.map((checks) => JSON.stringify({ checks })),
    );
    fc.assert(
      fc.property(content, (text) => {
        writeFiles(agentDir, { "pi-hub.json": text });
        assert.ok(Number.isInteger(store.current.checks.waitMs));
      }),
    );
  });
});
