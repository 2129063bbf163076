// The part of refactor.bench.ts that runs in the extension host.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { eventually } from "../../support/eventually.ts";
import { median } from "../report.ts";
import { measuring } from "./measuring.ts";

const SAMPLES = 5;
const { executeCommand } = vscode.commands;

const renameAt = async (uri, range) =>
  (await executeCommand("vscode.executeDocumentRenameProvider", uri, range.start, "renamed")).size;
const actionOf = (kind: string) => async (uri, range) =>
  (await executeCommand("vscode.executeCodeActionProvider", uri, range, kind, 1))[0]?.edit?.size;

/** `at` is the text that the provider is asked about. */
const RXJS = [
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

const ZOD = [
  {
    tool: "rename",
    path: "v3/helpers/parseUtil.ts",
    args: { symbol: "addIssueToContext", name: "addIssue" },
    at: /(?<=function )addIssueToContext/,
    provider: renameAt,
  },
  {
    tool: "extract_function",
    path: "v4/core/util.ts",
    args: { startLine: 242, endLine: 243, name: "boundsOf" },
    at: /const start = source.*\n.*/,
    provider: actionOf("refactor.extract.function"),
  },
  {
    tool: "move_to_file",
    path: "v3/types.ts",
    args: { symbol: "floatSafeRemainder", to: "v3/helpers/remainder.ts" },
    at: /function floatSafeRemainder[^}]*\}/,
    provider: actionOf("refactor.move.newFile"),
  },
  {
    tool: "quick_fix",
    path: "broken.ts",
    args: { line: 1, fix: "core/util" },
    at: /cleanRegex/,
    provider: actionOf("quickfix"),
  },
  { tool: "move_file", path: "v3/helpers/errorUtil.ts", args: { to: "v3/errorUtil.ts" } },
  { tool: "inline_function", path: "v3/types.ts", args: { symbol: "isValidCidr" } },
  {
    tool: "change_signature",
    path: "v3/types.ts",
    args: { symbol: "isValidIP", parameters: [{ name: "address", from: "ip" }, { name: "version" }] },
  },
];

/** `unimported` is the call that the quick fix is to find an import for. */
const PROJECTS = {
  rxjs: { cases: RXJS, unimported: "arrRemove([1], 1)" },
  zod: { cases: ZOD, unimported: 'cleanRegex("")' },
};

export const run = measuring(async (project, root, pi) => {
  const { cases, unimported } = PROJECTS[project];
  writeFileSync(join(root, "broken.ts"), `export const broken = ${unimported};\n`);
  await pi.call("load_tools", { group: "refactor" });
  const results = [];
  for (const { tool, path, args, at, provider } of cases) {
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
  return results;
});
