import assert from "node:assert/strict";
import fc from "fast-check";
import { formatFindings } from "../../../../src/checks/checkers/node/format-findings.ts";
import { disposeProjects, openProject } from "./support.ts";

suite("prettier", () => {
  teardown(disposeProjects);

  for (const prettier of ["prettier-2", "prettier"]) {
    test(`${prettier} reports each hunk of the given text, with the project's config and ignore file`, async () => {
      const project = openProject(
        {
          ".prettierrc": '{ "semi": false }',
          ".editorconfig": "[*]\nindent_style = tab\n",
          ".prettierignore": "generated/\r\n",
        },
        { prettier },
      );
      const file = "src/-a [ü].ts";
      assert.deepEqual(await project.report("prettier", file, "if (a) {\n\tb()\n}\n"), []);
      assert.deepEqual(await project.report("prettier", file, "a( 1 )\nb()\nc();\n"), [
        `${file}:1:1 format`,
        `${file}:3:1 format`,
      ]);
      assert.deepEqual(await project.report("prettier", "generated/b.ts", "a( 1 )"), ["generated/b.ts ignored"]);

      const [syntax] = (await project.check("prettier", file, "a()\nconst b = ;\n")).findings;
      assert.deepEqual([syntax.line, syntax.severity, syntax.message], [2, "error", "Expression expected."]);

      project.write({ ".prettierignore": "", "src/.prettierrc": '{ "semi": true }' });
      assert.deepEqual(await project.report("prettier", file, "c();\n"), []);
      assert.deepEqual(await project.report("prettier", "generated/b.ts", "a()\n"), []);
    });
  }

  test("a config that cannot load is an error until it is mended", async () => {
    const project = openProject(
      { "prettier.config.mjs": 'export { default } from "./shared.mjs";' },
      { prettier: "prettier" },
    );
    await assert.rejects(project.check("prettier", "a.js", "a()\n"), /shared\.mjs/);
    project.write({ "shared.mjs": 'export default { semi: false, overrides: [{ files: "*.x", options: {} }] };' });
    assert.deepEqual(await project.report("prettier", "a.js", "a()\n"), []);
  });

  test("a file that it has no parser for is ignored", async () => {
    const project = openProject({ ".prettierrc": '{ "plugins": [] }' }, { prettier: "prettier" });
    assert.deepEqual(await project.report("prettier", "a.py", "x  = 1"), ["a.py ignored"]);
  });

  test("line endings are one finding, not one for each line", () => {
    const messages = (text, formatted) => formatFindings({ path: "a", text }, formatted).map(({ message }) => message);
    assert.deepEqual(messages("a\r\nb\r\n", "a\nb\n"), ["Lines should end in LF"]);
    assert.deepEqual(messages("a\r\nb", "a\r\nb\r\n"), ["The file should end in a line break"]);
  });

  test("any difference is reported within the file, with a message that survives shifted lines", () => {
    const text = fc.array(fc.constantFrom("a", "b", " ", "\n", "\r\n")).map((parts) => parts.join(""));
    fc.assert(
      fc.property(text, text, (actual, wanted) => {
        const formatted = wanted.replaceAll("\r", "");
        const findings = formatFindings({ path: "a", text: actual }, formatted);
        assert.equal(findings.length === 0, actual === formatted);
        for (const { line } of findings) assert.ok(line >= 1 && line <= actual.split("\n").length);
        const shifted = formatFindings({ path: "a", text: `top\n${actual}` }, `top\n${formatted}`);
        assert.deepEqual(
          shifted.map(({ message }) => message),
          findings.map(({ message }) => message),
        );
      }),
    );
  });
});
