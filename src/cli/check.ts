import { createInterface } from "node:readline/promises";
import { rememberTrust, trustQuestion } from "../platform/trust.ts";
import type { Report } from "../protocol/check-methods.ts";
import { type Command, EXIT } from "./command.ts";
import { showingProgress } from "./progress.ts";

const MAX_FINDINGS = 50_000;

export const check: Command = {
  name: "check",
  usage: "[files or folders…]",
  summary: "List every problem. Exits with 1 if there is an error, or if a check failed or none could run.",
  async run({ positionals, json, hub, signal }) {
    const params = { files: positionals, maxFindings: MAX_FINDINGS, maxTokens: MAX_FINDINGS * 100 };
    const run = (canAskTrust: boolean): Promise<Report> =>
      showingProgress({ label: "Checking" }, hub().call("fullCheck", { ...params, canAskTrust }, signal));
    let report = await run(process.stdin.isTTY === true && process.stderr.isTTY === true);
    if (report.askTrust) {
      await rememberTrust(report.askTrust, await confirm(trustQuestion(report.askTrust), signal));
      report = await run(false);
    }
    const { text, ...data } = report;
    console.log(json ? JSON.stringify(data) : text.replace(/^<checks>\n|\n<\/checks>$/g, ""));
    const statuses = report.rows.map(({ status }) => status);
    const nothingRan = report.verdict === "incomplete" && !statuses.includes("clean");
    return report.counts.errors > 0 || statuses.includes("error") || nothingRan ? EXIT.failed : EXIT.ok;
  },
};

async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // The prompt takes Ctrl+C and Ctrl+D for itself. Neither is an answer to remember.
  const interrupt = (): boolean => process.emit("SIGINT", "SIGINT");
  terminal.once("close", interrupt);
  try {
    return /^y/i.test(await terminal.question(`${question} [y/N] `, { signal }));
  } finally {
    terminal.off("close", interrupt).close();
  }
}
