// A state folder or a project that lets us down. The real Pi works on, and is told the truth.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { closing } from "../../support/cleanup.ts";
import { NO_DEBUGGER } from "../../support/lint-configs.ts";
import { ScriptedModel, write } from "../../support/model.ts";
import { RpcPi, runPi, THIS_PACKAGE } from "../../support/pi.ts";
import { projectWithTools } from "../../support/project-tools.ts";
import { scratchFolder, useScratchHome } from "../../support/scratch.ts";
import { serveFolders, span } from "../../support/window.ts";

suite("Pi: faults and load", () => {
  let home;
  let cwd;
  let model;
  const project = () =>
    projectWithTools({ ...NO_DEBUGGER, "a.js": "export function findMe() {}\n", ".pi-lens.json": '{"waitMs": 60000}' });
  async function mainJob(name: string, env = {}, args = THIS_PACKAGE) {
    model.script({ tool: "source_query", args: { query: "findMe" } }, write(name, "debugger;"));
    const result = await runPi({ cwd, home, args, env: { PI_HUB_TRUST: "1", ...env } }, "-p", "go");
    const [found, checked] = model.texts("tool").slice(-2);
    assert.match(found, /export function findMe/);
    assert.match(checked, /1 new problem/);
    return result;
  }
  setup(async () => {
    home = useScratchHome();
    cwd = project();
    model = await closing(ScriptedModel.serve(home));
  });

  test("with a state folder that cannot be written, all works but undo, and the user is told so", async () => {
    const { stderr } = await mainJob("b.js", { PI_HUB_DIR: join(scratchFolder({ file: "" }), "file", "hub") });
    assert.match(stderr, /not recorded, and cannot be undone/);
  });

  test("with every state file corrupt, all works", async () => {
    await mainJob("b.js");
    const files = readdirSync(join(home, ".pi", "hub"), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    assert.ok(files.length > 3);
    for (const [index, { parentPath, name }] of files.entries()) {
      const bytes = readFileSync(join(parentPath, name));
      writeFileSync(join(parentPath, name), index % 2 ? bytes.subarray(0, bytes.length >> 1) : "\0garbage");
    }
    await mainJob("c.js", {}, [...THIS_PACKAGE, "--continue"]);
  });

  for (const [fate, befall] of Object.entries({
    deleted: () => rmSync(cwd, { recursive: true }),
    renamed: () => renameSync(cwd, `${cwd}-moved`),
  })) {
    test(`a project that is ${fate} while open gives no stale answer, and is served again once it is back`, async () => {
      await closing(serveFolders([cwd]));
      const pi = await closing(RpcPi.start({ cwd, home }));
      await pi.untilStatus(/● IDE/);
      const query = { tool: "source_query", args: { query: "findMe" } };
      const vanish = () => {
        befall();
        return query;
      };
      model.script(query, vanish, write("back.js", "export function findMe() { return 2; }\n"), query);
      await pi.prompt("go");
      const [before, gone, , back] = model.texts("tool");
      assert.match(before, /function findMe/);
      assert.doesNotMatch(gone, /function findMe/);
      assert.match(back, /back\.js[\s\S]*return 2/);
    });
  }

  test("ten sessions on three windows each get their own selection and their own results", async () => {
    const folders = [cwd, project(), project()];
    const windows = await Promise.all(folders.map((folder) => closing(serveFolders([folder]))));
    for (const [index, window] of windows.entries())
      window.select(join(folders[index], "a.js"), span(`window ${index}`));
    const sessions = Array.from({ length: 10 }, async (_, index) => {
      const agentHome = scratchFolder();
      const own = await closing(ScriptedModel.serve(agentHome));
      const env = { PI_CODING_AGENT_DIR: join(agentHome, ".pi", "agent") };
      const pi = await closing(RpcPi.start({ cwd: folders[index % 3], home, env }));
      await pi.untilStatus(/a\.js/);
      own.script(write(`session${index}.js`, "debugger;"));
      await pi.prompt("go");
      assert.match(own.lastPrompt, new RegExp(`window ${index % 3}`));
      assert.deepEqual(own.lastToolResult.match(/1 new problem:\n.*/g), [`1 new problem:\nsession${index}.js`]);
    });
    await Promise.all(sessions);
    assert.deepEqual(
      windows.map(({ hub }) => hub.sessions().length),
      [4, 3, 3],
    );
  });
});
