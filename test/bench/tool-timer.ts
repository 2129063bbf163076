import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { ScriptedModel } from "../support/model.ts";
import { RpcPi } from "../support/pi.ts";

/** The real Pi, which times each tool call from its start to its end. */
export async function startToolTimer(cwd: string, home: string) {
  const model = await ScriptedModel.serve(home);
  const pi = await RpcPi.start({ cwd, home });
  const seenAt = {};
  createInterface(pi.process.stdout).on("line", (line) => {
    seenAt[JSON.parse(line).type] = performance.now();
  });
  return {
    async call(tool: string, args: object) {
      model.script({ tool, args });
      await pi.prompt("Go.");
      const { isError, result } = pi.events.findLast(({ type }) => type === "tool_execution_end");
      assert.ok(!isError, model.lastToolResult);
      return { ms: seenAt.tool_execution_end - seenAt.tool_execution_start, ...result.structuredContent };
    },
    async close() {
      await pi.close();
      model.close();
    },
  };
}
