// Keeping and undoing the real Pi's changes, by clicks in the real editor.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/eventually.ts";
import { bash, edit, ScriptedModel, write } from "../support/model.ts";
import { RpcPi } from "../support/pi.ts";
import { sampleProject } from "../support/sample.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { openWorkbench, type Workbench } from "../support/workbench.ts";

suite("reviewing Pi's changes", function () {
  this.timeout(240_000);
  this.bail(true);
  const home = scratchFolder();
  const folder = sampleProject();
  const text = (name: string) => readFileSync(join(folder, name), "utf8");
  let model: ScriptedModel;
  let workbench: Workbench;
  let pi: RpcPi;

  const row = (name: string | RegExp) =>
    workbench.page.getByRole("tree", { name: "Pi Changes" }).locator(".monaco-list-row", { hasText: name });
  const lens = (title: string) =>
    workbench.page.locator(".codelens-decoration a", { hasText: new RegExp(`^${title}$`) });
  const toast = (words: string | RegExp) => workbench.page.locator(".notification-toast", { hasText: words });
  // A row's buttons show only under the pointer, and a redraw of the tree can take that away.
  const act = (name: string, action: string) =>
    eventually(async () => {
      await row(name).hover();
      await row(name).getByRole("button", { name: action }).click({ timeout: 3000 });
    });

  suiteSetup(async () => {
    model = await ScriptedModel.serve(home);
    writeFiles(folder, { ".pi/pi-hub.json": '{"checks": {"waitMs": 60000}}' });
    workbench = await openWorkbench(folder, home, { "piHub.registerWithPi": false, "piHub.notifyWhenFinished": true });
    pi = await RpcPi.start({ cwd: folder, home });
    await pi.untilStatus(/● IDE/);
  });
  teardown(function () {
    return workbench.screenshot(this.currentTest.title);
  });
  suiteTeardown(async () => {
    await pi?.close();
    await workbench?.close();
    model?.close();
  });

  test("the status bar follows Pi's work, and the view lists its files with counts and new problems", async () => {
    const working = async () => {
      await workbench.statusItem.getByText("Pi: working").waitFor();
      return "Done.";
    };
    model.script(
      edit("src/cart.ts", "name: string;", "name: string;\n  sku?: string;"),
      edit("src/cart.ts", "Math.round(cents * factor)", "String(cents * factor)"),
      write("NOTES.md", "# Notes\n"),
      working,
    );
    await pi.prompt("add a sku");
    await workbench.statusItem.getByText("Pi: waiting").waitFor();
    await toast("has finished").getByRole("button", { name: "Review Changes" }).click();
    await row(/add a sku.*2 files/).waitFor();
    await row(/cart\.ts.*\+2 −1 · 1 new problem/).waitFor();
    await row(/NOTES\.md.*\+1 −0 · created/).waitFor();
  });

  test("the records outlast a reload, and a click opens the editor's diff", async () => {
    await workbench.page.reload();
    await workbench.statusItem.getByText("Pi: waiting").waitFor();
    await workbench.run("Focus on Pi Changes View");
    await row("cart.ts").click();
    await workbench.page.locator(".monaco-diff-editor").getByText("Math.round").first().waitFor();
  });

  test("in the file itself the gutter marks the lines, and one hunk is undone and the other kept", async () => {
    await workbench.run("View: Close All Editors");
    await workbench.openFile("src/cart.ts");
    await eventually(async () =>
      assert.equal(
        await workbench.page.locator('.glyph-margin-widgets [class*="TextEditorDecorationType"]').count(),
        2,
      ),
    );
    await lens("Undo").nth(1).waitFor();
    await workbench.screenshot("hunks");
    await lens("Undo").nth(1).click();
    await eventually(() => assert.match(text("src/cart.ts"), /sku[\s\S]*Math\.round/));
    await row(/cart\.ts.*\+1 −0/).waitFor();
    await eventually(async () => assert.equal(await lens("Keep").count(), 1));
    await lens("Keep").click();
    await row("cart.ts").waitFor({ state: "detached" });
  });

  test("undoing a created file removes it, Redo brings it back, and with the user's lines in it Undo stops", async () => {
    await act("add a sku", "Undo Change");
    await eventually(() => assert.ok(!existsSync(join(folder, "NOTES.md"))));
    // The view lags behind the disk, so its row says nothing of the Redo until it has been gone.
    await row("NOTES.md").waitFor({ state: "detached" });
    await workbench.run("Pi: Redo Last Undo");
    await row("NOTES.md").waitFor();
    assert.equal(text("NOTES.md"), "# Notes\n");
    writeFiles(folder, { "NOTES.md": "# Notes\nmine\n" });
    await act("NOTES.md", "Undo Change");
    await toast("Nothing was undone. The same lines of NOTES.md").waitFor();
    await workbench.page.locator(".tab.active", { hasText: "earlier ↔ now" }).waitFor();
    assert.equal(text("NOTES.md"), "# Notes\nmine\n");
  });

  test("Pi hears of the undo, and when asked first, a rejection comes back with its reason and an approval lands", async () => {
    writeFiles(home, { ".pi/agent/pi-hub.json": '{"review": {"askBeforeEdits": true}}' });
    await workbench.run("Notifications: Clear All Notifications");
    model.script(edit("src/cart.ts", "/ 100", "/ 1000"), edit("src/checkout.ts", "= 0)", "= 5)"));
    const settled = pi.prompt("change the discount");
    await workbench.page.locator(".monaco-diff-editor").getByText("1000").first().waitFor();
    await workbench.screenshot("proposal");
    await toast("wants to change cart.ts").getByRole("button", { name: "Reject" }).click();
    await workbench.page.locator(".quick-input-box input").fill("it is a percentage");
    await workbench.page.keyboard.press("Enter");
    await workbench.page.locator(".tab.active", { hasText: "Pi proposes: checkout.ts" }).waitFor();
    await workbench.page.getByRole("button", { name: "Accept Proposed Change" }).click();
    await settled;
    assert.match(model.lastPrompt, /src\/cart\.ts: undid your change at line 16/);
    assert.match(model.texts("tool").at(-2), /Their reason: it is a percentage/);
    assert.deepEqual([text("src/cart.ts").includes("1000"), text("src/checkout.ts").includes("= 5)")], [false, true]);
    await workbench.page.locator(".tab", { hasText: "Pi proposes" }).waitFor({ state: "detached" });
  });

  test("a long list is folded, and Keep All empties it", async () => {
    writeFiles(home, { ".pi/agent/pi-hub.json": "{}" });
    model.script(bash("touch n{100..229}.txt"));
    await pi.prompt("make many");
    await row(/make many.*130 files/).click();
    await row("2 earlier prompts").click();
    await row("add a sku").waitFor();
    await workbench.screenshot("folded");
    await workbench.run("Pi: Keep All Changes");
    await workbench.page.getByText("The files that Pi changes are listed here").waitFor();
    assert.ok(existsSync(join(folder, "n229.txt")));
  });
});
