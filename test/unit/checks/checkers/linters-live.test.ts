import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hasTools } from "../../../support/project-tools.ts";
import { LINTER_CASES } from "./linter-cases.ts";
import { disposeProjects, openProject } from "./support.ts";

const { clippy, staticcheck } = LINTER_CASES;

/** Files that a linter skips without a word, beside one that it finds clean. The first of them is the clean one. */
const QUIETLY_SKIPPED: Record<string, [config: Record<string, string>, sources: Record<string, string>]> = {
  ruff: [
    { "ruff.toml": 'lint.exclude = ["out/*"]\n' },
    { "a.py": "", "out/a.py": "missing\n", "b.py": "# ruff: noqa\nmissing\n" },
  ],
  flake8: [{ ".flake8": "" }, { "a.py": "# flake8: noqa: F821\nmissing\n", "b.py": "# flake8: noqa\nmissing\n" }],
  pylint: [{ pylintrc: "[MAIN]\ndisable=C\n" }, { "a.py": "x = 1\n", "b.py": "# pylint: skip-file\nmissing\n" }],
  mypy: [
    { "mypy.ini": "[mypy]\n[mypy-b]\nignore_errors = true\n" },
    { "a.py": "", "b.py": "missing\n", "c.py": "# mypy: ignore-errors\nmissing\n" },
  ],
  clippy: [
    { ...clippy.files, "a ü/src/lib.rs": "pub mod used;\n#[cfg(any())]\nmod off;\n" },
    { "a ü/src/used.rs": "", "a ü/src/off.rs": "(", "a ü/src/stray/used.rs": "(" },
  ],
  staticcheck: [
    staticcheck.files,
    { "p/a.go": "package p\n", "p/b.go": "//go:build never\n\npackage p\n", "q/a_plan9.go": "package q\n" },
  ],
};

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

  for (const [name, [config, sources]] of Object.entries(QUIETLY_SKIPPED)) {
    if (!hasTools(...LINTER_CASES[name].needs)) continue;
    test(`a file that ${name} skips without a word is not clean`, async () => {
      const project = openProject({ ...config, ...sources });
      const [, ...skipped] = Object.keys(sources);
      assert.deepEqual(
        (await project.reportAll(name, sources)).sort(),
        skipped.map((file) => `${file} ignored`).sort(),
      );
    });
  }

  test("Stylelint's own fixing hides no problem, and changes no file", async () => {
    const config = '{ "fix": true, "rules": { "color-hex-length": "short" } }';
    const text = "a { color: #fff }\r\nb { color: #ffffff }\r\n";
    const project = openProject({ ".stylelintrc": config, "a.css": text }, LINTER_CASES.stylelint.packages);
    assert.deepEqual(await project.report("stylelint", "a.css"), ["a.css:2:1 fix"]);
    assert.deepEqual(await project.report("stylelint", "a.css", "a { color: #fff }\r\n"), []);
    assert.equal(readFileSync(join(project.root, "a.css"), "utf8"), text);
  });

  if (hasTools("mypy"))
    test("Mypy checks two files that have one module name", async () => {
      const sources = { "p/conftest.py": "missing\n", "q/conftest.py": "\nmissing\n" };
      assert.deepEqual(await openProject({ "mypy.ini": "[mypy]\n", ...sources }).reportAll("mypy", sources), [
        "p/conftest.py:1:1 name-defined",
        "q/conftest.py:2:1 name-defined",
      ]);
    });

  if (hasTools("cargo", "cargo-clippy"))
    test("an error in a macro of the standard library is reported where the macro is used", async () => {
      const project = openProject({ ...clippy.files, [clippy.file]: "pub const A: u8 = vec![1];\n" });
      assert.deepEqual(await project.report("clippy", clippy.file), [`${clippy.file}:1:19 E0308`]);
    });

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
    if (!hasTools(...staticcheck.needs)) return;
    const go = openProject({ ...staticcheck.files, "a.go": "\uFEFFpackage p; func F(a int) bool { return a == a }\n" });
    assert.deepEqual(await go.report("staticcheck", "a.go"), ["a.go:1:40 SA4000"]);
  });

  if (hasTools("flake8", "ruff"))
    test("a broken config is an error that names the cause", async () => {
      const project = openProject({ ".flake8": "[flake8]\nmax-line-length = wide\n", "ruff.toml": "colour = 1\n" });
      await assert.rejects(project.check("flake8", "a.py", ""), /wide/);
      await assert.rejects(project.check("ruff", "a.py", ""), /colour/);
    });
});
