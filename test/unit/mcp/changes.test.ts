import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { closing } from "../../support/cleanup.ts";
import { startHttpMcp } from "../../support/mcp.ts";
import { useScratchHome } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";
import { projectNamed, repoWithWorktree, setMcpSettings, TRANSPORTS, whoAnswers } from "./support.ts";

const RENAME = { path: "src/a.ts", symbol: "whoAmI", name: "renamed" };
const isRenamed = (...path: string[]) => readFileSync(join(...path), "utf8").includes("renamed");

suite("changing files over MCP", () => {
  setup(useScratchHome);

  for (const [transport, connect] of Object.entries(TRANSPORTS)) {
    test(`${transport}: a rename in a worktree changes that copy alone, and nothing outside it`, async () => {
      const { repo, worktree } = repoWithWorktree();
      await closing(serveFolders([repo]));
      const mcp = await connect(worktree);
      await mcp.client.listTools();
      for (const path of ["../out.ts", "src/l.ts"]) {
        const { data } = await mcp.call("refactor_rename", { ...RENAME, path, symbol: "outsider" });
        assert.equal(data.error?.code, "outside_workspace", path);
      }
      const { previewId } = (await mcp.call("refactor_rename", { ...RENAME, preview: true })).data;
      const { data, text } = await mcp.call("refactor_rename", { ...RENAME, previewId });
      assert.deepEqual([data.applied, data.root, text.includes(worktree)], [true, worktree, true], text);
      assert.deepEqual(
        [isRenamed(worktree, "src", "a.ts"), isRenamed(repo, "src", "a.ts"), isRenamed(worktree, "..", "out.ts")],
        [true, false, false],
      );
    });
  }

  test("an unbound session changes the default project only with a setting of its own", async () => {
    const start = projectNamed("default");
    const mcp = await closing((await closing(startHttpMcp(start))).connect());
    setMcpSettings({ allowUnboundReads: true });
    assert.equal(await whoAnswers(mcp), "default");
    assert.equal((await mcp.call("refactor_rename", RENAME)).data.error.code, "project_binding_required");
    assert.ok(!isRenamed(start, "src", "a.ts"));
    setMcpSettings({ allowUnboundChanges: true });
    assert.deepEqual((await mcp.call("refactor_rename", RENAME)).data.project_binding, { bound: false });
    assert.ok(isRenamed(start, "src", "a.ts"));
  });
});
