import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import * as vscode from "vscode";
import { eventually } from "../../support/eventually.ts";
import { writeFiles } from "../../support/scratch.ts";
import { joinHub, projectWith, show } from "./editor.ts";

const SHAPES = {
  "tsconfig.json": '{ "compilerOptions": { "strict": true, "lib": ["es2020"], "types": [] } }',
  "shape.ts": `export interface Shape {
  area(): number;
}
/** Doubles a number. */
export function twice(n: number) {
  return n * 2;
}
`,
  "square.ts": `import { type Shape, twice } from "./shape";
export class Square implements Shape {
  area() {
    return twice(Math.abs(2));
  }
}
`,
  "other.ts": "export const field = { twice: 1, area: 2 };\n",
};

async function navigating(files: Record<string, string>) {
  const project = projectWith(files);
  const hub = await joinHub(project.folder);
  const ask = (to: string, path: string, symbol: string) => hub.call("navigate", { to, path, symbol });
  const places = async (to: string, path: string, symbol: string) => {
    const { source, places, text } = await ask(to, path, symbol);
    assert.equal(source, "language server", text);
    return places.map(({ path, line }) => `${path}:${line}`);
  };
  return { ...project, ask, places };
}

suite("navigation", () => {
  test("every relation comes from the language server, with no tab opened and no focus moved", async () => {
    const { ask, places, uri } = await navigating({ ...SHAPES, "notes.txt": "notes" });
    await show(uri("notes.txt"));
    const events = [];
    const listeners = vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(({ opened }) => events.push(...opened)),
      vscode.window.onDidChangeActiveTextEditor((editor) => events.push(editor)),
    );
    assert.deepEqual(await places("references", "shape.ts", "twice"), ["shape.ts:5", "square.ts:1", "square.ts:4"]);
    assert.deepEqual(await places("definition", "square.ts", "twice"), ["shape.ts:5"]);
    assert.deepEqual(await places("implementations", "shape.ts", "Shape.area"), ["square.ts:3"]);
    assert.deepEqual(await places("callers", "shape.ts", "twice"), ["square.ts:4"]);
    assert.ok((await places("callees", "square.ts", "Square.area")).includes("shape.ts:5"));
    assert.match((await ask("hover", "square.ts", "twice")).hover, /twice\(n: number\): number[\s\S]*Doubles a number/);
    listeners.dispose();
    assert.deepEqual(events, []);
  });

  test("an answer right after a write knows of it, in loaded, closed, new and deleted files", async () => {
    const { places, folder, path } = await navigating(SHAPES);
    const use = 'import { twice } from "./shape";\n';
    await places("references", "shape.ts", "twice");
    writeFiles(folder, { "shape.ts": `\n\n${SHAPES["shape.ts"]}`, "other.ts": `\n${use}`, "new.ts": use });
    rmSync(path("square.ts"));
    assert.deepEqual(await places("references", "shape.ts", "twice"), ["shape.ts:7", "new.ts:1", "other.ts:2"]);
  });

  test("unsaved text is never passed off as the file's", async () => {
    const { ask, uri } = await navigating(SHAPES);
    const editor = await show(uri("square.ts"));
    await editor.edit((edit) => edit.delete(new vscode.Range(0, 0, 5, 0)));
    const { source, places, text } = await ask("references", "shape.ts", "twice");
    assert.equal(source, "index");
    assert.match(text, /square\.ts has unsaved changes/);
    assert.ok(places.some(({ path, line }) => path === "square.ts" && line === 4));
  });

  test("a secret file and one outside the root are named but not shown", async () => {
    const { ask } = await navigating({
      ...SHAPES,
      ".aws/keys.ts": 'export const KEY = "abc123";\n',
      "use.ts": 'import { KEY } from "./.aws/keys";\nexport const size = Math.abs(KEY.length);\n',
    });
    const secret = [await ask("hover", "use.ts", "KEY"), await ask("definition", "use.ts", "KEY")];
    assert.match(secret[1].text, /\.aws\/keys\.ts \(not read\)/);
    assert.doesNotMatch(JSON.stringify(secret), /abc123/);
    const [outside] = (await ask("definition", "use.ts", "Math.abs")).places;
    assert.match(outside.path, /lib\.es5\.d\.ts$/);
    assert.equal(outside.text, undefined);
  });

  test("scripts outside any project are answered from the index", async () => {
    const { ask } = await navigating({ "a.js": "export function go() {}\n", "b.js": 'import { go } from "./a.js";\n' });
    const { source, places } = await ask("references", "a.js", "go");
    assert.deepEqual([source, places[1].path], ["index", "b.js"]);
  });

  test("the server that the checks start for Python answers too, also right after a write", async () => {
    const files = { "stock.py": "def restock():\n    pass\n", "shop.py": "from stock import restock\nrestock()\n" };
    const { places, folder } = await navigating(files);
    await (await joinHub(folder)).call("checks/warm", { path: "shop.py" });
    await eventually(async () => assert.deepEqual(await places("definition", "shop.py", "restock"), ["stock.py:1"]));
    writeFiles(folder, { "stock.py": `\n\n${files["stock.py"]}` });
    assert.deepEqual(await places("definition", "shop.py", "restock"), ["stock.py:3"]);
  });
});
