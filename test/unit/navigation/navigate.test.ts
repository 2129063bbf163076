import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { estimateTokens } from "../../../src/platform/text.ts";
import { resolveSymbol } from "../../../src/refactor/navigation/address.ts";
import { navigate } from "../../../src/tools/navigate.ts";
import { closing } from "../../support/cleanup.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { WireClient } from "../../support/wire.ts";
import { serving } from "./support.ts";

const PROJECT = {
  "lib/shape.ts": `export interface Shape {
  area(): number;
}
/** Doubles. */
export function twice(n: number): number;
export function twice(n: number) {
  return n * 2; // twice
}
export function join() {}
`,
  "lib/index.ts": 'export * from "./shape";\n',
  "square.ts": `import { join } from "node:path";
import { type Shape, twice as double } from "./lib";
export class Square implements Shape {
  area() {
    const side = double(1);
    return side * side;
  }
}
@Tagged({ with: [Cube] })
export class Cube extends Square {
  area(side = 1) {
    return join("twice", side);
  }
}
`,
  "rival.ts": "function twice() {}\ntwice();\n",
  "app/stock.py": 'def restock(n):\n    """Fills up."""\n    return n\n',
  "app/shop.py": 'from .stock import restock\n# restock\nprint(f"{restock(1)}")\n',
};

async function navigating(files) {
  const served = await serving(files);
  const ask = (to, path, symbol, line?) => served.client.call("navigate", { to, path, symbol, line });
  const places = async (to, path, symbol, line?) =>
    (await ask(to, path, symbol, line)).places.map(({ path, line }) => `${path}:${line}`).join(" ");
  return { ...served, ask, places };
}

suite("navigate, from the index", () => {
  test("follows each relation through imports, aliases and scopes", async () => {
    const { ask, places } = await navigating(PROJECT);
    const cases = [
      ["definition", "square.ts", "double", undefined, "lib/shape.ts:5 lib/shape.ts:6"],
      ["definition", "square.ts", "join", undefined, "square.ts:1"],
      ["definition", "square.ts", "side", 6, "square.ts:5"],
      ["definition", "app/shop.py", "restock", undefined, "app/stock.py:1"],
      ["references", "square.ts", "side", 12, "square.ts:11 square.ts:12"],
      ["references", "lib/shape.ts", "twice", undefined, "lib/shape.ts:5 lib/shape.ts:6 square.ts:2 square.ts:5"],
      ["callers", "lib/shape.ts", "twice", undefined, "square.ts:5"],
      ["callers", "app/stock.py", "restock", undefined, "app/shop.py:3"],
      ["callees", "app/stock.py", "restock", undefined, ""],
      ["callees", "square.ts", "Square.area", undefined, "lib/shape.ts:5 lib/shape.ts:6"],
      ["implementations", "lib/shape.ts", "Shape", undefined, "square.ts:3 square.ts:10"],
      ["implementations", "lib/shape.ts", "Shape.area", undefined, "square.ts:4 square.ts:11"],
    ];
    for (const [to, path, symbol, line, expected] of cases) {
      assert.equal(await places(to, path, symbol, line), expected, `${to} of ${symbol}`);
    }
    const { text, source } = await ask("hover", "app/shop.py", "restock");
    assert.equal(source, "index");
    assert.match(text, /from the index.*by name[\s\S]*def restock\(n\):\n {4}"""Fills up."""\n```/);
  });

  test("an ambiguous or unknown name gets the candidates", async () => {
    const { ask, places } = await navigating(PROJECT);
    await assert.rejects(ask("callers", "square.ts", "area"), /line 4 \(method Square.area\), line 11 \(method Cube/);
    await assert.rejects(ask("references", "square.ts", "side"), /line 5 \(in Square.area\), line 11 \(in Cube.area\)/);
    await assert.rejects(ask("callers", "square.ts", "area", 1), /not on line 1 .* line 4/);
    await assert.rejects(ask("callers", "square.ts", "volume"), /no symbol "volume".* Square, Square.area/);
    await assert.rejects(ask("callers", "square.ts", ""), /no symbol ""/);
    assert.equal(await places("definition", "square.ts", "area", 12), "square.ts:11");
  });

  test("a declaration's position is that of its name, however the file is saved", async () => {
    const text = "// é→😀\n/* go */ export function go() {}\n";
    const files = {
      "lf.ts": text,
      "crlf é.ts": `\uFEFF${text.replaceAll("\n", "\r\n")}`,
      "utf16.ts": Buffer.from(`\uFEFF${text}`, "utf16le"),
      "engine.go": "package p\nfunc (e *Run) Run() {}\n",
    };
    const { index, root } = await serving({ ...PROJECT, ...files });
    const at = async (path: string, symbol: string) => {
      const { line, column } = await resolveSymbol(index, { cwd: root, sessionId: "" }, { path, symbol });
      return `${line}:${column}`;
    };
    for (const path of ["lf.ts", "crlf é.ts", "utf16.ts"]) assert.equal(await at(path, "go"), "2:26");
    assert.equal(await at("engine.go", "Run.Run"), "2:15");
    assert.equal(await at("square.ts", "Cube"), "10:14");
    assert.equal(await at("lib/shape.ts", "twice"), "6:17");
    await assert.rejects(at("square.ts", "double"), /no symbol "double"/);
  });

  test("an answer is fresh, relative to the client's folder, and bounded", async () => {
    const { root, window, ask, places } = await navigating(PROJECT);
    await places("callers", "app/stock.py", "restock");
    writeFiles(root, { "app/shop.py": "\n\n\n\nrestock(2)\n" });
    const inApp = await closing(WireClient.join(window, join(root, "app")));
    const moved = await inApp.call("navigate", { to: "callers", path: "stock.py", symbol: "restock" });
    assert.deepEqual(moved.places, [{ path: "shop.py", line: 5, column: 1, text: "restock(2)" }]);

    writeFiles(root, { "app/many.py": `restock("${"😀".repeat(100)}")\n`.repeat(500) });
    const many = await ask("callers", "app/stock.py", "restock");
    assert.equal(many.total, 501);
    assert.ok(estimateTokens(many.text) <= 1500 && many.text.isWellFormed());
    assert.match(many.text, /\d+ more in app\/many\.py \(\d+\), app\/shop\.py \(1\)/);
  });

  test("secrets and files outside the root are not read", async () => {
    const { root, ask, places } = await navigating({ "a.ts": "export const KEY = 1;\n", ".aws/k.ts": "KEY('abc');\n" });
    const outside = join(scratchFolder({ "out.ts": "KEY();\n" }), "out.ts");
    symlinkSync(outside, join(root, "link.ts"));
    assert.equal(await places("references", "a.ts", "KEY"), "a.ts:1");
    await assert.rejects(ask("hover", ".aws/k.ts", "KEY"), /is not read/);
    for (const path of [outside, "link.ts"]) await assert.rejects(ask("hover", path, "KEY"), /is outside/);
  });

  test("the tool costs a request under 130 tokens", () => {
    const { name, description, parameters } = navigate;
    assert.ok(estimateTokens(JSON.stringify({ name, description, parameters })) < 130);
  });
});
