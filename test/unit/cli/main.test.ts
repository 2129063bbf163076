import assert from "node:assert/strict";
import { createWriteStream, existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { parseWords, UsageError, wholeNumber } from "../../../src/cli/command.ts";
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

  test("takes any words as they are, or refuses them as wrong usage", () => {
    const options = { keep: { type: "string" }, path: { type: "string", multiple: true } };
    const known = fc.constantFrom(
      "--",
      "-",
      "-h",
      "--json=1",
      "--keep",
      "--keep=",
      "--path",
      "--__proto__",
      "-1",
      "1e3",
    );
    const word = fc.oneof(known, fc.string({ unit: "binary" }), fc.bigInt({ min: 0n, max: 2n ** 54n }).map(String));
    fc.assert(
      fc.property(fc.array(word, { maxLength: 4 }), (words) => {
        try {
          const parsed = parseWords({ options }, words);
          assert.ok(parsed.positionals.every((positional) => words.includes(positional)));
          assert.equal(wholeNumber(parsed, "keep", 1)?.toString(), parsed.values.keep?.replace(/^0+/, ""));
        } catch (error) {
          if (!(error instanceof UsageError)) throw error;
        }
      }),
      { numRuns: 3000 },
    );
  });

  if (existsSync("/dev/full")) {
    test("fails if its output cannot be written, and keeps its exit code if the reader has left", async () => {
      const run = (stdout, ...args) =>
        execa(process.execPath, [distFile("cli.cjs"), ...args], { cwd: scratchFolder(), stdout, reject: false });
      const full = await run(createWriteStream("", { fd: openSync("/dev/full", "w") }), "--version");
      assert.deepEqual([full.exitCode, /ENOSPC/.test(full.stderr)], [1, true]);
      const unread = run("pipe", "query", "--json");
      unread.stdout.destroy();
      assert.equal((await unread).exitCode, 2);
    });
  }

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
