import assert from "node:assert/strict";
import * as vscode from "vscode";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { startHttpMcp, startMcp } from "../../support/mcp.ts";
import { joinHub, projectWith, show, workspaceRoot } from "./editor.ts";

suite("other agents and the doctor", () => {
  test("the copied configuration works without Node on PATH, and both transports get the editor's answers", async () => {
    const project = projectWith({ "tsconfig.json": "{}", "a.ts": 'export const port: number = "80";\n' });
    await show(project.uri("a.ts"), [0, 13, 0, 17]);
    await vscode.commands.executeCommand("piHub.copyMcpConfiguration");
    const { command, args } = JSON.parse(await vscode.env.clipboard.readText()).mcpServers["pi-hub"];
    const env = { HOME: process.env.HOME, USERPROFILE: process.env.USERPROFILE, PATH: project.folder };
    const overStdio = await closing(
      startMcp(project.folder, env, [process.platform === "win32" ? process.env.ComSpec : command, ...args]),
    );
    const server = await closing(startHttpMcp(workspaceRoot()));
    const overHttp = await closing(server.connect({ "x-pi-hub-project": project.folder }));
    for (const mcp of [overStdio, overHttp]) {
      await mcp.client.listTools();
      await eventually(async () => assert.equal((await mcp.call("current_selection")).text, "a.ts 1:14-1:17\nport"));
      const { findings } = (await mcp.call("diagnostics", { paths: ["a.ts"] })).data;
      assert.deepEqual(
        findings.map(({ line, code }) => [line, code]),
        [[1, "2322"]],
      );
    }
  });

  if (vscode.lm.registerMcpServerDefinitionProvider)
    test("the editor's own agents are offered the tools", async () => {
      const observer = await joinHub();
      const servers = async () =>
        (await observer.call("session/describe", {})).others.filter(({ mode }) => mode === "mcp");
      await eventually(async () => {
        await vscode.commands.executeCommand("workbench.mcp.startServer", "*");
        assert.ok(vscode.lm.tools.some(({ name }) => /pi.hub_source_query$/.test(name)));
        assert.equal((await servers()).length, 1);
      });
      await vscode.commands.executeCommand("workbench.mcp.stopServer", "pi-hub.pi-hub/Pi Hub");
      await eventually(async () => assert.deepEqual(await servers(), []));
    });

  test("the doctor finds this window and the extension that serves TypeScript", async () => {
    projectWith({ "a.ts": "" });
    await vscode.commands.executeCommand("piHub.doctor");
    const report = vscode.window.activeTextEditor.document.getText();
    assert.ok(
      report.includes(`${vscode.env.appName} ${vscode.version} has ${workspaceRoot()} open and answers`),
      report,
    );
    assert.match(report, /TypeScript is served by an extension/);
  });
});
