// The ways to install Pi Hub without the VSIX. Each source is deleted before the installed copy runs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT, VSIX } from "../../scripts/toolbox.mjs";
import { closing } from "../support/cleanup.ts";
import { NO_DEBUGGER } from "../support/lint-configs.ts";
import { ScriptedModel, write } from "../support/model.ts";
import { runPi } from "../support/pi.ts";
import { projectWithTools } from "../support/project-tools.ts";
import { scratchFolder } from "../support/scratch.ts";

const project = () => projectWithTools({ ...NO_DEBUGGER, "a.js": "export function findMe() {}\ndebugger;\n" });

async function tarball() {
  const folder = scratchFolder();
  const { stdout } = await execa("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder], {
    cwd: ROOT,
  });
  const file = join(folder, stdout.split("\n").at(-1));
  return { forPi: `npm:pi-hub@file:${file}`, forNpm: file, remove: () => rmSync(file) };
}

/** The working tree as a repository of its own, served on loopback. */
async function gitServer() {
  const base = scratchFolder();
  const repository = join(base, "owner", "pi-hub");
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: ROOT,
  });
  for (const file of stdout.split("\0").filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(repository, file));
  for (const args of [["init"], ["add", "."], ["commit", "-m", "snapshot"]]) {
    await execa("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: repository });
  }
  const server = createServer((socket) => {
    const daemon = spawn("git", ["daemon", "--inetd", "--export-all", "--log-destination=none", `--base-path=${base}`]);
    socket.on("error", () => {}).pipe(daemon.stdin.on("error", () => {}));
    daemon.stdout.pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `git://127.0.0.1:${server.address().port}/owner/pi-hub`;
  return { forPi: `git:${url}`, forNpm: url, remove: () => rmSync(base, { recursive: true }) };
}

suite("installing", function () {
  this.timeout(300_000);

  test("the VSIX is under 6 MB", () => assert.ok(statSync(VSIX).size < 6e6));

  for (const [kind, offer] of Object.entries({ "a tarball": tarball, "a git URL": gitServer })) {
    test(`from ${kind}, as a Pi package and as a global command`, async () => {
      const [home, prefix, source] = [scratchFolder(), scratchFolder(), await offer()];
      const model = await closing(ScriptedModel.serve(home));
      const env = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };
      await runPi({ cwd: home, home, args: [], env }, "install", source.forPi);
      await execa("npm", ["install", "--global", "--prefix", prefix, source.forNpm], { cwd: home, env });
      source.remove();

      model.script({ tool: "source_query", args: { query: "findMe" } }, write("b.js", "debugger;"));
      const { stderr } = await runPi({ cwd: project(), home, args: [], env: { PI_HUB_TRUST: "1" } }, "-p", "go");
      assert.match(model.texts("tool").join(), /export function findMe[\s\S]*1 new problem:\nb\.js/);
      assert.equal(stderr, "");

      const command = join(prefix, process.platform === "win32" ? "" : "bin", "pi-hub");
      const run = (...args) => execa(command, args, { cwd: project(), reject: false });
      assert.match((await run("query", "findMe")).stdout, /export function findMe/);
      assert.match((await run("check", "--trust")).stdout, /^1 error/);
    });
  }
});
