// Every tab of the panel, in the real editor, beside the real Pi.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { eventually } from "../support/eventually.ts";
import { edit, ScriptedModel } from "../support/model.ts";
import { accessibilityFaults, showView, useTheme } from "../support/panel.ts";
import { RpcPi } from "../support/pi.ts";
import { sampleProject } from "../support/sample.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { openWorkbench, type Workbench } from "../support/workbench.ts";

const MARKUP = "<img src=x onerror=document.title=1>";
/** Windows allows no angle brackets in a name. */
const HOSTILE_NAME = process.platform === "win32" ? "&lt;b&gt; $(bug) 名" : `${MARKUP} $(bug) 名`;
const THEMES = {
  "Dark Modern": "vscode-dark",
  "Light Modern": "vscode-light",
  "Dark High Contrast": "vscode-high-contrast",
};
/** Each view, and something that shows once its data is in. */
const VIEWS = [
  ["Diagnostics", "Problems", ".row"],
  ["Diagnostics", "Checks", "pre"],
  ["Index", "Files", ".row"],
  ["Index", "Map", ".tile"],
  ["Index", "Search", "pre"],
  ["Index", "Modules", ".graph"],
  ["Sessions", undefined, "li"],
  ["Monitor", undefined, "canvas"],
] as const;

