import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { isProcessAlive } from "../../../src/platform/processes.ts";
import { statePath } from "../../../src/platform/state.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { CURRENT_REVISION, startHttpMcp } from "../../support/mcp.ts";
import { useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";
import { callRaw, initialize, nameIn, projectNamed, send, setMcpSettings, whoAnswers } from "./support.ts";

const isPosix = process.platform !== "win32";

/** The process of a project's own hub, which has logged the requests that it answered. */
function hubPidOf(project: string) {
  return eventually(() => {
    const rows = readFileSync(statePath("logs", "latency.log"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return rows.findLast(({ phase, metadata }) => phase.startsWith("request:") && metadata.project === project).pid;
  });
}

suite("the HTTP server", () => {
  setup(useScratchHome);

  test("refuses a missing or wrong token, a web page and a foreign host before any data", async () => {
    const project = projectNamed("shop");
    const server = await closing(startHttpMcp(project));
    assert.deepEqual(server.announced, {
      url: `http://127.0.0.1:${server.port}/mcp`,
      tokenFile: statePath("mcp", "token"),
    });
    assert.match(readFileSync(server.tokenFile, "utf8"), /^[\w-]{43}$/);
    if (isPosix) assert.equal(statSync(server.tokenFile).mode & 0o777, 0o600);
    const cases = [
      [{ authorization: undefined }, 401],
      [{ authorization: "Bearer " }, 401],
      [{ authorization: `${server.authorization}x` }, 401],
      [{ origin: "https://page.example" }, 403],
      [{ origin: "http://127.0.0.1:3000" }, 403],
      [{ origin: "null" }, 403],
      [{ host: `page.example:${server.port}` }, 403],
      [{ host: "localhost.page.example" }, 403],
    ];
    for (const [headers, status] of cases) {
      const refused = await initialize(server, { project }, headers);
      assert.deepEqual([refused.status, refused.id, refused.message.result], [status, undefined, undefined]);
    }
    assert.equal((await send(server, "{ not json")).message.error.code, -32700);
    assert.equal((await send(server, "null")).status, 400);
    assert.equal((await send(server, undefined, { "content-length": 4 * 2 ** 20 + 1 })).status, 413);
    assert.equal((await send(server, '{"jsonrpc":"2.0","id":1,"method":"ping"}'.padEnd(4 * 2 ** 20))).status, 200);
    const failed = await initialize(server, { capabilities: { roots: 5 } });
    assert.deepEqual([failed.message.error.code, failed.id], [-32602, undefined]);
    assert.equal((await initialize(server, {}, { host: `localhost:${server.port}` })).status, 200);
    await assert.rejects(startHttpMcp(project, { port: server.port }), /is in use. Choose another with --port/);
    if (isPosix) assert.equal(await server.close(), 0);
  });

  test("whatever a header holds, the answer is JSON-RPC and no fault of the server's", async () => {
    const server = await closing(startHttpMcp(projectNamed("shop")));
    const names = [
      "authorization",
      "host",
      "origin",
      "accept",
      "content-type",
      "mcp-session-id",
      "mcp-protocol-version",
    ];
    const byte = fc.integer({ min: 0x21, max: 0xff }).map((code) => (code === 0x7f ? "," : String.fromCharCode(code)));
    const value = fc.oneof(fc.string({ unit: byte, minLength: 1 }), fc.constant("localhost:99999"));
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...names), value, async (name, text) => {
        const { status, message } = await send(server, { method: "ping" }, { [name]: text });
        assert.ok(status < 500 && message.jsonrpc === "2.0", String(status));
      }),
      { examples: [["host", "localhost:99999"]] },
    );
  });

  test("20 clients on 3 projects get their own project's answers, also when the server is killed under them", async () => {
    const names = ["red", "green", "blue"];
    const roots = names.map((name) => projectNamed(name));
    const start = projectNamed("default");
    setMcpSettings({ allowUnboundReads: true });
    await closing(serveFolders([roots[0]]));
    const server = await closing(startHttpMcp(start));
    const ways = [
      (project) => server.connect({ "x-pi-hub-project": project }),
      (project) => server.connect({ "x-codelens-project": project }, CURRENT_REVISION),
      async (project) => {
        const mcp = await server.connect();
        await mcp.call("activate_project", { project });
        return mcp;
      },
      async (project) => {
        const mcp = await server.connect();
        for (const each of [...roots, project]) await mcp.call("activate_project", { project: each });
        return mcp;
      },
    ];
    const clients = await Promise.all(Array.from({ length: 20 }, (_, at) => closing(ways[at % 4](roots[at % 3]))));
    const answers = clients.map(() => []);
    let asking = true;
    const askers = clients.map(async (mcp, at) => {
      // While the server is down, calls fail to connect.
      while (asking) answers[at].push(await eventually(() => whoAnswers(mcp)));
    });
    const untilAllHaveMore = () => {
      const before = answers.map(({ length }) => length);
      return eventually(() => assert.ok(answers.every(({ length }, at) => length > before[at] + 5)), 60_000);
    };
    try {
      await untilAllHaveMore();
      await server.close("SIGKILL");
      await closing(startHttpMcp(start, { port: server.port }));
      await untilAllHaveMore();
    } finally {
      asking = false;
      await Promise.all(askers);
    }
    assert.deepEqual(
      answers.map((heard) => [...new Set(heard)]),
      clients.map((_, at) => [names[at % 3]]),
    );
  });

  test("a session comes back from the journal after idling, until it is deleted or the journal is off", async () => {
    const project = projectNamed("shop");
    const server = await closing(startHttpMcp(project));
    const who = async (id) => nameIn(await callRaw(server, { "mcp-session-id": id }));
    const journaled = () => readdirSync(statePath("mcp", "sessions")).map((name) => statePath("mcp", "sessions", name));
    setMcpSettings({ sessionIdleMs: 1 });
    const { id } = await initialize(server, { project, trusted: true });
    const [file] = journaled();
    assert.deepEqual(JSON.parse(readFileSync(file, "utf8")), {
      version: 1,
      project,
      client: { name: "raw", version: "7" },
    });
    if (isPosix) assert.equal(statSync(file).mode & 0o777, 0o600);
    assert.deepEqual([await who(id), await who(id)], ["shop", "shop"]);

    writeFiles(statePath("mcp"), { "planted.json": readFileSync(file) });
    for (const other of ["../planted", "../planted.json", statePath("mcp", "planted")])
      assert.equal(await who(other), 404);
    assert.equal((await send(server, undefined, { "mcp-session-id": id }, "DELETE")).status, 200);
    assert.deepEqual([await who(id), journaled()], [404, []]);

    setMcpSettings({ journalSessions: false });
    const inMemory = await initialize(server, { project });
    assert.deepEqual([await who(inMemory.id), journaled()], ["shop", []]);
    setMcpSettings({ journalSessions: false, sessionIdleMs: 1 });
    await eventually(async () => assert.equal(await who(inMemory.id), 404));
  });

  test("a project that hangs or dies leaves the others alone, and idle ones are unloaded", async () => {
    const [red, blue] = [projectNamed("red"), projectNamed("blue")];
    const server = await closing(startHttpMcp(red));
    const who = async (project) => nameIn(await callRaw(server, { "x-pi-hub-project": project }));
    assert.deepEqual(await Promise.all([who(red), who(blue)]), ["red", "blue"]);
    const [redPid, bluePid] = [await hubPidOf(red), await hubPidOf(blue)];
    if (isPosix) process.kill(redPid, "SIGSTOP");
    const stuck = who(red);
    try {
      assert.equal(await who(blue), "blue");
    } finally {
      process.kill(redPid, "SIGKILL");
    }
    assert.match(await stuck, /^(unavailable|red)$/);
    assert.equal(await who(red), "red");

    setMcpSettings({ maxProjects: 1 });
    await who(red);
    await eventually(() => assert.ok(!isProcessAlive(bluePid)));
    const restartedPid = await eventually(async () =>
      (await hubPidOf(red)) === redPid ? assert.fail() : hubPidOf(red),
    );
    setMcpSettings({ projectIdleMs: 1 });
    await who(red);
    await eventually(() => assert.ok(!isProcessAlive(restartedPid)));
    assert.equal(await who(blue), "blue");
  });

  for (const [way, options] of Object.entries({ "--trust": { args: ["--trust"] }, PI_HUB_TRUST: { trust: "1" } })) {
    test(`${way} covers the starting folder, and none that a client names`, async () => {
      const start = projectNamed("start");
      const env = { ...process.env, PI_HUB_TRUST: options.trust };
      const server = await closing(startHttpMcp(start, { args: options.args, env }));
      const trustOf = async (project) =>
        (await callRaw(server, { "x-pi-hub-project": project }, "get_current_config", { trusted: true })).hub.trust;
      const folders = [start, join(start, "src"), projectNamed("other")];
      assert.deepEqual(await Promise.all(folders.map(trustOf)), ["granted", "unasked", "unasked"]);
    });
  }
});
