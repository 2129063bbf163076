import assert from "node:assert/strict";
import { isProcessAlive } from "../../../src/platform/processes.ts";
import { estimateTokens } from "../../../src/platform/text.ts";
import { SOURCE_TOOLS } from "../../../src/tools/source-tools.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { startMcp } from "../../support/mcp.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";

const FILES = { "src/a.py": "import os\n\ndef greet():\n    return 1\n" };

suite("pi-hub mcp", () => {
  test("the five source tools cost a request under 450 tokens", () => {
    const declared = SOURCE_TOOLS.map(({ name, description, parameters }) => ({ name, description, parameters }));
    assert.ok(estimateTokens(JSON.stringify(declared)) < 450, `${estimateTokens(JSON.stringify(declared))}`);
  });

  test("each source tool answers with text and data", async () => {
    const { call } = await closing(startMcp(scratchFolder(FILES)));
    const { text, data, isError } = await call("source_query", { query: "greet" });
    assert.deepEqual(
      [text, isError],
      ["src/a.py:3-4 function greet (declares greet)\n```\ndef greet():\n    return 1\n```", false],
    );
    const { path, startLine, endLine } = data.evidence[0];
    assert.equal((await call("source_span", { path, startLine, endLine })).data.content, "def greet():\n    return 1");
    assert.deepEqual((await call("source_read", { path })).data.capsule.keySymbols, ["greet"]);
    assert.equal((await call("source_index", { path })).data.symbols, 1);
    assert.equal((await call("source_status")).data.state, "ready");
    assert.deepEqual((await call("source_query", { query: "zebra" })).data.evidence, []);
  });

  test("a refusal is an error result that names its code", async () => {
    const { call, client } = await closing(startMcp(scratchFolder(FILES)));
    const refusals = [await call("source_read", { path: "../x" }), await call("source_query", { query: 1 })];
    assert.deepEqual(
      refusals.map(({ isError, text }) => [isError, text.split(":")[0]]),
      [
        [true, "outside_workspace"],
        [true, "invalid_params"],
      ],
    );
    await assert.rejects(client.callTool({ name: "nothing" }), /Unknown tool/);
  });

  test("with a window open on several folders, it answers from that window's index of its own root", async () => {
    const [first, second] = [scratchFolder(FILES), scratchFolder()];
    writeFiles(second, { "b.py": "def greet(): pass" });
    const window = await closing(serveFolders([first, second]));
    const { call } = await closing(startMcp(`${first}/src`));
    assert.deepEqual(
      (await call("source_query", { query: "greet" })).data.evidence.map(({ path }) => path),
      ["a.py"],
    );
    assert.ok(window.hub.project(first).index.pid);
  });

  test("it ends when its client does", async () => {
    const { call, pid, close } = await startMcp(scratchFolder(FILES));
    await call("source_status");
    await close();
    await eventually(() => assert.ok(!isProcessAlive(pid)));
  });
});
