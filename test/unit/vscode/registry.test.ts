import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { register, unregister } from "../../../src/vscode/registration/registry.ts";
import { closing } from "../../support/cleanup.ts";
import { installedExtension } from "../../support/installed.ts";
import { ScriptedModel } from "../../support/model.ts";
import { RpcPi } from "../../support/pi.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";

suite("registration with Pi", () => {
  let home;
  let agentDir;
  let model;
  const copies = () => readdirSync(join(home, ".pi", "hub", "copies")).sort();
  const launcher = () => readFileSync(join(home, ".pi", "hub", "launcher.ts"), "utf8");
  const isRegistered = () => existsSync(join(agentDir, "extensions", "pi-hub-vscode"));

  setup(async () => {
    home = useScratchHome();
    agentDir = join(home, ".pi", "agent");
    model = await closing(ScriptedModel.serve(home));
  });

  test("a running Pi keeps its files through an upgrade, and they go once it has ended", async () => {
    const editor = scratchFolder();
    const old = installedExtension(editor, "0.9.0");
    assert.equal(await register(old, agentDir), true);
    const cwd = scratchFolder({ "a.ts": "export function findMe() {}\n" });
    const pi = await closing(RpcPi.start({ cwd, home, args: [] }));

    const upgraded = installedExtension(editor, "0.10.0");
    assert.equal(await register(upgraded, agentDir), false);
    await unregister(old);
    rmSync(old, { recursive: true });
    assert.match(launcher(), /0_10_0/);
    model.script({ tool: "source_query", args: { query: "findMe" } });
    await pi.prompt("find it");
    assert.match(model.lastToolResult, /export function findMe/);

    await pi.close();
    await register(upgraded, agentDir);
    assert.deepEqual(copies(), ["0_10_0"]);
  });

  test("when Pi's agent directory changes, the old one is left with no registration", async () => {
    const extension = installedExtension(scratchFolder(), "0.9.0");
    await register(extension, agentDir);
    assert.equal(await register(extension, scratchFolder()), true);
    assert.equal(isRegistered(), false);
  });

  test("whatever another editor's record holds, ours is registered", async () => {
    const extension = installedExtension(scratchFolder(), "0.9.0");
    const field = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(1, home, "..", "\0"));
    const build = fc.record({ version: field, hash: field, builtAt: field });
    const record = fc.record({ format: fc.constant(1), extensionDir: field, runtime: field, build });
    const registersBeside = async (text: string) => {
      writeFiles(home, { ".pi/hub/editors/other.json": text });
      await register(extension, agentDir);
      assert.match(launcher(), /0_9_0/);
    };
    const text = fc.oneof(fc.string({ unit: "binary" }), record.map(JSON.stringify));
    await fc.assert(fc.asyncProperty(text, registersBeside), { seed: 1, numRuns: 30 });
  });

  test("the newest of several editors wins, and uninstalling from the last one undoes it all", async () => {
    const [newer, older] = [
      installedExtension(scratchFolder(), "0.10.0"),
      installedExtension(scratchFolder(), "0.9.0"),
    ];
    const firsts = await Promise.all([newer, older, older].map((folder) => register(folder, agentDir)));
    assert.equal(firsts.filter(Boolean).length, 1);
    assert.match(launcher(), /0_10_0/);
    await execa(process.execPath, [join(newer, "dist", "uninstall.cjs")]);
    assert.match(launcher(), /0_9_0/);
    assert.ok(isRegistered());
    await execa(process.execPath, [join(older, "dist", "uninstall.cjs")]);
    assert.deepEqual([isRegistered(), copies()], [false, []]);
  });
});
