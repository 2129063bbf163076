import assert from "node:assert/strict";
import { estimateTokens } from "../../../src/platform/text.ts";
import { TOOLS } from "../../../src/tools/all.ts";
import { closing } from "../../support/cleanup.ts";
import { ScriptedModel } from "../../support/model.ts";
import { runPi } from "../../support/pi.ts";
import { scratchFolder } from "../../support/scratch.ts";

suite("Pi: tools", () => {
  const namesIn = ({ tools }) => tools.map((tool) => tool.function.name);
  const tokensOf = ({ tools, messages }) => estimateTokens(JSON.stringify({ tools, messages }));

  test("all that Pi Hub adds to a request stays under 1,500 tokens, and the rest is loaded when asked for", async () => {
    const [home, cwd] = [scratchFolder(), scratchFolder({ "a.ts": "export function unused() {}\n" })];
    const model = await closing(ScriptedModel.serve(home));
    await runPi({ cwd, home, args: [] }, "-p", "go");
    model.script({ tool: "load_tools", args: { group: "analysis" } }, { tool: "dead_code_report", args: {} });
    await runPi({ cwd, home }, "-p", "go");
    const [bare, ours, loaded] = model.requests;
    assert.ok(tokensOf(ours) - tokensOf(bare) < 1500, `${tokensOf(ours) - tokensOf(bare)} tokens`);
    const added = namesIn(loaded).filter((name) => !namesIn(ours).includes(name));
    assert.deepEqual(
      added,
      TOOLS.filter(({ group }) => group === "analysis").map(({ name }) => name),
    );
    assert.match(model.lastToolResult, /analysis_id/);
  });
});
