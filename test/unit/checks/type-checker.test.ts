import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, relative, win32 } from "node:path";
import ts from "typescript-api";
import { compilerName } from "../../../src/checks/typescript/file-names.ts";
import { TypeChecker } from "../../../src/checks/typescript/type-checker.ts";
import { compilerErrors, initialModules, randomEdits, TSCONFIG } from "../../support/random-types.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

function projectOf(files, configName = "tsconfig.json") {
  const folder = scratchFolder({ "tsconfig.json": TSCONFIG, ...files });
  const checker = new TypeChecker({ ts, lenderFor: () => () => undefined, looseFileOptions: () => ({}) });
  const nameOf = (path) => relative(folder, path).replaceAll("\\", "/");
  const write = (name, after, budgetMs = 60_000) => {
    const path = join(folder, name);
    const before = existsSync(path) ? readFileSync(path, "utf8") : null;
    if (after === null) rmSync(path, { force: true });
    else writeFiles(folder, { [name]: after });
    const result = checker.check({
      config: join(folder, configName),
      files: [{ path, before, after }],
      scope: "both",
      budgetMs,
    });
    const broken = result.observations.flatMap(({ now, earlier }) =>
      now.filter(({ message }) => !earlier.some((old) => old.message === message)),
    );
    return {
      ...result,
      checked: result.observations.map(({ path }) => nameOf(path)).sort(),
      broken: broken.map(({ path, code }) => `${nameOf(path)} ${code}`).sort(),
    };
  };
  return { folder, write };
}

suite("checks: the type checker behind the fast lane", () => {
  const chain = {
    "a.ts": "export function port() { return 1; }",
    "b.ts": 'import { port } from "./a"; export const inferred = port();',
    "c.ts": 'import { inferred } from "./b"; export const sealed: number = inferred;',
    "d.ts": 'import { sealed } from "./c"; sealed.toFixed();',
  };

  test("an edit that leaves the exported shape alone checks no importer", () => {
    const { checked, shapeChanged } = projectOf(chain).write(
      "a.ts",
      "/** Docs. */ export function port() { return 2; }",
    );
    assert.deepEqual([checked, shapeChanged], [["a.ts"], false]);
  });

  test("a change of shape is followed for as long as files pass it on", () => {
    const { checked, broken } = projectOf(chain).write("a.ts", 'export function port() { return "1"; }');
    assert.deepEqual([checked, broken], [["a.ts", "b.ts", "c.ts"], ["c.ts 2322"]]);
  });

  test("importers that the budget does not reach are counted", () => {
    const { checked, leftOver } = projectOf(chain).write("a.ts", "export {};", 0);
    assert.deepEqual([checked, leftOver], [["a.ts"], 3]);
  });

  test("a deleted file breaks its importers, and bringing it back mends them", () => {
    const { write } = projectOf(chain);
    assert.deepEqual(write("a.ts", null).broken, ["b.ts 2307"]);
    const { observations } = write("a.ts", chain["a.ts"]);
    assert.deepEqual(
      observations.flatMap(({ now }) => now),
      [],
    );
    assert.deepEqual(
      observations.flatMap(({ earlier }) => earlier.map(({ code }) => code)),
      ["2307"],
    );
  });

  test("a global declaration reaches files that do not import it", () => {
    const { write } = projectOf({
      "env.d.ts": "declare const MODE: string;",
      "a.ts": "export const size = MODE.length;",
    });
    assert.deepEqual(write("env.d.ts", "declare const MODE: number;").broken, ["a.ts 2339"]);
  });

  test("an error that somebody else caused between two edits is not the edit's", () => {
    const { folder, write } = projectOf(chain);
    write("d.ts", `${chain["d.ts"]}\n`);
    writeFiles(folder, { "c.ts": "export const other = 1;" });
    const { broken, observations } = write("d.ts", `${chain["d.ts"]}\n\n`);
    assert.deepEqual([broken, observations[0].now.map(({ code }) => code)], [[], ["2305"]]);
  });

  test("an error counts as fixed though somebody else has changed another file since it was found", () => {
    const { folder, write } = projectOf(chain);
    write("d.ts", "missing;\nexport {};");
    writeFiles(folder, { "a.ts": `${chain["a.ts"]}\n` });
    const [{ now, earlier }] = write("d.ts", "export {};").observations;
    assert.deepEqual([now, earlier.map(({ code }) => code)], [[], ["2304"]]);
  });

  test("a package installed, or an option changed, since the last edit counts at once", () => {
    const { folder, write } = projectOf({ "a.ts": 'import { x } from "fresh"; export const y = (z) => x;' });
    const codes = (text) => write("a.ts", text).observations[0].now.map(({ code }) => code);
    assert.deepEqual(codes('import { x } from "fresh"; export const y = (z) => x; //'), ["2307", "7006"]);
    writeFiles(folder, {
      "node_modules/fresh/index.d.ts": "export const x: 1;",
      "tsconfig.json": TSCONFIG.replace('"strict":true', '"strict":false'),
    });
    assert.deepEqual(codes('import { x } from "fresh"; export const y = (z) => x;'), []);
  });

  test("a referenced project is read from its sources, and nothing is built", () => {
    const config = (references) =>
      JSON.stringify({ compilerOptions: { composite: true, outDir: "out", lib: ["es5"], types: [] }, references });
    const files = {
      "lib/tsconfig.json": config([]),
      "lib/index.ts": "export const one = 1;",
      "app/tsconfig.json": config([{ path: "../lib" }]),
      "app/main.ts": 'import { one } from "../lib"; one.toFixed();',
    };
    const { folder, write } = projectOf(files, "app/tsconfig.json");
    assert.deepEqual(write("lib/index.ts", 'export const one = "1";').broken, ["app/main.ts 2339"]);
    assert.deepEqual(readdirSync(join(folder, "lib")), ["index.ts", "tsconfig.json"]);
  });

  test("a file that the compiler knows under another spelling is the same file", () => {
    const { folder, write } = projectOf(
      {
        "app/tsconfig.json": TSCONFIG,
        "app/main.ts": 'import { one } from "./linked/one"; one.toFixed();',
        "shared/one.ts": "export const one = 1;",
      },
      "app/tsconfig.json",
    );
    symlinkSync(join(folder, "shared"), join(folder, "app", "linked"), "junction");
    assert.deepEqual(write("shared/one.ts", 'export const one = "1"; two;').broken, [
      "app/main.ts 2339",
      "shared/one.ts 2304",
    ]);
    assert.deepEqual(write("shared/one.ts", null).broken, ["app/main.ts 2307"]);
    assert.equal(compilerName("C:\\My Code\\A.ts", win32), "c:/My Code/A.ts");
  });

  test("after any series of edits, what it has seen equals what a fresh compiler finds", () => {
    const { folder, write } = projectOf(initialModules());
    const known = new Map();
    for (const [name, text] of randomEdits(150, 7)) {
      for (const { path, now } of write(name, text).observations) known.set(path, now);
      const seen = [...known.values()]
        .flat()
        .map(({ path, line, code }) => `${relative(folder, path)}:${line} ${code}`);
      assert.deepEqual(
        seen.sort(),
        compilerErrors(folder)
          .map(({ file, line, code }) => `${file}:${line} ${code}`)
          .sort(),
        `after ${name}`,
      );
    }
  });
});
