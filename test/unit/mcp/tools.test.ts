import assert from "node:assert/strict";
import { join } from "node:path";
import { execa } from "execa";
import { distFile } from "../../../src/install.ts";
import { TOOLS } from "../../../src/tools/all.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { CURRENT_REVISION } from "../../support/mcp.ts";
import { useScratchHome } from "../../support/scratch.ts";
import { serveFolders, span } from "../../support/window.ts";
import { projectNamed, repoWithWorktree, TRANSPORTS, WHO, whoAnswers, windowWithSilentServer } from "./support.ts";

suite("tools over MCP", () => {
  setup(useScratchHome);

  for (const [transport, connect] of Object.entries(TRANSPORTS)) {
    for (const [revision, options] of Object.entries({ "session-based": {}, current: CURRENT_REVISION })) {
      test(`${transport}, ${revision} revision: a client is served without an editor, then by the window`, async () => {
        const root = projectNamed("shop");
        const mcp = await connect(root, options);
        // From here on the client checks each answer against its tool's output schema.
        const { tools } = await mcp.client.listTools();
        for (const { name, readOnly } of [...TOOLS, { name: "current_selection", readOnly: true }]) {
          const { annotations, outputSchema } = tools.find((tool) => tool.name === name);
          assert.equal(annotations.readOnlyHint, readOnly, name);
          assert.equal(annotations.destructiveHint, !readOnly, name);
          assert.ok(outputSchema.anyOf[0].required.length > 0, `${name} has no output schema`);
        }
        assert.equal((await mcp.call("source_query", { query: "whoAmI" })).data.evidence[0].path, "src/a.ts");
        assert.equal((await mcp.call("source_read", { path: "src/a.ts" })).data.lines, 3);
        assert.equal((await mcp.call("source_status")).data.files, 1);
        assert.equal((await mcp.call("diagnostics")).data.verdict, "incomplete");
        const definition = await mcp.call("navigate", { to: "definition", path: "src/a.ts", symbol: "whoAmI" });
        assert.equal(definition.data.places[0].line, 1);
        const { analysis_id, sections } = (await mcp.call("review_architecture")).data;
        assert.ok(
          !(await mcp.call("get_analysis_section", { analysis_id, section: Object.keys(sections)[0] })).isError,
        );
        const refused = await mcp.call("source_span", { path: 5 });
        assert.deepEqual([refused.isError, refused.data.error.code], [true, "invalid_params"]);
        await assert.rejects(mcp.call("no_such_tool"), { code: -32602 });
        assert.match((await mcp.call("current_selection")).text, /^unavailable: The selection needs an editor/);

        const window = await closing(serveFolders([root]));
        window.select(join(root, "src", "a.ts"), span('  return "shop";', 1));
        await eventually(async () =>
          assert.equal((await mcp.call("current_selection")).text, 'src/a.ts 2:1-2:16\n  return "shop";'),
        );
        assert.equal(await whoAnswers(mcp), "shop");
        assert.ok(window.hub.project(root).index.pid);
      });

      test(`${transport}, ${revision} revision: a slow call reports progress, and cancelling it reaches the hub`, async () => {
        const root = projectNamed("shop");
        const checks = await windowWithSilentServer(root);
        const mcp = await connect(root, options);
        const cancellation = new AbortController();
        const reports = [];
        const call = mcp.client.callTool(
          { name: "diagnostics", arguments: { paths: ["src/a.ts"] } },
          { signal: cancellation.signal, onprogress: (report) => reports.push(report) },
        );
        await eventually(() => assert.ok(reports.length > 1 && checks.length > 0));
        assert.ok(reports[1].progress > reports[0].progress);
        assert.equal(reports[0].message, "Diagnostics");
        assert.ok(!checks[0].signal.aborted);
        cancellation.abort();
        await assert.rejects(call);
        await eventually(() => assert.ok(checks[0].signal.aborted));
        assert.equal(await whoAnswers(mcp), "shop");
      });
    }

    test(`${transport}: a client in a worktree reaches that alone, and nothing outside it`, async () => {
      const { repo, worktree } = repoWithWorktree();
      await closing(serveFolders([repo]));
      const mcp = await connect(worktree);
      await mcp.client.listTools();
      assert.equal(await whoAnswers(mcp), "worktree");
      assert.deepEqual((await mcp.call("source_query", { query: "outsider" })).data.evidence, []);
      for (const path of ["../out.ts", "src/l.ts", join(repo, "src", "a.ts")]) {
        const calls = {
          source_span: { ...WHO, path },
          source_read: { path },
          diagnostics: { paths: [path] },
          navigate: { to: "references", path, symbol: "outsider" },
        };
        for (const [tool, params] of Object.entries(calls)) {
          assert.equal((await mcp.call(tool, params)).data.error?.code, "outside_workspace", `${tool} ${path}`);
        }
      }
    });
  }

  test("the stdio server exits when its input closes", async () => {
    const ended = await execa(process.execPath, [distFile("cli.cjs"), "mcp", projectNamed("shop")], { input: "" });
    assert.deepEqual([ended.exitCode, ended.stdout, ended.stderr], [0, "", ""]);
  });
});
