import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { agentDir, piManifest, statePath } from "../../../src/platform/state.ts";
import { batchScript, commandLinePath } from "../../../src/vscode/registration/command-line.ts";
import { register, unregister } from "../../../src/vscode/registration/registry.ts";
import { closing } from "../../support/cleanup.ts";
import { installedExtension } from "../../support/installed.ts";
import { startMcp } from "../../support/mcp.ts";
import { scratchFolder, useScratchHome } from "../../support/scratch.ts";

suite("the command that the extension installs", () => {
  setup(useScratchHome);

  /** The editor's Node, in a folder that an update replaces. */
  function editorNode() {
    const node = join(scratchFolder(), "it's $HOME é.exe");
    symlinkSync(process.execPath, node);
    return node;
  }

  test("needs neither Pi nor Node on PATH, and a running server outlasts an upgrade", async () => {
    const editor = scratchFolder();
    const [old, oldNode] = [installedExtension(editor, "0.9.0"), editorNode()];
    await register(old, undefined, oldNode);
    assert.ok(!existsSync(agentDir()));
    const cwd = scratchFolder({
      "a.ts": "export function findMe() {}\n",
      ".pi/pi-hub.json": '{"index": {"analysisPolicy": "on-demand"}}',
    });
    const env = { ...process.env, PATH: cwd };
    const running = await closing(startMcp(cwd, env, [commandLinePath(), "mcp"]));

    const upgraded = installedExtension(editor, "0.10.0");
    await register(upgraded, undefined, editorNode());
    await unregister(old);
    for (const gone of [old, oldNode]) rmSync(gone, { recursive: true });
    assert.match((await running.call("source_query", { query: "findMe" })).text, /export function findMe/);
    assert.deepEqual(readdirSync(statePath("copies")).sort(), ["0_10_0", "0_9_0"]);

    await running.close();
    await register(upgraded, undefined, editorNode());
    assert.deepEqual(readdirSync(statePath("copies")), ["0_10_0"]);
    assert.match((await execa(commandLinePath(), ["query", "findMe"], { cwd, env })).stdout, /export function findMe/);
  });

  test("stays when registration with Pi is turned off, and goes with the extension", async () => {
    const extension = installedExtension(scratchFolder(), "0.9.0");
    await register(extension, agentDir());
    await register(extension, undefined);
    assert.deepEqual([existsSync(piManifest(agentDir())), existsSync(commandLinePath())], [false, true]);
    await unregister(extension);
    assert.deepEqual([existsSync(commandLinePath()), readdirSync(statePath("copies"))], [false, []]);
  });

  test("on Windows it spells out no user's name, and the newest editor has the last word", () => {
    const script = batchScript(
      ["C:\\Users\\José\\Code\\Code.exe", "D:\\100%\\Code.exe"],
      "C:\\Users\\José\\.pi\\hub\\bin",
    );
    assert.deepEqual(
      [...script.matchAll(/set "PI_HUB_NODE=(.*)"/g)].map(([, node]) => node),
      ["D:\\100%%\\Code.exe", "%~dp0..\\..\\..\\Code\\Code.exe"],
    );
  });
});
