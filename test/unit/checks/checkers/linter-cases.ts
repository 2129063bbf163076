export interface LinterCase {
  /** The commands that a live run needs on PATH. */
  needs?: string[];
  packages?: Record<string, string>;
  /** The project's files, apart from the one that is checked. */
  files: Record<string, string>;
  file: string;
  /** Each text of the file, with the `line:column code` of each finding. The emoji tell the column units apart. */
  texts: Record<"clean" | "problems" | "broken", [text: string, ...findings: string[]]>;
  /** A file that the configuration passes over. */
  ignored?: string;
  /** It stops early at broken code. */
  stops?: boolean;
}

const PYTHON = "pkg/-a [ü].py";
const UNDEFINED_NAME = 'x = ("😀é", missing)\r\n';

export const LINTER_CASES: Record<string, LinterCase> = {
  biome: {
    packages: { "@biomejs/biome": "@biomejs/biome" },
    files: { "biome.jsonc": '{ "files": { "includes": ["**", "!out"] } }' },
    file: "src/-a, [ü] 100%.js",
    texts: {
      clean: ["export const a = 1;\n"],
      problems: ['f("😀é"); debugger;\r\n', "1:11 lint/suspicious/noDebugger"],
      broken: ["f(;\n", "1:3 parse"],
    },
    ignored: "out/b.js",
  },
  ruff: {
    needs: ["ruff"],
    files: { "pyproject.toml": '[tool.ruff]\nfix = true\nexclude = ["out"]\nlint.select = ["F"]\n' },
    file: PYTHON,
    texts: {
      clean: ["x = 1\n"],
      problems: [`import os\r\n${UNDEFINED_NAME}`, "1:8 F401", "2:13 F821"],
      broken: ["x = )\n", "1:5 invalid-syntax", "1:6 invalid-syntax"],
    },
    ignored: "out/b.py",
  },
  flake8: {
    needs: ["flake8"],
    files: { "setup.cfg": "[flake8]\nexclude = b.py\nshow-source = true\ncount = true\noutput-file = report.txt\n" },
    file: PYTHON,
    texts: {
      clean: ["x = 1\n"],
      problems: ['x = ("😀é", missing) \n', "1:13 F821", "1:21 W291"],
      broken: ["x = )\n", "1:6 E999"],
    },
    ignored: "b.py",
  },
  pylint: {
    needs: ["pylint"],
    files: { ".pylintrc": "[MAIN]\ndisable=C,W\nignore-paths=^out/\nfail-under=11\ninit-hook=print(1)\n" },
    file: PYTHON,
    texts: {
      clean: ["x = 1\n"],
      problems: [UNDEFINED_NAME, "1:13 undefined-variable"],
      broken: ['"éé"; x = )\n', "1:11 syntax-error"],
    },
    ignored: "out/b.py",
  },
  mypy: {
    needs: ["mypy"],
    files: { "mypy.ini": "[mypy]\npretty = true\nshow_error_end = true\njunit_xml = report.xml\n" },
    file: PYTHON,
    texts: {
      clean: ["x = 1\n"],
      problems: [UNDEFINED_NAME, "1:13 name-defined"],
      broken: ["x = )\n", "1:6 syntax"],
    },
    stops: true,
  },
  clippy: {
    needs: ["cargo", "cargo-clippy"],
    files: {
      "Cargo.toml": '[workspace]\nmembers = ["a ü"]\nresolver = "2"\n',
      "Cargo.lock": 'version = 3\n\n[[package]]\nname = "a"\nversion = "0.1.0"\n',
      "a ü/Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
    },
    file: "a ü/src/lib.rs",
    texts: {
      clean: ["pub fn f() {}\n"],
      problems: ['pub fn f() -> u8 { let _a = "😀é"; return 1; }\r\n', "1:36 clippy::needless_return"],
      broken: ["pub fn f() -> u8 { missing }\n", "1:20 E0425"],
    },
    stops: true,
  },
  staticcheck: {
    needs: ["staticcheck", "go"],
    files: { "go.mod": "module m\n\ngo 1.19\n", "staticcheck.conf": 'checks = ["SA4000"]\n' },
    file: "pkg/a ü.go",
    texts: {
      clean: ["package pkg\n"],
      problems: ['package pkg\r\n\r\nfunc F(a int) bool { _ = "😀é"; return a == a }\r\n', "3:40 SA4000"],
      broken: ["package pkg\n\nvar A = missing\n", "3:9 compile"],
    },
    stops: true,
  },
  rubocop: {
    needs: ["rubocop"],
    files: {
      ".rubocop.yml":
        "AllCops:\n  Exclude: [out/*]\n  NewCops: disable\nStyle:\n  Enabled: false\nNaming:\n  Enabled: false\n",
    },
    file: "lib/-a [ü].rb",
    texts: {
      clean: ["puts 1\n"],
      problems: ['puts "😀é"; x = 1\n', "1:13 Lint/UselessAssignment"],
      broken: ["x = )\n", "1:5 Lint/Syntax"],
    },
    ignored: "out/b.rb",
  },
  shellcheck: {
    needs: ["shellcheck"],
    files: { ".shellcheckrc": "disable=SC2154,SC1072,SC1009\n" },
    file: "bin/-a [ü].bash",
    texts: {
      clean: ["echo hi\n"],
      problems: ['\techo "😀é" $x\n', "1:13 SC2086"],
      broken: ["if true\n", "1:1 SC1073", "2:1 SC1050"],
    },
  },
  stylelint: {
    packages: { stylelint: "stylelint" },
    files: {
      "package.json": '{ "stylelint": { "rules": { "color-no-invalid-hex": true } } }',
      ".stylelintignore": "out\n",
    },
    file: "src/-a [ü].css",
    texts: {
      clean: [""],
      problems: ["/*😀é*/ a { color: #ff }\r\n", "1:20 color-no-invalid-hex"],
      broken: ["a {\n", "1:1 CssSyntaxError"],
    },
    ignored: "out/b.css",
  },
};