suite("the panel", function () {
  this.timeout(240_000);
  this.bail(true);
  const home = scratchFolder();
  const folder = sampleProject();
  const hostileFile = `${HOSTILE_NAME}/${HOSTILE_NAME}.ts`;
  let model: ScriptedModel;
  let workbench: Workbench;
  let pi: RpcPi;
  let panel: Workbench["panel"];

  const see = (text: string | RegExp) => panel.getByText(text).first().waitFor();
  const row = (name: string | RegExp) => panel.getByRole("treeitem").filter({ has: panel.getByTitle(name) });
  const press = (name: string | RegExp) => panel.getByRole("button", { name }).first().click();
  const activeEditor = (name: string) => workbench.page.locator(".tab.active", { hasText: name }).waitFor();

  async function tour(width: string, background: string) {
    const faults = [];
    for (const [theme, bodyClass] of Object.entries(THEMES)) {
      await useTheme(workbench, theme, bodyClass);
      for (const [tab, view, content] of VIEWS) {
        await showView(workbench, tab, view);
        await panel.locator(content).first().waitFor();
        await workbench.screenshot(`${width} ${theme} ${view ?? tab}`);
        faults.push(
          ...(await accessibilityFaults(workbench, background)).map((fault) => `${theme}, ${view ?? tab}: ${fault}`),
        );
        assert.equal(await panel.locator("img").count(), 0);
      }
    }
    assert.deepEqual(faults, []);
  }

  suiteSetup(async () => {
    model = await ScriptedModel.serve(home);
    writeFiles(folder, {
      ".pi/pi-hub.json": '{"checks": {"waitMs": 60000}}',
      ".env": "KEY=abc123\n",
      [hostileFile]: `import "../src/tax/rate";\nexport const label: "plain" = "${MARKUP}";\n`,
      "src/tax/rate.ts": 'import "../price/net";\nexport const rate = 1;\n',
      "src/price/net.ts": 'import "../tax/rate";\nexport const net = 1;\n',
    });
    workbench = await openWorkbench(folder, home, { "piHub.registerWithPi": false });
    panel = workbench.panel;
  });
  suiteTeardown(async () => {
    await pi?.close();
    await workbench?.close();
    model?.close();
  });
  teardown(function () {
    return workbench.screenshot(this.currentTest.title);
  });

  test("says what will show while there is nothing, and its tabs follow the arrow keys", async () => {
    await workbench.run("Pi: Show Panel");
    await see("No problems.");
    await showView(workbench, "Diagnostics", "Checks");
    await see("No checks yet.");
    await panel.getByRole("tab", { name: "Diagnostics" }).press("ArrowLeft");
    await workbench.page.keyboard.press("ArrowLeft");
    await see("No session is connected.");
    assert.deepEqual(await accessibilityFaults(workbench, "sideBar"), []);
  });

  test("Sessions shows a client at work and the selection, withholds a secret, and pauses", async () => {
    pi = await RpcPi.start({ cwd: folder, home });
    await pi.send({ type: "set_session_name", name: MARKUP });
    await see(MARKUP);
    await workbench.openFile(".env");
    await workbench.selectLines(1, 1);
    await see("This file looks secret");
    assert.doesNotMatch(await panel.locator("main").innerText(), /abc123/);
    await workbench.openFile("src/receipt.ts");
    await workbench.selectLines(4, 4);
    await see("const total: string");
    await panel.getByRole("switch").click();
    await workbench.statusItem.getByText("sharing paused").waitFor();
    await see("Sharing is paused.");
    await panel.getByRole("switch").press("Space");
    await see("src/receipt.ts:4");

    model.script(
      edit("src/cart.ts", "percent: number)", "percent: string)"),
      edit(hostileFile, '"plain"', '"other"'),
      async () => {
        await see("working");
        await see("make it a string");
        return "Done.";
      },
    );
    await pi.prompt("make it a string");
    await see("waiting");
  });

  test("the timeline has the checks that ran out of sight, with four rows and just what the model was told", async () => {
    await showView(workbench, "Diagnostics", "Checks");
    await press(/^2 problems/);
    await see("The left-hand side");
    assert.deepEqual(await panel.locator("dt").allInnerTexts(), ["lsp", "prettier", "linters", "tsc"]);
    const told = await panel.locator("pre").textContent();
    assert.equal(model.texts("tool")[0].slice(-told.length), told);
  });

  test("problems are filtered by text, severity, source and author, and hostile ones stay text", async () => {
    await showView(workbench, "Diagnostics", "Problems");
    await see("4 problems in 4 files");
    await row(`${hostileFile}, 1 problem`).waitFor();
    await panel.getByRole("treeitem", { name: `error Type '"${MARKUP}"' is not assignable` }).waitFor();
    await panel.getByLabel("Source").selectOption("ts");
    await press("Show only those from Pi's changes");
    await row("receipt.ts").waitFor({ state: "detached" });
    await press(/^Show \d errors/);
    await press("Clear Filters");
    await panel.getByLabel("Filter problems").fill("ASSIGNABLE");
    await see("3 of 4 problems");
  });

  test("a filtered set, a file and one problem reach Pi, the last by keyboard", async () => {
    const sent = async (marker: string) => {
      await eventually(() => assert.ok(pi.input.includes(marker), pi.input));
      model.script("Seen.");
      await pi.prompt(marker);
      return model.lastPrompt
        .match(/\[Error ts \d+\]/g)
        .sort()
        .join();
    };
    await press("Send 3 problems to Pi");
    assert.equal(await sent("[problems: workspace]"), "[Error ts 2322],[Error ts 2322],[Error ts 2345]");
    await row("src/receipt.ts").hover();
    await press("Send this file's problems to Pi");
    assert.equal(await sent("[problems: src/receipt.ts]"), "[Error ts 2322]");
    await panel.getByLabel("Filter problems").fill("checkout");
    await see("1 of 4 problems");
    await panel.getByRole("tree").press("End");
    await workbench.page.keyboard.press("Tab");
    await workbench.page.keyboard.press("Enter");
    assert.equal(await sent("[problems: src/checkout.ts]"), "[Error ts 2345]");
    await panel.getByRole("tree").press("Enter");
    await activeEditor("checkout.ts");
  });

  test("hidden, it has no page, and it comes back as it was", async () => {
    await workbench.run("View: Show Explorer");
    await workbench.page.locator("iframe.webview").waitFor({ state: "detached" });
    await workbench.run("Pi: Show Panel");
    await see("1 of 4 problems");
    await panel.getByLabel("Filter problems").press("Escape");
  });

  test("Index lists symbols, regions and what is left out, and follows the disk", async () => {
    await showView(workbench, "Index", "Files");
    await row(/^\.env, left out: .*secret/).waitFor();
    await panel.getByLabel("Filter files").fill("restock");
    await row("restock.py").locator(".twistie").click();
    await row(/^\d regions/).click();
    await row(/^region items_to_reorder/).waitFor();
    writeFiles(folder, { "tools/restock.py": "def reorder():\n    pass\n" });
    await row("function reorder, lines 1 to 2").waitFor();
    await panel.getByLabel("Filter files").press("Escape");
    await press("Invalidate the whole index");
    await press("Refresh the index");
    await see(/^\d+ files, \d+ symbols/);
  });

  test("the map zooms, the search shows the model's answer with its cost, and the graph marks the cycle", async () => {
    await showView(workbench, "Index", "Map");
    await panel.getByRole("row", { name: /^typescript 6 / }).waitFor();
    await press("Largest in this folder");
    await press(/^src$/);
    await panel.locator(".tile", { hasText: "cart.ts" }).click();
    await activeEditor("cart.ts");
    await press("Up one folder");

    const query = "take a percentage off a price";
    model.script({ tool: "source_query", args: { query } }, "Done.");
    await pi.prompt("look");
    const answer = model.texts("tool").at(-1);
    await showView(workbench, "Index", "Search");
    await panel.getByLabel("Ask the index").fill(query);
    await see(`about ${Math.ceil(Buffer.byteLength(answer) / 4)} tokens`);
    assert.equal(await panel.locator("pre").textContent(), answer);

    await showView(workbench, "Index", "Modules");
    await see("Cycle 1: src/price, src/tax");
    assert.equal(await panel.locator(".graph g.cycle").count(), 2);
  });

  test("Monitor shows this window's readout, and writes it", async () => {
    await showView(workbench, "Monitor");
    await panel.getByRole("cell", { name: "check:ts", exact: true }).first().waitFor();
    await panel.getByRole("cell", { name: /\d+ \(pi\)/ }).waitFor();
    await press("Write MONITOR.md");
    await activeEditor("MONITOR.md");
    assert.equal(readFileSync(join(folder, "MONITOR.md"), "utf8").match(/^## /gm).length, 10);
    await workbench.openFile("src/cart.ts");
  });

  test("every view is accessible in the side bar, in three themes", () => tour("narrow", "sideBar"));

  test("and in an editor tab, from which a file opens beside it", async () => {
    await workbench.run("View: Toggle Primary Side Bar Visibility");
    await workbench.page.locator("iframe.webview").waitFor({ state: "detached" });
    await workbench.run("Pi: Open Panel in an Editor Tab");
    await showView(workbench, "Index", "Search");
    await panel.getByLabel("Ask the index").fill("label");
    await tour("wide", "editor");
    await showView(workbench, "Diagnostics");
    await row(/Argument of type/).click();
    await activeEditor("checkout.ts");
    await activeEditor("Pi Hub");
  });

  test("with two folders of one name, a list picks the project whose index shows", async () => {
    const second = join(scratchFolder(), basename(folder));
    writeFiles(second, { "other.py": "def elsewhere():\n    pass\n" });
    const workspace = join(scratchFolder(), "two.code-workspace");
    const setFolders = (...paths: string[]) =>
      writeFileSync(workspace, JSON.stringify({ folders: paths.map((path) => ({ path })) }));
    setFolders(folder, second);
    await workbench.close();
    workbench = await openWorkbench(workspace, home, { "piHub.registerWithPi": false });
    panel = workbench.panel;
    await workbench.run("Pi: Show Panel");
    await showView(workbench, "Index", "Files");
    await row(/^README\.md/).waitFor();
    const picker = panel.getByLabel("Project");
    assert.deepEqual(await picker.locator("option").allTextContents(), [folder, second]);
    await picker.selectOption(second);
    await see("1 file, 1 symbol");
    await row(/^other\.py/).click();
    await activeEditor("other.py");
    await showView(workbench, "Index", "Search");
    await panel.getByLabel("Ask the index").fill("elsewhere");
    await see("def elsewhere");
    await workbench.screenshot("two folders");

    setFolders(folder);
    await picker.waitFor({ state: "detached" });
    await see(/^0 places/);
  });
});
