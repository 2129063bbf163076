import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { WebSocketServer } from "ws";
import { ROOT } from "../../../scripts/toolbox.mjs";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { ScriptedModel } from "../../support/model.ts";
import { RpcPi, runPi, THIS_PACKAGE } from "../../support/pi.ts";
import { deadPid } from "../../support/processes.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders, span } from "../../support/window.ts";

suite("Pi: connection", () => {
  let home;
  let cwd;
  let model;
  const startPi = (launch = {}) => closing(RpcPi.start({ cwd, home, ...launch }));
  const openWindow = (folder = cwd, options = {}) => closing(serveFolders([folder], options));
  const choose = (pattern) => (request) => ({ value: request.options.find((option) => pattern.test(option)) });
  setup(async () => {
    home = useScratchHome();
    cwd = scratchFolder({ "api/a.ts": "", "api-old/a.ts": "" });
    model = await closing(ScriptedModel.serve(home));
  });

  test("a window opened through a link serves Pi in the real folder, and its files have one name", async () => {
    const link = join(scratchFolder(), "link");
    symlinkSync(cwd, link, "junction");
    const window = await openWindow(join(link, "api"));
    window.select(join(link, "api", "a.ts"), span("one"));
    const [pi, sibling] = await Promise.all([
      startPi({ cwd: join(cwd, "api") }),
      startPi({ cwd: join(cwd, "api-old") }),
    ]);
    await pi.untilStatus(/^● IDE Test Editor · a\.ts#1:1-1:3$/);
    await sibling.prompt("hello");
    assert.equal(sibling.status, "○ IDE not connected");
  });

  test("the deepest root wins, and on a tie the window whose terminal Pi runs in", async () => {
    const api = join(cwd, "api");
    const others = [
      await openWindow(cwd, { window: "mine" }),
      await openWindow(scratchFolder()),
      await openWindow(api),
    ];
    await openWindow(api, { name: "Mine", window: "mine" });
    others.push(await openWindow(api));
    await (await startPi({ cwd: api, env: { PI_HUB_WINDOW: "mine" } })).untilStatus(/Mine/);
    assert.deepEqual(
      others.flatMap(({ hub }) => hub.clients),
      [],
    );
  });

  test("Pi joins a window that opens later, moves to a better one, and comes back after a reload", async () => {
    const api = join(cwd, "api");
    const pi = await startPi({ cwd: api });
    const outer = await openWindow(cwd, { name: "Outer" });
    await pi.untilStatus(/Outer/);
    const inner = await openWindow(api, { name: "Inner" });
    await pi.untilStatus(/Inner/);
    await eventually(() => assert.deepEqual(outer.hub.clients, []));
    inner.select(join(api, "a.ts"), span("stale"));
    await pi.untilStatus(/a\.ts/);
    await outer.close();
    await inner.close();
    await pi.untilStatus(/not connected/);
    await pi.prompt("while it is gone");
    assert.equal(model.lastPrompt, "while it is gone");
    await openWindow(api, { name: "Reloaded" });
    await pi.untilStatus(/Reloaded/);
  });

  test("broken and foreign lockfiles are passed over and kept, and /ide says why", async () => {
    const locks = join(home, ".pi", "ide");
    const container = { protocol: "pi-ide", version: 1, port: 1, token: "t", workspaces: [cwd], pid: await deadPid() };
    writeFiles(locks, { "1.lock": JSON.stringify(container), "2.lock": '{"protocol":"pi-ide","token":"abc123' });
    await openWindow();
    const pi = await startPi();
    await pi.untilStatus(/Test Editor/);
    await pi.send({ type: "prompt", message: "/ide" });
    const { title } = await eventually(() => pi.uiRequests("select")[0] ?? assert.fail("no dialog"));
    assert.match(title, /1\.lock: its process \d+ has ended, or runs in another container/);
    assert.match(title, /2\.lock: it is half-written or not JSON/);
    assert.ok(existsSync(join(locks, "1.lock")) && existsSync(join(locks, "2.lock")));
  });

  test("/ide connects when Pi is set not to, and a drop holds", async () => {
    writeFiles(cwd, { ".pi/xl0-lovely-ide.json": '{"autoConnectOnStartup": false}' });
    const window = await openWindow();
    const pi = await startPi({ cwd: join(cwd, "api") });
    await pi.prompt("hello");
    assert.deepEqual(window.hub.clients, []);
    pi.onDialog = choose(/Test Editor/);
    await pi.send({ type: "prompt", message: "/ide" });
    await pi.untilStatus(/Test Editor/);
    pi.onDialog = choose(/Disconnect/);
    await pi.send({ type: "prompt", message: "/ide" });
    await pi.untilStatus(/not connected/);
    window.listing.publish([cwd]);
    await pi.prompt("hello");
    assert.deepEqual(window.hub.clients, []);
  });

  test("with autoReconnect off, Pi stays away after a drop", async () => {
    writeFiles(home, { ".pi/agent/pi-hub.json": '{"ide": {"autoReconnect": false}}' });
    const window = await openWindow();
    const pi = await startPi();
    await pi.untilStatus(/Test Editor/);
    await window.close();
    const reloaded = await openWindow();
    await pi.prompt("hello");
    assert.deepEqual(reloaded.hub.clients, []);
  });

  test("selections during a new session and a reload leave one connection, which feeds the new session", async () => {
    const reloader = 'export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });';
    const window = await openWindow();
    const pi = await startPi({ args: [...THIS_PACKAGE, "-e", join(scratchFolder({ "x.js": reloader }), "x.js")] });
    let line = 0;
    const moving = setInterval(() => window.select(join(cwd, "a.ts"), span("moving", line++)), 2);
    try {
      for (const command of [{ type: "new_session" }, { type: "prompt", message: "/again" }, { type: "new_session" }]) {
        await pi.send(command);
      }
    } finally {
      clearInterval(moving);
    }
    window.select(join(cwd, "final.ts"), span("settled"));
    await pi.untilStatus(/final\.ts/);
    await pi.send({ type: "set_session_name", name: "Renamed" });
    const { sessionId } = await pi.send({ type: "get_state" });
    await eventually(() => {
      assert.deepEqual(
        window.hub.clients.map((client) => [client.sessionId, client.sessionName]),
        [[sessionId, "Renamed"]],
      );
    });
    await pi.prompt("what is this?");
    assert.match(model.lastPrompt, /settled/);
  });

  test("a print session gets the tools, subscribes to nothing and exits", async () => {
    const window = await openWindow();
    window.select(join(cwd, "a.ts"), span("selected"));
    let subscriptions;
    model.script(async () => {
      subscriptions = await eventually(() => [...window.hub.clients[0].subscriptions]);
      return "Hello.";
    });
    assert.equal((await runPi({ cwd, home }, "-p", "hi")).stdout, "Hello.");
    assert.deepEqual([subscriptions, model.lastPrompt], [[], "hi"]);
    assert.ok(model.requests[0].tools.some((tool) => tool.function.name === "source_query"));
  });

  for (const [editor, capabilities] of Object.entries({
    "another editor": undefined,
    "an older hub": { hub: "0.0.1", methods: [] },
  }))
    test(`${editor} gives the context, and a hub of Pi's own the tools that it lacks`, async () => {
      writeFiles(cwd, { "api/a.ts": "export function findMe() {}\n" });
      const server = await closing(new WebSocketServer({ host: "127.0.0.1", port: 0 }));
      await once(server, "listening");
      server.on("connection", (socket) =>
        socket.on("message", (frame) => {
          const send = (message) => socket.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
          send({
            id: JSON.parse(frame).id,
            result: { version: 1, ide: { name: "Other", version: "1" }, capabilities },
          });
          send({ method: "event", params: { type: "of a later version" } });
          send({
            method: "event",
            params: { type: "selection", file: join(cwd, ".env"), spans: [span("KEY=abc123")] },
          });
        }),
      );
      const lock = { protocol: "pi-ide", version: 1, port: server.address().port, token: "t", workspaces: [cwd] };
      writeFiles(home, { ".pi/ide/other.lock": JSON.stringify(lock) });
      const pi = await startPi();
      await pi.untilStatus(/Other · \.env#1:1-1:10 · text withheld/);
      const warnings = pi
        .uiRequests("notify")
        .filter(({ message }) => message.includes("The editor has version 0.0.1"));
      assert.equal(warnings.length, capabilities ? 1 : 0);
      model.script({ tool: "source_query", args: { query: "findMe" } });
      await pi.prompt("find it");
      assert.match(model.lastToolResult, /api\/a\.ts[\s\S]*export function findMe/);
      assert.doesNotMatch(JSON.stringify(model.requests), /abc123/);
    });

  test("a second copy, and a package with the same tool and command names, do not stop Pi", async () => {
    const copy = scratchFolder();
    cpSync(join(ROOT, "dist"), join(copy, "dist"), { recursive: true, filter: (path) => !path.endsWith(".wasm") });
    const rival = `export default (pi) => {
      pi.registerCommand("ide", { handler() {} });
      pi.registerTool({ name: "source_query", label: "x", description: "theirs", parameters: { type: "object" }, execute() {} });
    };`;
    writeFiles(copy, { "rival.js": rival });
    const window = await openWindow();
    const pi = await startPi({
      args: [...THIS_PACKAGE, "-e", join(copy, "dist", "pi.ts"), "-e", join(copy, "rival.js")],
    });
    await pi.untilStatus(/Test Editor/);
    await pi.prompt("hello");
    const tools = model.requests[0].tools
      .map((tool) => tool.function)
      .filter(({ name }) => name.endsWith("source_query"));
    assert.deepEqual(tools.map(({ name, description }) => [name, description === "theirs"]).sort(), [
      ["hub_source_query", false],
      ["source_query", true],
    ]);
    assert.equal(window.hub.clients.length, 1);
  });
});
