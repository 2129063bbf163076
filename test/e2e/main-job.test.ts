// The packaged extension in a real editor, the real Pi in that editor's terminal, and a scripted model.
import assert from "node:assert/strict";
import { PI_CLI } from "../../scripts/toolbox.mjs";
import { closing } from "../support/cleanup.ts";
import { eventually } from "../support/eventually.ts";
import { edit, read, ScriptedModel } from "../support/model.ts";
import { RpcPi } from "../support/pi.ts";
import { sampleProject } from "../support/sample.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { lockfilesIn } from "../support/wire.ts";
import { openWorkbench, type Workbench } from "../support/workbench.ts";

suite("the main job", function () {
  this.timeout(240_000);
  this.bail(true);
  const home = scratchFolder();
  const folder = sampleProject();
  let model: ScriptedModel;
  let workbench: Workbench;

  const untilTerminal = (text: string | RegExp) => workbench.terminal.getByText(text).first().waitFor();
  async function submit(text: string) {
    await workbench.terminal.click({ force: true });
    await workbench.page.keyboard.type(text);
    await untilTerminal(text);
    await workbench.page.keyboard.press("Enter");
  }

  suiteSetup(async () => {
    model = await ScriptedModel.serve(home);
    writeFiles(home, { ".pi/agent/pi-hub.json": '{"checks": {"piLensRenderer": true, "waitMs": 60000}}' });
    workbench = await openWorkbench(folder, home, {
      "piHub.piCommand": `"${process.execPath}" "${PI_CLI}"`,
      "workbench.panel.defaultLocation": "right",
      "workbench.colorTheme": "Default Dark Modern",
    });
  });
  teardown(async function () {
    await workbench.screenshot(this.currentTest.title);
  });
  suiteTeardown(async () => {
    await workbench?.close();
    model?.close();
  });

  test("one install registers Pi Hub with Pi, and says so", async () => {
    await workbench.page.getByText("Pi Hub is now part of Pi.").first().waitFor();
    await workbench.run("Notifications: Clear All Notifications");
  });

  test("Alt+Shift+L with no session offers to start Pi, which connects and gets the mention", async () => {
    await workbench.openFile("src/cart.ts");
    await workbench.selectLines(13, 16);
    await workbench.page.keyboard.press("Alt+Shift+L");
    await workbench.page.getByRole("button", { name: "Start Pi in a Terminal" }).click();
    await workbench.terminal.waitFor();
    await workbench.widenPanel(330);
    await untilTerminal("@src/cart.ts#13-16");
    await untilTerminal(/● IDE/);
    await workbench.statusItem.getByText("Pi: waiting").waitFor();
  });

  test("Alt+Shift+D adds the problems, and both reach the model with the prompt", async () => {
    await workbench.openFile("src/receipt.ts");
    await workbench.page.locator(".squiggly-error").first().waitFor();
    await workbench.selectLines(4, 4);
    await workbench.page.keyboard.press("Alt+Shift+D");
    await untilTerminal("[problems: src/receipt.ts#4]");
    assert.equal(model.requests.length, 0);
    model.script("The total is a number, not a string.");
    await submit("why?");
    await untilTerminal("The total is a number");
    assert.match(
      model.lastPrompt,
      /<mention file="src\/cart.ts" ref="@src\/cart.ts#13-16" range="13:1-16:1">\nexport function applyDiscount/,
    );
    assert.match(
      model.lastPrompt,
      /<selected_code lines="4">\n {2}const total: string.*\n<\/selected_code>\n\nsrc\/receipt.ts:4:9 \[Error ts 2322\]/,
    );
    assert.doesNotMatch(model.lastPrompt, /<selection/);
  });

  test("a query gives the span, and a bad edit comes back with what it broke in a file that was never opened", async () => {
    model.script(
      { tool: "source_query", args: { query: "take a percentage off a price", maxTokens: 200 } },
      read("src/cart.ts"),
      edit("src/cart.ts", "percent: number)", "percent: string)"),
      "That broke the checkout.",
    );
    await submit("make the discount a string");
    await untilTerminal("That broke the checkout.");
    assert.match(model.lastPrompt, /<selection file="src\/receipt.ts" range="4:1-4:41">/);
    const [query, , edited] = model.texts("tool");
    assert.match(query, /src\/cart\.ts:12-16[\s\S]*export function applyDiscount/);
    assert.match(
      edited,
      /2 new problems.*:\nsrc\/cart\.ts\n {2}14:22 error ts 2362.*\n.*\nsrc\/checkout\.ts\n {2}4:42 error ts 2345/,
    );
  });

  test("the panel shows those problems, and a click opens the place", async () => {
    await workbench.run("Pi: Show Panel");
    await workbench.panel.getByText("3 problems in 3 files, 2 from Pi's changes").waitFor();
    await workbench.panel
      .getByRole("treeitem", { name: /error Argument of type 'number'.*introduced by Pi at 4:42/ })
      .click();
    await workbench.page.locator(".tab.active", { hasText: "checkout.ts" }).waitFor();
    await workbench.page.getByText("Ln 4, Col 42").waitFor();
  });

  test("the panel shows the index's files and symbols", async () => {
    await workbench.panel.getByRole("tab", { name: "Index" }).click();
    await workbench.panel.getByRole("treeitem", { name: "tools" }).click();
    await workbench.panel
      .getByRole("treeitem", { name: /restock\.py/ })
      .locator(".twistie")
      .click();
    await workbench.panel.getByRole("treeitem", { name: "function items_to_reorder 4–6" }).click();
    await workbench.page.locator(".tab.active", { hasText: "restock.py" }).waitFor();
    await untilTerminal("tools/restock.py#4:1");
  });

  test("the panel drops the problems once the user has mended their cause", async () => {
    await workbench.panel.getByRole("tab", { name: "Diagnostics" }).click();
    await workbench.openFile("src/cart.ts");
    await workbench.selectLines(13, 13);
    await workbench.page.keyboard.insertText(
      "export function applyDiscount(cents: number, percent: number): number {\n",
    );
    await workbench.page.keyboard.press("ControlOrMeta+S");
    await workbench.panel.getByText("1 problem in 1 file").waitFor();
  });

  test("/ide previews what the next prompt would carry", async () => {
    await workbench.selectLines(8, 8);
    await submit("/ide");
    await untilTerminal("Your next prompt carries:");
    await untilTerminal('<selection file="src/cart.ts" range="8:1-8:50">');
  });

  test("after a reload of the window, Pi connects again by itself", async () => {
    const pi = await closing(RpcPi.start({ cwd: folder, home, args: [] }));
    await pi.untilStatus(/● IDE/);
    const [{ token }] = lockfilesIn(home);
    await workbench.run("Developer: Reload Window");
    await eventually(
      () =>
        assert.deepEqual(
          lockfilesIn(home).map((lock) => lock.token === token),
          [false],
        ),
      60_000,
    );
    await workbench.statusItem.getByText("Pi: 2 waiting").waitFor();
    await pi.untilStatus(/● IDE/);
  });
});
