// The part of navigation.bench.ts that runs in the extension host.
import { join } from "node:path";
import * as vscode from "vscode";
import { PROVIDERS } from "../../src/vscode/navigation/providers.ts";
import { eventually } from "../support/eventually.ts";
import { measuring } from "./refactor/measuring.ts";
import { median } from "./report.ts";

const SAMPLES = 7;
const LOAD_MS = 180_000;
const CASES = {
  rxjs: [
    ["definition", "internal/util/lift.ts", "operate"],
    ["hover", "internal/util/lift.ts", "operate"],
    ["references", "internal/util/lift.ts", "operate"],
    ["implementations", "internal/Subscription.ts", "Subscription"],
    ["callers", "internal/util/isFunction.ts", "isFunction"],
    ["callees", "internal/operators/mergeInternals.ts", "mergeInternals"],
  ],
  effect: [
    ["definition", "Array.ts", "isOutOfBounds"],
    ["hover", "Array.ts", "isOutOfBounds"],
    ["references", "Predicate.ts", "isString"],
    ["implementations", "Inspectable.ts", "Class"],
    ["callers", "Array.ts", "isOutOfBounds"],
    ["callees", "Equal.ts", "makeCompareMap"],
  ],
};

export const run = measuring(async (project, root, pi) => {
  const results = [];
  for (const [to, path, symbol] of CASES[project]) {
    const document = await vscode.workspace.openTextDocument(join(root, path));
    const declaration = new RegExp(`(?<=^export (\\w+ )+)${symbol}\\b`, "m");
    const position = document.positionAt(document.getText().search(declaration));
    const ask = async () => {
      const answer = await pi.call("navigate", { to, path, symbol, line: position.line + 1 });
      if (answer.source !== "language server") throw new Error(`${to} was answered by the ${answer.source}.`);
      return answer;
    };
    const { total } = await eventually(ask, LOAD_MS);
    const [ours, bare] = [[], []];
    for (let sample = 0; sample < SAMPLES; sample++) {
      ours.push((await ask()).ms);
      const started = performance.now();
      await PROVIDERS[to](document.uri, position);
      bare.push(performance.now() - started);
    }
    results.push({ to, total, ours: median(ours), bare: median(bare) });
  }
  return results;
});
