import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { NotInstalledError } from "../../../../src/checks/checkers/project-tools.ts";
import { stateKey, statePath } from "../../../../src/platform/state.ts";
import { linkPackage } from "../../../support/project-tools.ts";
import { disposeProjects, openProject } from "./support.ts";

const tsconfig = (options = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { strict: true, lib: ["es5"], skipLibCheck: true, ...options }, ...rest });
const composite = { composite: true, outDir: "dist", module: "nodenext" };

suite("tsc", () => {
  teardown(disposeProjects);

  for (const [version, typescript] of Object.entries({
    5: "typescript-api",
    6: "typescript-6",
    "7.0": "typescript-7.0",
    7.1: "typescript",
  })) {
    test(`${version} reports the whole project, and says when a syntax error hides type errors`, async () => {
      const project = openProject(
        {
          "tsconfig.json": `\uFEFF// ours\r\n${tsconfig({ declaration: true }, { files: ["-a [ü].ts"] })}`,
          "-a [ü].ts": '\uFEFFimport { port } from "./b";\r\n/*😀*/ export const host: string = port;\r\n',
          "b.ts": "export const port = 1;\n",
          "loose.ts": "export {};\n",
        },
        { typescript },
      );
      const before = project.listing();
      assert.deepEqual(await project.report("tsc", "b.ts"), ["-a [ü].ts:2:21 2322"]);

      project.write({ "b.ts": "export const port = ;\n" });
      const broken = await project.check("tsc", "b.ts");
      assert.deepEqual(
        broken.findings.map(({ code }) => code),
        ["1109"],
      );
      assert.match(broken.incomplete ?? "", /syntax/);

      project.write({ "b.ts": 'export const port = "";\n' });
      assert.deepEqual(await project.check("tsc", "loose.ts"), {
        findings: [],
        ignored: [join(project.root, "loose.ts")],
      });
      assert.deepEqual(project.listing(), before);
      const cache = statePath("tool-cache", `tsc-${stateKey(join(project.root, "tsconfig.json"))}`);
      assert.ok(readdirSync(cache).includes("check.tsbuildinfo"));
    });

    test(`${version} finds an error under a referenced package's config, and builds nothing`, async () => {
      const project = openProject(
        {
          "tsconfig.json": '{ "files": [], "references": [{ "path": "packages/a/tsconfig.lib.json" }] }',
          "packages/a/tsconfig.lib.json": tsconfig(composite, { references: [{ path: "../base" }] }),
          "packages/a/x.ts": 'import { port } from "base";\n/*😀*/ export const host: string = port;\n',
          "packages/base/tsconfig.json": tsconfig(composite),
          "packages/base/package.json": '{ "name": "base", "types": "dist/index.d.ts" }',
          "packages/base/index.ts": "export const port = 1;\n",
        },
        { typescript },
      );
      linkPackage(project.root, "base", join(project.root, "packages", "base"));
      const before = project.listing();
      const { findings, ignored, incomplete } = await project.check("tsc", "packages/a/x.ts");
      assert.deepEqual(findings, [
        {
          path: join(project.root, "packages", "a", "x.ts"),
          line: 2,
          column: 21,
          severity: "error",
          source: "tsc",
          code: "2322",
          message: "Type 'number' is not assignable to type 'string'.",
        },
      ]);
      assert.deepEqual([ignored, incomplete], [[], undefined]);

      project.write({ "packages/base/index.ts": 'export const port = "";\n' });
      assert.deepEqual(await project.report("tsc", "packages/a/x.ts"), []);
      assert.deepEqual(project.listing(), before);
    });
  }

  for (const typescript of ["typescript-api", "typescript"])
    test(`a broken tsconfig is never a clean result (${typescript})`, async () => {
      const project = openProject({ "tsconfig.json": tsconfig({ types: ["absent"] }), "a.ts": "" }, { typescript });
      assert.deepEqual(await project.report("tsc", "a.ts"), ["tsconfig.json:1:1 2688"]);
      assert.ok((await project.check("tsc", "a.ts")).incomplete);
      project.write({ "tsconfig.json": tsconfig({}, { extends: "./absent.json" }) });
      assert.match((await project.check("tsc", "a.ts")).findings[0].message, /absent\.json/);
    });

  test("a file goes to the project that lists it", () => {
    const project = openProject({
      "tsconfig.json": '{ "files": [], "references": [{ "path": "tsconfig.app.json" }, { "path": "tools" }] }',
      "tsconfig.app.json": '{ "include": ["src"], "references": [{ "path": "." }] }',
      "tools/tsconfig.json": '{ "include": [".", "../vite.config.ts"], "compilerOptions": { "allowJs": true } }',
    });
    assert.equal(project.checker("tsc", "src/a.ts"), project.checker("tsc", "src/deep/b.tsx"));
    assert.equal(project.checker("tsc", "vite.config.ts"), project.checker("tsc", "tools/c.js"));
    assert.notEqual(project.checker("tsc", "src/a.ts"), project.checker("tsc", "vite.config.ts"));
    assert.equal(project.checker("tsc", "src/plain.js"), undefined);
  });

  test("the compiler runs at low priority", async () => {
    const project = openProject({
      "tsconfig.json": "{}",
      "node_modules/typescript/package.json": '{ "version": "7.0.0", "bin": "tsc.js" }',
      "node_modules/typescript/tsc.js":
        'process.stdin.on("end", () => console.log(require("node:os").getPriority())).resume();',
    });
    await assert.rejects(project.check("tsc", "a.ts", ""), /: 1\d$/);
  });

  test("a tsconfig without a compiler says so", async () => {
    await assert.rejects(openProject({ "tsconfig.json": "{}", "a.ts": "" }).check("tsc", "a.ts"), NotInstalledError);
  });
});
