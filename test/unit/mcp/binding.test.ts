import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { statePath } from "../../../src/platform/state.ts";
import { closing } from "../../support/cleanup.ts";
import { CURRENT_REVISION, startHttpMcp } from "../../support/mcp.ts";
import { useScratchHome, writeFiles } from "../../support/scratch.ts";
import { callRaw, initialize, nameIn, projectNamed, setMcpSettings, WHO, whoAnswers } from "./support.ts";

suite("binding a project over HTTP", () => {
  let start;
  let red;
  let blue;
  let server;
  const who = async (headers) => nameIn(await callRaw(server, headers));
  const inSession = ({ id }, headers = {}) => ({ "mcp-session-id": id, ...headers });

  suiteSetup(async () => {
    useScratchHome();
    [start, red, blue] = [projectNamed("default"), projectNamed("red"), projectNamed("blue", "blé 青 #1")];
    // A project's own settings must not open the server up.
    writeFiles(start, { ".pi/pi-hub.json": '{"mcp": {"allowUnboundReads": true}}' });
    server = await startHttpMcp(start);
  });
  suiteTeardown(() => server.close());
  teardown(() => setMcpSettings({}));

  test("an unbound session is refused everything but the session tools, until it binds", async () => {
    const mcp = await closing(server.connect());
    await mcp.client.listTools();
    for (const [tool, params] of [["source_span", WHO], ["diagnostics"], ["current_selection"], ["activate_project"]]) {
      const { isError, text } = await mcp.call(tool, params);
      assert.ok(isError);
      assert.match(text, /^project_binding_required: .*-32003.*activate_project/);
    }
    assert.equal((await mcp.call("get_current_config")).data.bound, false);

    for (const [tool, project, name] of [
      ["activate_project", red, "red"],
      ["prepare_harness_session", blue, "blue"],
    ]) {
      const { message: _, ...data } = (await mcp.call(tool, { project })).data;
      assert.deepEqual(data, { project, binding_scope: "session", activated: true, binding_status: "ready" });
      assert.equal(await whoAnswers(mcp), name);
    }
    const { project, client, hub } = (await mcp.call("get_current_config")).data;
    assert.deepEqual([project, client, hub.root], [blue, { name: "test", version: "1" }, blue]);
  });

  test("initialize binds, and a header wins over it and over the tool", async () => {
    const session = await initialize(server, { project: red });
    assert.equal(await who(inSession(session)), "red");
    const asUtf8 = Buffer.from(blue).toString("latin1");
    assert.equal(await who(inSession(session, { "x-codelens-project": asUtf8 })), "blue");

    const header = { "x-pi-hub-project": pathToFileURL(blue).href };
    const headed = await initialize(server, { project: red }, header);
    const refused = await callRaw(server, inSession(headed, header), "activate_project", { project: red });
    assert.match(refused.error.message, /a header always wins/);
    assert.equal(await who(inSession(headed)), "blue");
  });

  test("a project that is no folder is refused, and never gives way to another", async () => {
    setMcpSettings({ allowUnboundReads: true });
    const session = await initialize(server, { project: red });
    const faults = { ".": "invalid_params", [join(red, "gone")]: "not_found", [join(red, "src", "a.ts")]: "not_found" };
    for (const [project, code] of Object.entries(faults)) {
      assert.equal(await who(inSession(session, { "x-pi-hub-project": project })), code);
      assert.equal(nameIn(await callRaw(server, inSession(session), "activate_project", { project })), code);
      const { id, message } = await initialize(server, { project });
      assert.deepEqual([id, message.error.code], [undefined, -32602]);
    }
  });

  test("a request without a session id binds itself alone, and leaves no trace", async () => {
    await initialize(server);
    const journaled = readdirSync(statePath("mcp", "sessions"));
    assert.equal((await callRaw(server, {}, "activate_project", { project: red })).binding_scope, "request");
    assert.equal(await who({}), "project_binding_required");
    assert.equal(await who({ "x-pi-hub-project": red }), "red");
    const client = { name: "one-off", version: "2" };
    const config = await callRaw(
      server,
      {},
      "get_current_config",
      {},
      { "io.modelcontextprotocol/clientInfo": client },
    );
    assert.deepEqual(config.client, client);

    const current = await closing(server.connect({}, CURRENT_REVISION));
    assert.equal((await current.call("activate_project", { project: red })).data.binding_scope, "request");
    assert.equal(await whoAnswers(current), "project_binding_required");
    assert.equal((await current.call("get_current_config")).data.client.name, "test");
    assert.equal(current.transport.sessionId, undefined);
    assert.deepEqual(readdirSync(statePath("mcp", "sessions")), journaled);
  });

  test("user settings allow unbound reads, which then say that they are unbound", async () => {
    setMcpSettings({ allowUnboundChanges: true });
    assert.equal(await who({}), "project_binding_required");
    setMcpSettings({ allowUnboundReads: true });
    const data = await callRaw(server, {});
    assert.deepEqual([nameIn(data), data.project_binding], ["default", { bound: false }]);
    const missing = await callRaw(server, {}, "source_read", { path: "mine.ts" });
    assert.deepEqual([missing.error.code, missing.project_binding], ["not_found", { bound: false }]);
  });

  test("past the bind budget the session is bound and told to ask again", async () => {
    const project = projectNamed("slow");
    const mcp = await closing(server.connect());
    setMcpSettings({ bindBudgetMs: 1 });
    const { activated, binding_status, retry_after_ms } = (await mcp.call("activate_project", { project })).data;
    assert.deepEqual([activated, binding_status, retry_after_ms], [false, "building", 5000]);
    setMcpSettings({});
    const again = (await mcp.call("activate_project")).data;
    assert.deepEqual([again.activated, again.project], [true, project]);
    assert.equal((await mcp.call("activate_project", { project: homedir() })).data.binding_status, "not_indexed");
  });

  test("each session is told of the changes since it last looked, whatever the others saw", async () => {
    const sessions = await Promise.all([1, 2].map(() => initialize(server, { project: red })));
    const changed = async (session) =>
      (await callRaw(server, inSession(session), "source_span", { ...WHO, path: "b.ts" })).changed;
    writeFiles(red, { "b.ts": "1;\n2;\n" });
    for (const session of sessions) assert.equal(await changed(session), false);
    writeFiles(red, { "b.ts": "0;\n1;\n2;\n" });
    for (const session of sessions) assert.equal(await changed(session), true);
  });
});
