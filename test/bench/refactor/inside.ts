// The part of refactor.bench.ts that runs in the extension host, where the providers can be called directly.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { eventually } from "../../support/eventually.ts";
import { median } from "../report.ts";
import { startToolTimer } from "../tool-timer.ts";

const SAMPLES = 7;
const { executeCommand } = vscode.commands;

const renameAt = async (uri, range) =>
  (await executeCommand("vscode.executeDocumentRenameProvider", uri, range.start, "renamed")).size;
const actionOf = (kind: string) => async (uri, range) =>
  (await executeCommand("vscode.executeCodeActionProvider", uri, range, kind, 1))[0]?.edit?.size;

/** `at` is the text that the provider is asked about. */
const CASES = [
  {
    tool: "rename",
    path: "internal/util/isFunction.ts",
    args: { symbol: "isFunction", name: "isCallable" },
    at: /(?<=function )isFunction/,
    provider: renameAt,
  },
  {
    tool: "extract_function",
    path: "internal/util/arrRemove.ts",
    args: { startLine: 8, endLine: 9, name: "drop" },
    at: /const index.*\n.*/,
    provider: actionOf("refactor.extract.function"),
  },
  {
    tool: "move_to_file",
    path: "internal/util/args.ts",
    args: { symbol: "popNumber", to: "internal/util/popNumber.ts" },
    at: /export function popNumber[^}]*\}/,
    provider: actionOf("refactor.move.newFile"),
  },
  {
    tool: "quick_fix",
    path: "broken.ts",
    args: { line: 1, fix: "import" },
    at: /arrRemove/,
    provider: actionOf("quickfix"),
  },
  { tool: "move_file", path: "internal/util/noop.ts", args: { to: "internal/noop.ts" } },
  { tool: "inline_function", path: "internal/util/isDate.ts", args: { symbol: "isValidDate" } },
  {
    tool: "change_signature",
    path: "internal/util/arrRemove.ts",
    args: {
      symbol: "arrRemove",
      parameters: [{ name: "arr" }, { name: "item" }, { name: "from", type: "number", value: "0" }],
    },
  },
];

export async function run() {
  const report = await measure().then(
    (results) => ({ results }),
    (error) => ({ failure: error.stack }),
  );
  writeFileSync(process.env.BENCH_REPORT, JSON.stringify(report));
}

async function measure() {
  await vscode.extensions.getExtension("pi-hub.pi-hub").activate();
  const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
  writeFileSync(join(root, "broken.ts"), "export const broken = arrRemove([1], 1);\n");
  const pi = await startToolTimer(root, homedir());
  await pi.call("load_tools", { group: "refactor" });
  const results = [];
  for (const { tool, path, args, at, provider } of CASES) {
    const ask = (options = {}) => pi.call(`refactor_${tool}`, { path, ...args, ...options });
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(join(root, path)));
    const match = at?.exec(document.getText());
    const range =
      match &&
      new vscode.Selection(document.positionAt(match.index), document.positionAt(match.index + match[0].length));
    await ask({ preview: true });
    if (provider)
      await eventually(async () => assert.ok(await provider(document.uri, range), `No provider for ${tool}.`));
    const [previews, bare] = [[], []];
    for (let sample = 0; sample < SAMPLES; sample++) {
      previews.push((await ask({ preview: true })).ms);
      const started = performance.now();
      if (await provider?.(document.uri, range)) bare.push(performance.now() - started);
    }
    const { ms, backend, files } = await ask();
    results.push({ tool, backend, files: files.length, preview: median(previews), applied: ms, bare: median(bare) });
  }
  await pi.close();
  return results;
}
