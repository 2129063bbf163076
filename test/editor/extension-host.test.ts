// Runs the suites in `suites/` inside a real extension host, and reports each of their tests as one of this run's.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Test } from "mocha";
import { runInExtensionHost } from "../support/extension-host.ts";
import { scratchFolder } from "../support/scratch.ts";

suite("in the extension host", () => {
  const report = join(scratchFolder(), "report.json");

  suiteSetup(async function runSuites() {
    this.timeout(10 * 60_000);
    await runInExtensionHost(join(import.meta.dirname, "suites", "index.ts"), {
      folders: [scratchFolder()],
      home: scratchFolder(),
      env: { TEST_REPORT: report },
    });
    for (const { title, failure } of existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : []) {
      this.test.parent.addTest(new Test(title, () => assert.ok(failure === undefined, failure)));
    }
  });

  // A killed extension host exits with 0, so only the finished report counts.
  test("the suites ran to their end", () => assert.ok(JSON.parse(readFileSync(report, "utf8")).length > 0));
});
