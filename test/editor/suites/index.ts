import { writeFileSync } from "node:fs";
import * as vscode from "vscode";
import { cleanUp } from "../../support/cleanup.ts";
import { closeAllEditors } from "./editor.ts";

/** The editor calls this. TEST_GREP picks tests by title. */
export async function run() {
  const { Mocha } = require("mocha");
  const afterEach = [cleanUp, closeAllEditors];
  const mocha = new Mocha({ ui: "tdd", timeout: 90_000, grep: process.env.TEST_GREP, rootHooks: { afterEach } });
  mocha.suite.emit("pre-require", globalThis, "suites", mocha);
  await import("./mcp.ts");
  await import("./navigation.ts");
  await import("./refactor.ts");
  await import("./selection.ts");
  await import("./sending.ts");
  await import("./checks.ts");
  await import("./languages.ts");
  await vscode.extensions.getExtension("pi-hub.pi-hub").activate();

  const results = [];
  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on("pass", (test) => results.push({ title: test.fullTitle() }))
      .on("fail", (test, error) => results.push({ title: test.fullTitle(), failure: error.stack ?? String(error) }));
  });
  writeFileSync(process.env.TEST_REPORT, JSON.stringify(results));
}
