import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { NotInstalledError } from "../../../../src/checks/checkers/project-tools.ts";
import { scratchFolder } from "../../../support/scratch.ts";
import { disposeProjects, openProject } from "./support.ts";

const names = (project, file) => project.tools.checkersFor(join(project.root, file)).map(({ name }) => name);

suite("detecting a project's tools", () => {
  teardown(disposeProjects);

  test("a checker comes and goes with its config", () => {
    const project = openProject({ "pyproject.toml": "[project]\n", "package.json": "{}" });
    assert.deepEqual([names(project, "a.py"), names(project, "a.ts")], [[], []]);
    project.write({
      "pyproject.toml": "\uFEFF[tool.ruff.lint]\r\n[tool.mypy]\r\n",
      "package.json": '{ "devDependencies": { "prettier": "3", "stylelint": "17" } }',
      "tsconfig.json": "{}",
    });
    assert.deepEqual(names(project, "deep/a.py"), ["ruff", "mypy"]);
    assert.deepEqual(names(project, "a.ts"), ["prettier", "tsc"]);
    assert.deepEqual(names(project, "a.css"), ["prettier"]);
    rmSync(join(project.root, "tsconfig.json"));
    assert.deepEqual(names(project, "a.ts"), ["prettier"]);
  });

  test("files share the checker of their nearest config", () => {
    const { checker } = openProject({ "eslint.config.js": "", "packages/a/eslint.config.js": "" });
    assert.equal(checker("eslint", "x.js"), checker("eslint", "packages/b/y.ts"));
    assert.notEqual(checker("eslint", "x.js"), checker("eslint", "packages/a/y.ts"));
  });

  test("a file outside the project has no checkers", () => {
    const project = openProject({ ".prettierrc": "{}" });
    assert.deepEqual(project.tools.checkersFor(join(scratchFolder({ ".prettierrc": "{}" }), "a.ts")), []);
  });

  test("no project code runs until a check does", async () => {
    const config = 'require("node:fs").writeFileSync(__dirname + "/marker", ""); module.exports = [];';
    const project = openProject({ "eslint.config.cjs": config }, { eslint: "eslint" });
    assert.deepEqual(names(project, "a.js"), ["eslint"]);
    assert.equal(existsSync(join(project.root, "marker")), false);
    await project.check("eslint", "a.js", "");
    assert.equal(existsSync(join(project.root, "marker")), true);
  });

  test("a tool that is configured but not installed says so", async () => {
    const project = openProject({ ".prettierrc": "{}", "eslint.config.js": "" });
    for (const tool of ["prettier", "eslint"])
      await assert.rejects(project.check(tool, "a.js", ""), new NotInstalledError(tool));
  });
});
