import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { closing } from "../../support/cleanup.ts";
import { writeFiles } from "../../support/scratch.ts";
import { joinHub, projectWith, show } from "./editor.ts";

const SHOP = {
  "tsconfig.json": '{ "compilerOptions": { "strict": true, "lib": ["es2020"], "types": [] } }',
  "cart.ts": `export class Cart {
  total(net: number) {
    const tax = twice(net);
    return net + tax;
  }
}
export function twice(n: number) {
  return n * 2;
}
`,
  "till.ts": 'import { Cart, twice } from "./cart";\nexport const sum = new Cart().total(twice(1));\n',
};

async function refactoring(files: Record<string, string>) {
  const project = projectWith(files);
  const hub = await joinHub(project.folder);
  const call = (method: string, params: object) => hub.call(`refactor/${method}`, params);
  return { ...project, call, text: (name: string) => readFileSync(project.path(name), "utf8") };
}

suite("refactorings", () => {
  test("each comes from TypeScript's server where that has one, with no tab opened and clean checks", async () => {
    const { call, text, path } = await refactoring(SHOP);
    const opened = [];
    const listener = vscode.window.tabGroups.onDidChangeTabs((event) => opened.push(...event.opened));
    for (const [method, params, backend] of [
      ["rename", { path: "cart.ts", symbol: "Cart.total", name: "gross" }, "lsp"],
      [
        "changeSignature",
        {
          path: "cart.ts",
          symbol: "gross",
          parameters: [{ name: "net" }, { name: "tip", type: "number", value: "0" }],
        },
        "tree-sitter",
      ],
      ["extractFunction", { path: "cart.ts", startLine: 3, endLine: 3, name: "taxOn" }, "lsp"],
      [
        "changeSignature",
        { path: "cart.ts", symbol: "twice", parameters: [{ name: "value", from: "n" }] },
        "tree-sitter",
      ],
      ["moveToFile", { path: "cart.ts", symbol: "twice", to: "math.ts" }, "lsp"],
      ["moveFile", { path: "math.ts", to: "lib/math.ts" }, "lsp"],
      ["inlineFunction", { path: "lib/math.ts", symbol: "twice" }, "tree-sitter"],
    ] as const) {
      const result = await call(method, params);
      assert.deepEqual([method, result.backend, result.checks.counts.errors], [method, backend, 0], result.text);
    }
    listener.dispose();
    assert.match(text("till.ts"), /\.gross\(1 \* 2, 0\)/);
    assert.match(text("cart.ts"), /function taxOn\(net: number\) \{\n {2}return net \* 2;/);
    assert.ok(!existsSync(path("math.ts")));
    assert.deepEqual(opened, []);
  });

  test("an edit right after a write is for the new text, in open, closed and new files", async () => {
    const { call, text, folder, uri } = await refactoring(SHOP);
    await show(uri("cart.ts"));
    let name = "total";
    for (const round of [1, 2, 3]) {
      const shifted = { "cart.ts": `// ${round}\n${text("cart.ts")}`, "till.ts": `\n${text("till.ts")}` };
      writeFiles(folder, { ...shifted, [`new${round}.ts`]: text("till.ts") });
      await call("rename", { path: "cart.ts", symbol: name, name: `total${round}` });
      assert.equal(text("till.ts"), shifted["till.ts"].replace(name, `total${round}`));
      name = `total${round}`;
      assert.match(text(`new${round}.ts`), new RegExp(`\\.${name}\\(`));
    }
  });

  test("a quick fix is applied, and a choice among several is left to the model", async () => {
    const files = { "a.ts": "export const a = twice(1);\n", "other.ts": "export const twice = (n: number) => n;\n" };
    const { call, text } = await refactoring({ ...SHOP, ...files });
    await assert.rejects(call("quickFix", { path: "a.ts", line: 1 }), /give one of these as fix: .*"\.\/cart".* \| /);
    await call("quickFix", { path: "a.ts", line: 1, fix: "./cart" });
    assert.match(text("a.ts"), /^import \{ twice \} from "\.\/cart";/);
  });

  test("unsaved text and an edit that would not compile are refused, with nothing written", async () => {
    const { call, text, uri } = await refactoring(SHOP);
    const parameters = [{ name: "n" }, { name: "by", type: "number", value: '"2"' }];
    await assert.rejects(
      call("changeSignature", { path: "cart.ts", symbol: "twice", parameters }),
      /would not compile/,
    );
    await (await show(uri("till.ts"))).edit((edit) => edit.insert(new vscode.Position(0, 0), "// Mine.\n"));
    await assert.rejects(
      call("rename", { path: "cart.ts", symbol: "twice", name: "double" }),
      /till\.ts has unsaved changes/,
    );
    assert.deepEqual([text("cart.ts"), text("till.ts")], [SHOP["cart.ts"], SHOP["till.ts"]]);
  });

  test("another language's server renames in unopened files, and no answer is a failure", async () => {
    const lib = "class Cart:\n    def total(self):\n        return 1\n";
    const user = "from lib import Cart\n\nprint(Cart().total())\n";
    const { call, text, folder } = await refactoring({ "lib.py": lib, "app.py": user, "a.rb": "def total\nend\n" });
    await assert.rejects(call("rename", { path: "a.rb", symbol: "total", name: "gross" }), /Nothing was changed/);
    const options = {
      documentSelector: [{ pattern: `${folder}/*.py` }],
      workspaceFolder: { uri: vscode.Uri.file(folder), name: "p", index: 0 },
    };
    const client = new LanguageClient("rename", { command: "pyright-langserver", args: ["--stdio"] }, options);
    await closing({ close: () => client.dispose() });
    await client.start();
    await vscode.workspace.openTextDocument(vscode.Uri.file(`${folder}/app.py`));
    writeFiles(folder, { "app.py": `\n\n${user}` });
    writeFiles(folder, { "loose.py": "def show(cart):\n    print(cart.total())\n" });
    await assert.rejects(
      call("rename", { path: "lib.py", symbol: "total", name: "gross" }),
      /miss the use at loose\.py:2/,
    );
    writeFiles(folder, { "loose.py": "" });
    const result = await call("rename", { path: "lib.py", symbol: "total", name: "gross" });
    assert.equal(result.backend, "lsp");
    assert.equal(text("app.py"), `\n\n${user.replace("total", "gross")}`);
  });
});
