import assert from "node:assert/strict";
import { join } from "node:path";
import { execa } from "execa";
import { distFile } from "../../../src/install.ts";
import { eventually } from "../../support/eventually.ts";
import { scratchFolder, useScratchHome } from "../../support/scratch.ts";
import { projectNamed, windowWithSilentServer } from "../mcp/support.ts";

const piHub = (cwd: string, args: string[], nodeFlags = []) =>
  execa(process.execPath, [...nodeFlags, distFile("cli.cjs"), ...args], { cwd, reject: false, env: { TERM: "xterm" } });

suite("every command", () => {
  setup(useScratchHome);

  test("has help, and answers a wrong option with JSON and exit code 2", async () => {
    const cwd = scratchFolder();
    const names = [...(await piHub(cwd, ["--help"])).stdout.matchAll(/^ {2}(\w+) /gm)].map(([, name]) => name);
    assert.ok(names.includes("mcp") && names.includes("doctor"));
    for (const name of names) {
      const [help, wrong] = await Promise.all([piHub(cwd, [name, "--help"]), piHub(cwd, [name, "--json", "--nope"])]);
      assert.deepEqual([help.exitCode, help.stdout.startsWith(`Usage: pi-hub ${name}`)], [0, true], name);
      assert.deepEqual([wrong.exitCode, JSON.parse(wrong.stdout).error.code], [2, "usage"], name);
    }
    for (const args of [["--port", "1"], ["--http", "--port", "65536"], ["missing"]]) {
      assert.equal((await piHub(cwd, ["mcp", ...args])).exitCode, 2, args.join(" "));
    }
  });

  test("shows progress on a terminal alone, and takes it away when it ends or is interrupted", async () => {
    const root = projectNamed("shop");
    const checks = await windowWithSilentServer(root);
    const terminal = join(scratchFolder({ "terminal.cjs": "process.stderr.isTTY = true;" }), "terminal.cjs");
    const piped = piHub(root, ["check", "src/a.ts"]);
    await eventually(() => assert.equal(checks.length, 1));
    const watched = piHub(root, ["check", "src/a.ts"], ["--require", terminal]);
    let shown = "";
    watched.stderr.on("data", (chunk) => {
      shown += chunk;
    });
    await eventually(() => assert.match(shown, /Checking \(\d+ s\)/));
    if (process.platform === "win32") for (const check of checks) check.answer();
    else watched.kill("SIGINT");
    assert.equal((await watched).exitCode, process.platform === "win32" ? 0 : 130);
    assert.ok(!shown.split("\r\u001B[K").at(-1).includes("Checking"));
    checks[0].answer();
    assert.deepEqual([(await piped).exitCode, (await piped).stderr], [0, ""]);
  });
});
