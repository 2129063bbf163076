import assert from "node:assert/strict";
import { hasTools } from "../../../support/project-tools.ts";
import { LINTER_CASES } from "./linter-cases.ts";
import { disposeProjects, openProject } from "./support.ts";

suite("the real linters", () => {
  teardown(disposeProjects);

  for (const [name, { needs = [], packages, files, file, texts, ignored, stops }] of Object.entries(LINTER_CASES)) {
    if (!hasTools(...needs)) continue;
    test(`${name} reports at the right place and writes nothing into the project`, async () => {
      const project = openProject({ ...files, [file]: "", [ignored ?? file]: texts.problems[0] }, packages);
      const before = project.listing();
      for (const [kind, [text, ...expected]] of Object.entries(texts)) {
        if (project.checker(name, file)?.reads === "disk") project.write({ [file]: text });
        const result = await project.check(name, file, text);
        assert.deepEqual(
          project.summarize(result),
          expected.map((finding) => `${file}:${finding}`),
        );
        assert.equal(Boolean(result.incomplete), kind === "broken" && Boolean(stops));
        if (kind === "broken") assert.equal(result.findings[0].severity, "error");
      }
      if (ignored) assert.deepEqual(await project.report(name, ignored), [`${ignored} ignored`]);
      assert.deepEqual(project.listing(), before);
    });
  }

  if (hasTools("cargo", "cargo-clippy"))
    test("Clippy names a missing lock file and does not write one", async () => {
      const manifest = LINTER_CASES.clippy.files["a ü/Cargo.toml"];
      const project = openProject({ "Cargo.toml": manifest, "src/lib.rs": "" });
      const before = project.listing();
      await assert.rejects(project.check("clippy", "src/lib.rs"), /lock file/);
      assert.deepEqual(project.listing(), before);
    });

  if (hasTools("bundle", "rubocop"))
    test("RuboCop is the bundle's, where the bundle has it", async () => {
      const project = openProject({
        ".rubocop.yml": "",
        Gemfile: 'gem "rubocop"\n',
        "Gemfile.lock": "GEM\n  specs:\n    rubocop (0.0.1)\n\nPLATFORMS\n  ruby\n\nDEPENDENCIES\n  rubocop\n",
      });
      await assert.rejects(project.check("rubocop", "a.rb", ""), /configured but not installed/);
    });

  test("a byte order mark does not move a column", async () => {
    const { packages, files } = LINTER_CASES.biome;
    const project = openProject({ ...files, "a.js": "\uFEFFf(); debugger;\n" }, packages);
    assert.deepEqual(await project.report("biome", "a.js"), ["a.js:1:6 lint/suspicious/noDebugger"]);
  });

  if (hasTools("flake8", "ruff"))
    test("a broken config is an error that names the cause", async () => {
      const project = openProject({ ".flake8": "[flake8]\nmax-line-length = wide\n", "ruff.toml": "colour = 1\n" });
      await assert.rejects(project.check("flake8", "a.py", ""), /wide/);
      await assert.rejects(project.check("ruff", "a.py", ""), /colour/);
    });
});
