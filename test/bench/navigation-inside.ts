// The part of navigation.bench.ts that runs in the extension host, where the providers can be called directly.
import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { PROVIDERS } from "../../src/vscode/navigation/providers.ts";
import { eventually } from "../support/eventually.ts";
import { median } from "./report.ts";
import { startToolTimer } from "./tool-timer.ts";

const SAMPLES = 9;
const CASES = [
  ["definition", "internal/util/lift.ts", "operate"],
  ["hover", "internal/util/lift.ts", "operate"],
  ["references", "internal/util/lift.ts", "operate"],
  ["implementations", "internal/Subscription.ts", "Subscription"],
  ["callers", "internal/util/isFunction.ts", "isFunction"],
  ["callees", "internal/operators/mergeInternals.ts", "mergeInternals"],
];

export async function run() {
  await vscode.extensions.getExtension("pi-hub.pi-hub").activate();
  const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
  const pi = await startToolTimer(root, homedir());
  const results = [];
  for (const [to, path, symbol] of CASES) {
    const document = await vscode.workspace.openTextDocument(join(root, path));
    const declaration = new RegExp(`(?<=export \\w+ )${symbol}\\b`);
    const position = document.positionAt(document.getText().search(declaration));
    const ask = async () => {
      const answer = await pi.call("navigate", { to, path, symbol });
      if (answer.source !== "language server") throw new Error(`${to} was answered by the ${answer.source}.`);
      return answer;
    };
    const { total } = await eventually(ask);
    const [ours, bare] = [[], []];
    for (let sample = 0; sample < SAMPLES; sample++) {
      ours.push((await ask()).ms);
      const started = performance.now();
      await PROVIDERS[to](document.uri, position);
      bare.push(performance.now() - started);
    }
    results.push({ to, total, ours: median(ours), bare: median(bare) });
  }
  await pi.close();
  writeFileSync(process.env.BENCH_REPORT, JSON.stringify(results));
}
