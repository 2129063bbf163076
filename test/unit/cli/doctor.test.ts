import assert from "node:assert/strict";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { distFile } from "../../../src/install.ts";
import { agentDir } from "../../../src/platform/state.ts";
import { HubClient } from "../../../src/protocol/client.ts";
import { describeServer, lockFolder } from "../../../src/protocol/lockfile.ts";
import { closing } from "../../support/cleanup.ts";
import { deadPid } from "../../support/processes.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";

async function doctor(cwd: string, ...args: string[]) {
  const { stdout, exitCode } = await execa(process.execPath, [distFile("cli.cjs"), "doctor", "--json", ...args], {
    cwd,
    reject: false,
  });
  return { ...JSON.parse(stdout), exitCode };
}

suite("pi-hub doctor", () => {
  setup(useScratchHome);

  test("with no editor it says so, and how to trust the folder", async () => {
    const cwd = scratchFolder();
    const { text, connected, exitCode } = await doctor(cwd);
    assert.deepEqual([connected, exitCode], [false, 0]);
    assert.match(text, /No editor has a lockfile.*No editor has registered Pi Hub.*nobody has allowed that yet/s);
    assert.equal((await doctor(cwd, "--trust")).sections.trust[0].level, "ok");
  });

  test("says why each lockfile was passed over, and shows no token", async () => {
    const cwd = scratchFolder();
    const elsewhere = await closing(serveFolders([scratchFolder()]));
    const lock = (changes) =>
      JSON.stringify({ ...describeServer({ port: elsewhere.port, token: "s3cret", workspaces: [cwd] }), ...changes });
    writeFiles(lockFolder(), {
      "half.lock": lock({}).slice(0, -9),
      "dead.lock": lock({ pid: await deadPid() }),
      "newer.lock": lock({ version: 2 }),
      "refusing.lock": lock({}),
    });
    const { text, exitCode } = await doctor(cwd);
    for (const expected of [
      /A window has this folder open, but cannot be reached/,
      /half.lock was passed over: it is half-written/,
      /dead.lock was passed over: its process \d+ has ended/,
      /newer.lock was passed over: it speaks protocol version 2/,
      /error .*refusing.lock was passed over: connecting failed: .*401/,
      /\d.lock was passed over: it has other folders open/,
    ]) {
      assert.match(text, expected);
    }
    assert.deepEqual([exitCode, text.includes("s3cret"), text.includes(elsewhere.token)], [1, false, false]);
  });

  test("with a window it names the root, the editor's trust, and the Pi that is or is not there", async () => {
    const root = scratchFolder({ "src/a.txt": "", ".pi/pi-hub.json": '{"ide": {"autoConnectOnStartup": false}}' });
    await closing(serveFolders([root], { trustOf: () => "refused" }));
    const before = await doctor(join(root, "src"));
    assert.deepEqual([before.root, before.connected, before.exitCode], [root, true, 0]);
    assert.match(
      before.text,
      /Test Editor 1.0 has .* open and answers.*No Pi is connected.*autoConnectOnStartup is off.*not trusted in the editor/s,
    );

    const pi = await closing(new HubClient({ cwd: root, mode: "tui" }));
    await pi.call("session/describe", {});
    assert.deepEqual((await doctor(root)).sections.pi, [
      { level: "ok", message: `Pi is connected (process ${process.pid}).` },
    ]);
  });

  test("lists checkers, servers and bad settings without running anything", async () => {
    const gopls = process.platform === "win32" ? "gopls.exe" : "gopls";
    const programs = scratchFolder({ [gopls]: "" });
    chmodSync(join(programs, gopls), 0o755);
    writeFiles(agentDir(), { "pi-hub.json": JSON.stringify({ checks: { extraPath: [programs], waitMs: "soon" } }) });
    const cwd = scratchFolder({
      "web/prettier.config.cjs": 'require("fs").writeFileSync(__dirname + "/ran", "")',
      "web/node_modules/prettier/package.json": '{"name": "prettier", "version": "3.0.0"}',
      "web/tsconfig.json": "{}",
      "web/src/a.ts": "",
      "api/main.go": "",
    });
    const { text, exitCode } = await doctor(cwd, "--trust");
    assert.match(text, /error .*pi-hub.json: "checks.waitMs"/);
    assert.match(text, /ok +prettier is configured and installed/);
    assert.match(text, /error +tsc is configured for web\/src\/a.ts but not installed/);
    assert.ok(text.includes(`Go: ${join(programs, gopls)}`), text);
    assert.deepEqual([exitCode, existsSync(join(cwd, "web", "ran"))], [1, false]);
  });
});
