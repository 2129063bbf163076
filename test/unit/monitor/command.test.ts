import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { distFile } from "../../../src/install.ts";
import { flushLogs, logError, logPhase } from "../../../src/log/log.ts";
import { statePath } from "../../../src/platform/state.ts";
import { closing } from "../../support/cleanup.ts";
import { edit, ScriptedModel } from "../../support/model.ts";
import { RpcPi } from "../../support/pi.ts";
import { homeEnvironment, scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { logsOf, partsOf, phase } from "./support.ts";

const monitorIn = (env: NodeJS.ProcessEnv, cwd: string, ...args: string[]) =>
  execa(process.execPath, [distFile("cli.cjs"), "monitor", ...args], { cwd, env, reject: false });
const monitor = (cwd: string, ...args: string[]) => monitorIn(process.env, cwd, ...args);
const logText = (name: string) => readFileSync(statePath("logs", name), "utf8");

suite("pi-hub monitor", () => {
  test("writes MONITOR.md, compares with it next time, and changes nothing else", async () => {
    // Not this process's home, where a row of an earlier test may yet be written.
    const [home, cwd] = [scratchFolder(), scratchFolder()];
    const monitor = (folder: string, ...args: string[]) => monitorIn(homeEnvironment(home), folder, ...args);
    await monitor(cwd, "--logs", logsOf([phase("a", 10)]));
    assert.match((await monitor(cwd, "--logs", logsOf([]))).stdout, /^The logs are empty/);
    await monitor(cwd, "--logs", logsOf([phase("a", 20)]), "--previous", "MONITOR.md", "--out", "next.md");
    assert.match(readFileSync(join(cwd, "next.md"), "utf8"), /\| a, p50 ms \| 10 \| 20 \| \+100% \|/);
    assert.deepEqual([readdirSync(cwd), readdirSync(home)], [["MONITOR.md", "next.md"], []]);
  });

  test("refuses to overwrite a file of the user's, or to compare with one", async () => {
    const cwd = scratchFolder({ "MONITOR.md": "mine" });
    assert.match((await monitor(cwd)).stderr, /MONITOR\.md is not a readout, so it was not overwritten/);
    assert.match((await monitor(cwd, "--previous", "gone.md")).stderr, /gone\.md is missing or empty/);
    assert.equal(readFileSync(join(cwd, "MONITOR.md"), "utf8"), "mine");
  });
});

suite("the logs", () => {
  let home: string;
  setup(() => {
    flushLogs();
    home = useScratchHome();
  });

  test("are the owner's alone, rotate, and name an error without its words", () => {
    writeFiles(statePath("logs"), {
      "latency.log": "\n".repeat(8 * 2 ** 20 + 1),
      "extension.log": "\n".repeat(8 * 2 ** 20),
    });
    logPhase("a", 1);
    logError("parse", new SyntaxError("const password = 1"));
    flushLogs();
    assert.deepEqual(readdirSync(statePath("logs")), ["extension.log", "latency.log", "latency.log.1"]);
    assert.deepEqual(JSON.parse(logText("extension.log")).metadata, { message: "parse: SyntaxError" });
    assert.equal(JSON.parse(logText("latency.log")).phase, "a");
    const othersMay = statSync(statePath("logs", "latency.log")).mode & 0o077;
    assert.equal(othersMay, process.platform === "win32" ? 0o066 : 0);
  });

  test("of a real session give a readout of Pi, its hub and its index, and hold none of its text", async () => {
    const cwd = scratchFolder({ "a.py": "def zebra():\n    return 1\n" });
    const model = await closing(ScriptedModel.serve(home));
    const pi = await RpcPi.start({ cwd, home });
    const query = { tool: "source_query", args: { query: "zebra" } };
    model.script(
      query,
      edit("a.py", "return 1", "return 'zebra'"),
      query,
      { tool: "source_read", args: { path: "zebra.py" } },
      "Done.",
    );
    await pi.prompt("find the zebra");
    await pi.close();

    const parts = await partsOf({});
    assert.match(parts[1].join("\n"), /pid,\d+ \(pi\)\nchildren and clients,\d+ \(hub\), \d+ \(index\)/);
    assert.match(
      parts[5].join("\n"),
      /request:source\/read: not_found.*never called: (?!.*source_query).*source_span/s,
    );
    assert.equal(parts[6][0][0], "index");
    assert.equal(parts[9].find(([source]) => source === "source_query")[1], 2);
    assert.doesNotMatch(logText("latency.log") + logText("extension.log"), /zebra/);
    const samples = logText("latency.log")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).metadata);
    const expected = [
      "heapUsedBytes",
      "majorGcCount",
      "externalNonBufferBytes",
      "indexBytes",
      "workerHeapBytes",
      "parserBytes",
    ];
    assert.deepEqual(
      expected.filter((key) => !(key in samples.find(({ role }) => role === "index"))),
      [],
    );
  });
});
