import assert from "node:assert/strict";
import { registerSourcelensCommand } from "../../../src/pi/sourcelens-command.ts";
import { closing } from "../../support/cleanup.ts";
import { ScriptedModel } from "../../support/model.ts";
import { RpcPi } from "../../support/pi.ts";
import { scratchFolder, useScratchHome } from "../../support/scratch.ts";

suite("Pi: /sourcelens", () => {
  test("each action answers in a notification", async () => {
    const home = useScratchHome();
    await closing(ScriptedModel.serve(home));
    const pi = await closing(RpcPi.start({ cwd: scratchFolder({ "my lib/a.py": "def f(): pass\n" }), home }));
    const answers = [
      ["index my lib", "info", /^my lib: ready, fresh\. 1 file/],
      ['refresh "my lib/a.py"', "info", /\n1 function f$/],
      ["invalidate .", "info", /^Forgot 1 file/],
      ["", "info", /^\.: ready/],
      ["stats", "info", /Database: .*index-v\d+\.db/],
      ["config", "info", /maxEvidenceRegions: 8/],
      ["help", "info", /\/sourcelens invalidate <path>/],
      ["index", "warning", /\/sourcelens index <path>/],
      ["status ..", "error", /is outside/],
    ];
    for (const [args, type, message] of answers) {
      await pi.send({ type: "prompt", message: `/sourcelens ${args}`.trim() });
      const notice = pi.events.findLast(({ method }) => method === "notify");
      assert.equal(notice.notifyType, type, args);
      assert.match(notice.message, message);
    }
  });

  test("actions and paths are completed", () => {
    const cwd = scratchFolder({ "src/a.py": "", "src/all/b.py": "", "src/c.py": "" });
    let command;
    const on = (_event, listener) => listener({}, { cwd });
    const registerCommand = (_name, options) => {
      command = options;
    };
    registerSourcelensCommand({ on, registerCommand }, assert.fail);
    const complete = (typed) => command.getArgumentCompletions(typed)?.map(({ value }) => value);
    assert.deepEqual(complete("st"), ["status ", "stats"]);
    assert.deepEqual(complete("index src/a"), ["index src/a.py", "index src/all/"]);
    assert.deepEqual([complete("help s"), complete("index nowhere/")], [undefined, undefined]);
  });
});
