import assert from "node:assert/strict";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { MAX_REQUESTS_IN_FLIGHT } from "../../../src/hub/router.ts";
import { HubClient } from "../../../src/protocol/client.ts";
import { MAX_FRAME_BYTES, MAX_FRAME_VALUES } from "../../../src/protocol/frame-limits.ts";
import { describeServer } from "../../../src/protocol/lockfile.ts";
import { notify } from "../../../src/protocol/rpc.ts";
import { MAX_UNREAD_BYTES } from "../../../src/protocol/socket.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { deadPid } from "../../support/processes.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders, span } from "../../support/window.ts";
import { helloFrom, lockfilesIn, WireClient } from "../../support/wire.ts";

suite("hub: server", () => {
  let home;
  let folder;
  let window;
  setup(async () => {
    home = useScratchHome();
    folder = scratchFolder();
    window = await closing(serveFolders([folder]));
  });

  test("the lockfile is owner-only, follows the folders and goes with the server", async () => {
    const file = join(home, ".pi", "ide", `${window.port}.lock`);
    const { protocol, version, port, token, workspaces, pid } = lockfilesIn(home)[0];
    assert.deepEqual(
      [protocol, version, port, token, workspaces, pid],
      ["pi-ide", 1, window.port, window.token, [folder], process.pid],
    );
    if (process.platform !== "win32") assert.equal(statSync(file).mode & 0o777, 0o600);
    window.listing.publish([folder, home]);
    assert.deepEqual(lockfilesIn(home)[0].workspaces, [folder, home]);
    await window.close();
    assert.ok(!existsSync(file));
  });

  test("a new server clears only the lockfiles whose process is known to be dead", async () => {
    const lock = describeServer({ port: 1, token: "t", workspaces: [folder] });
    const pid = await deadPid();
    writeFiles(join(home, ".pi", "ide"), {
      "dead.lock": JSON.stringify({ ...lock, pid }),
      "alive.lock": JSON.stringify(lock),
      "container.lock": JSON.stringify({ ...lock, pid, pidNamespace: "elsewhere" }),
      "unknown-namespace.lock": JSON.stringify({ ...lock, pid, pidNamespace: undefined }),
      "other-protocol.lock": JSON.stringify({ ...lock, pid, protocol: "other" }),
      "half.lock": '{"protocol":"pi-',
    });
    await closing(serveFolders([folder]));
    await eventually(() => assert.ok(!existsSync(join(home, ".pi", "ide", "dead.lock"))));
    const left = readdirSync(join(home, ".pi", "ide")).filter((name) => !/^\d/.test(name));
    assert.deepEqual(left.sort(), [
      "alive.lock",
      "container.lock",
      "half.lock",
      "other-protocol.lock",
      "unknown-namespace.lock",
    ]);
  });

  test("no token, a wrong token and a web page's origin are refused before the upgrade", async () => {
    const other = await closing(serveFolders([folder]));
    await assert.rejects(WireClient.open({ port: window.port, token: "" }), /401/);
    await assert.rejects(WireClient.open({ port: window.port, token: other.token }), /401/);
    await assert.rejects(WireClient.open(window, { Origin: "http://127.0.0.1" }), /403/);
    await assert.rejects(WireClient.open(window, { Origin: "null" }), /403/);
    assert.equal((await fetch(`http://127.0.0.1:${window.port}/`)).status, 401);
  });

  test("it listens on 127.0.0.1 alone", () => {
    const listeners = process.report.getReport().libuv.filter((handle) => handle.localEndpoint?.port === window.port);
    assert.deepEqual(
      listeners.map(({ localEndpoint }) => localEndpoint.ip4),
      ["127.0.0.1"],
    );
  });

  test("hello is answered, and refused for another version, another workspace or missing fields", async () => {
    const client = await closing(WireClient.open(window));
    await assert.rejects(client.call("hello", helloFrom(folder, { version: 2 })), /version 1, not 2/);
    await assert.rejects(client.call("hello", helloFrom(`${folder}-old`)), /not open in this window/);
    await assert.rejects(client.call("hello", { ...helloFrom(folder), session: {} }), {
      code: -32602,
      message: /session/,
    });
    const { id, result } = await client.request("hello", helloFrom(join(folder, "sub")), "a string id");
    assert.deepEqual([id, result.version, result.ide], ["a string id", 1, { name: "Test Editor", version: "1.0" }]);
    assert.deepEqual(await client.call("ping"), {});
    await assert.rejects(client.call("constructor"), { code: -32601 });
  });

  test("before hello, a request gets an error and a notification a close", async () => {
    const client = await WireClient.open(window);
    await assert.rejects(client.call("ping"), /Say hello first/);
    client.notify("session_info_changed", { name: "x" });
    await client.closed;
    assert.deepEqual(window.hub.clients, []);
  });

  test("a malformed frame gets an error and the connection goes on", async () => {
    const client = await closing(WireClient.join(window, folder, { connection: { id: "c" } }));
    for (const frame of [
      "{",
      "[]",
      "null",
      '{"jsonrpc":"2.0","method":"$/cancelRequest"}',
      '{"id":1,"method":"ping"}',
    ]) {
      client.socket.send(frame);
    }
    client.notify("unknown/notification", {});
    assert.deepEqual(await client.call("ping"), {});
    const codes = client.frames.filter(({ id }) => id === null).map(({ error }) => error.code);
    assert.deepEqual(codes, [-32700, -32600, -32600, -32600, -32600]);
  });

  test("a binary frame and one over the limit close the connection, and one at the limit does not", async () => {
    const [binary, large] = [await WireClient.join(window, folder), await WireClient.join(window, folder)];
    binary.socket.send(Buffer.from("{}"));
    assert.equal(await binary.closed, 1003);
    large.socket.send('{"jsonrpc":"2.0","method":"x"}'.padEnd(MAX_FRAME_BYTES));
    assert.deepEqual(await large.call("ping"), {});
    large.socket.send(" ".repeat(MAX_FRAME_BYTES + 1));
    assert.equal(await large.closed, 1009);
  });

  test("a frame with too many values closes the connection, and those in a string do not count", async () => {
    const client = await WireClient.join(window, folder);
    // The envelope has five of its own.
    const params = (count: number) => ({ list: Array(count - 5).fill('\\",[{') });
    assert.deepEqual(await client.call("ping", params(MAX_FRAME_VALUES)), {});
    void client.request("ping", params(MAX_FRAME_VALUES + 1));
    assert.equal(await client.closed, 1009);
  });

  test("our client refuses a request that would not fit, and keeps its window", async () => {
    const client = await closing(new HubClient({ cwd: folder, mode: "cli" }));
    const tooLarge = { data: { code: "limit_exceeded", retry_after_ms: undefined } };
    await assert.rejects(client.call("review/propose", { path: "a", text: "é".repeat(MAX_FRAME_BYTES / 2) }), tooLarge);
    await assert.rejects(client.call("review/rewind", { prompts: Array(MAX_FRAME_VALUES).fill("") }), tooLarge);
    const connected = client.link.window;
    assert.equal((await client.call("session/describe", {})).editor, "Test Editor 1.0");
    assert.equal(client.link.window, connected);
  });

  test("256 requests may be in flight, and one more is refused until they end", async () => {
    const waiting = [];
    const reviewEditor = { ask: () => new Promise((resolve) => waiting.push(resolve)) };
    const client = await closing(WireClient.join(await closing(serveFolders([folder], { reviewEditor })), folder));
    const calls = Array.from({ length: MAX_REQUESTS_IN_FLIGHT }, () =>
      client.call("review/propose", { path: "a", text: "" }),
    );
    await assert.rejects(client.call("review/news"), /More than 256/);
    assert.equal(waiting.length, MAX_REQUESTS_IN_FLIGHT);
    for (const approve of waiting) approve({ approved: true });
    await Promise.all(calls);
    assert.deepEqual(await client.call("review/news"), { text: "" });
  });

  test("a path may have 4,096 characters and no more", async () => {
    const client = await closing(WireClient.join(window, folder));
    assert.deepEqual(await client.call("checks/warm", { path: "a".repeat(4096) }), {});
    await assert.rejects(client.call("checks/warm", { path: "a".repeat(4097) }), /params.path .* 4096/);
  });

  test("no frame stops the hub", async () => {
    const client = await closing(WireClient.join(window, folder));
    const method = fc.constantFrom(
      "hello",
      "ping",
      "session_info_changed",
      "$/progress",
      "$/cancelRequest",
      "$/setTrace",
    );
    const message = fc.record(
      {
        jsonrpc: fc.constant("2.0"),
        method,
        id: fc.oneof(fc.string(), fc.constant(null)),
        params: fc.jsonValue(),
        error: fc.jsonValue(),
      },
      { requiredKeys: ["jsonrpc"] },
    );
    const frames = fc.oneof(
      fc.string(),
      fc.json(),
      message.map((value) => JSON.stringify(value)),
    );
    for (const frame of fc.sample(frames, 1000)) client.socket.send(frame);
    assert.deepEqual(await client.call("ping"), {});
  });

  test("a client that stops reading is dropped before it holds much memory", async () => {
    const client = await WireClient.join(window, folder);
    client.socket.pause();
    const [{ connection }] = window.hub.clients;
    const megabyte = "x".repeat(2 ** 20);
    let sent = 0;
    for (; window.hub.clients.length > 0 && sent < 4 * MAX_UNREAD_BYTES; sent += megabyte.length) {
      notify(connection, "event", { megabyte });
      await new Promise(setImmediate);
    }
    assert.deepEqual(window.hub.clients, []);
    client.socket.terminate();
  });

  test("connections with one session id are one session, under its latest name", async () => {
    const session = { id: "one" };
    const first = await closing(WireClient.join(window, folder, { session }));
    await closing(WireClient.join(window, folder, { session, connection: { id: "quiet" } }));
    first.notify("session_info_changed", { name: "Refactor" });
    await eventually(() =>
      assert.deepEqual(
        window.hub.sessions().map(({ sessionName }) => sessionName),
        ["Refactor"],
      ),
    );
  });

  suite("selection", () => {
    test("a subscriber gets it right after hello, and others get nothing", async () => {
      window.select(join(folder, "a.ts"), span("one"));
      const quiet = await closing(
        WireClient.join(window, folder, { connection: { id: "c", subscriptions: ["other"] } }),
      );
      const client = await closing(WireClient.join(window, folder));
      assert.equal((await client.untilEvent("selection")).spans[0].text.head, "one");
      await quiet.call("ping");
      assert.deepEqual(quiet.events("selection"), []);
    });

    test("a burst of changes arrives as the first and the last", async () => {
      const client = await closing(WireClient.join(window, folder));
      await client.untilEvent("selection");
      for (let line = 0; line < 100; line++) window.select(join(folder, "a.ts"), span("text", line));
      await client.untilEvent("selection", ({ spans }) => assert.equal(spans[0]?.range.start.line, 99));
      assert.deepEqual(
        client.events("selection").map(({ spans }) => spans[0]?.range.start.line),
        [undefined, 0, 99],
      );
    });

    test("the text of a file that looks secret, or that a setting names, reaches no client", async () => {
      writeFiles(folder, { ".pi/pi-hub.json": '{"ide": {"secretPatterns": ["vault/"]}}' });
      const client = await closing(WireClient.join(window, folder));
      for (const file of [join(folder, ".env.local"), join(folder, "vault", "a.txt"), join(home, ".ssh", "config")]) {
        window.select(file, span("KEY=abc123"));
        assert.equal(
          (await client.untilEvent("selection", (event) => assert.equal(event.file, file))).withheld,
          "secret",
        );
      }
      assert.doesNotMatch(JSON.stringify(client.frames), /abc123/);
    });

    test("a pause takes the selection back, and its end shares the current one", async () => {
      window.select(join(folder, "a.ts"), span("before"));
      const client = await closing(WireClient.join(window, folder));
      await client.untilEvent("selection");
      window.feed.paused = true;
      window.select(join(folder, "a.ts"), span("during"));
      await client.untilEvent("selection", ({ file }) => assert.equal(file, null));
      assert.doesNotMatch(JSON.stringify(client.frames), /during/);
      window.feed.paused = false;
      await client.untilEvent("selection", ({ spans }) => assert.equal(spans[0]?.text.head, "during"));
    });
  });
});
