import assert from "node:assert/strict";
import { join } from "node:path";
import { INSTALL_DIR } from "../../../../src/install.ts";
import { linkPackage } from "../../../support/project-tools.ts";
import { disposeProjects, openProject } from "./support.ts";

const CODE = '"😀"; debugger;\nvar a;\n';

suite("eslint", () => {
  teardown(disposeProjects);

  for (const eslint of ["eslint-8", "eslint-9", "eslint"])
    test(`${eslint} follows a flat config, and edits to what it imports`, async () => {
      const project = openProject(
        {
          "eslint.config.mjs": 'import rules from "./rules.mjs"; export default [{ ignores: ["out/"] }, { rules }];',
          "rules.mjs": 'export default { "no-debugger": "error" };',
        },
        { eslint },
      );
      assert.deepEqual(await project.report("eslint", "-a [ü].js", CODE), ["-a [ü].js:1:7 no-debugger"]);
      assert.deepEqual(await project.report("eslint", "out/b.js", CODE), ["out/b.js ignored"]);
      assert.deepEqual(await project.report("eslint", "c.ts", "let a: 1"), ["c.ts ignored"]);
      assert.match((await project.check("eslint", "a.js", "var = 1")).findings[0].message, /^Parsing error/);

      project.write({ "rules.mjs": 'export default { "no-var": "warn" };' });
      const [finding, ...others] = (await project.check("eslint", "a.js", CODE)).findings;
      assert.deepEqual([finding.code, finding.severity, others], ["no-var", "warning", []]);
    });

  for (const eslint of ["eslint-8", "eslint-9"])
    test(`${eslint} follows eslintrc files, and edits to what they extend`, async () => {
      const project = openProject(
        {
          ".eslintrc.json": '{ "root": true, "extends": "./base.json" }',
          "base.json": '{ "rules": { "no-debugger": "error" } }',
          ".eslintignore": "out/\n",
        },
        { eslint },
      );
      assert.deepEqual(await project.report("eslint", "a.js", CODE), ["a.js:1:7 no-debugger"]);
      assert.deepEqual(await project.report("eslint", "out/b.js", CODE), ["out/b.js ignored"]);
      assert.deepEqual(await project.report("eslint", "c.ts", "let a: 1"), ["c.ts ignored"]);
      project.write({ "base.json": '{ "rules": { "no-var": "error" } }' });
      assert.deepEqual(await project.report("eslint", "a.js", CODE), ["a.js:2:1 no-var"]);
    });

  test("rules that use types see other files as they are now", async () => {
    const returning = (type: string) => `export declare function f(): ${type};\n`;
    const project = openProject({
      "eslint.config.mjs": `import ts from "typescript-eslint";
        export default [{ ignores: ["generated.ts"] }, ts.configs.base, {
          files: ["**/*.ts"],
          languageOptions: { parserOptions: { projectService: true } },
          rules: { "@typescript-eslint/no-floating-promises": "error" },
        }];`,
      "tsconfig.json": '{ "compilerOptions": { "lib": ["es5"] } }',
      "a.ts": 'import * as b from "./b";\nimport * as generated from "./generated";\nb.f();\ngenerated.f();\n',
      "b.ts": returning("void"),
      "generated.ts": returning("void"),
    });
    for (const name of ["eslint", "typescript-eslint"])
      linkPackage(project.root, name, join(INSTALL_DIR, ".tools", "typed-linting", "node_modules", name));
    const lines = async () => (await project.check("eslint", "a.ts")).findings.map(({ line }) => line);
    assert.deepEqual(await lines(), []);
    project.write({ "b.ts": returning("Promise<void>") });
    assert.deepEqual(await lines(), [3]);
    await project.check("eslint", "b.ts", returning("void"));
    assert.deepEqual(await lines(), [3]);
    project.write({ "generated.ts": returning("Promise<void>") });
    assert.deepEqual(await lines(), [3, 4]);
  });

  test("ESLint 10 with an eslintrc file names the cause", async () => {
    const project = openProject({ ".eslintrc": "{}" }, { eslint: "eslint" });
    await assert.rejects(project.check("eslint", "a.js", CODE), /does not read eslintrc files/);
  });

  test("a plugin that crashes fails its own check alone", async () => {
    const project = openProject(
      {
        ".prettierrc": "{}",
        "eslint.config.mjs": `const crash = { create: () => ({ DebuggerStatement() { process.exit(7); } }) };
          export default [{ plugins: { own: { rules: { crash } } }, rules: { "own/crash": 2, "no-var": 2 } }];`,
      },
      { eslint: "eslint", prettier: "prettier" },
    );
    const crashed = assert.rejects(project.check("eslint", "a.js", CODE), /process ended: exit code 7/);
    assert.deepEqual(await project.report("prettier", "a.js", "a( )\n"), ["a.js:1:1 format"]);
    await crashed;
    assert.deepEqual(await project.report("eslint", "a.js", "var a;"), ["a.js:1:1 no-var"]);
  });
});
