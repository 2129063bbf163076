import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Check } from "typebox/value";
import { readReport, toFindings } from "../../../../src/checks/checkers/linters/report.ts";
import { LINTERS } from "../../../../src/checks/checkers/linters/table.ts";
import { parseNativeOutput } from "../../../../src/checks/checkers/tsc/native-cli.ts";
import { INSTALL_DIR } from "../../../../src/install.ts";
import { Finding } from "../../../../src/protocol/findings.ts";
import { LINTER_CASES } from "./linter-cases.ts";

const CLEAR_ERROR = /^Error: (it failed|its output was not understood) \(exit code \d+\): /;
const rubbish = fc.oneof(fc.string(), fc.json()).filter((text) => text.trim() && !/^(\[\]|\/.*)$/.test(text));

suite("recorded linter output", () => {
  for (const linter of LINTERS) {
    const recorded = JSON.parse(
      readFileSync(join(INSTALL_DIR, "test/fixtures/linters", `${linter.name}.json`), "utf8"),
    );
    const { texts, ignored } = LINTER_CASES[linter.name];
    const findingsOf = async (output, text) => {
      const problems = readReport(linter, output).problems.map((problem) => ({ ...problem, path: undefined }));
      return toFindings(
        problems,
        linter,
        [{ path: import.meta.filename, text }],
        INSTALL_DIR,
        new AbortController().signal,
      );
    };

    test(`${linter.name} is read as it was printed, with either line ending`, async () => {
      for (const [kind, [text, ...expected]] of Object.entries(texts))
        for (const ending of ["\n", "\r\n"]) {
          const output = { ...recorded[kind], stdout: recorded[kind].stdout.replaceAll("\n", ending) };
          const found = (await findingsOf(output, text)).map(({ line, column, code }) => `${line}:${column} ${code}`);
          assert.deepEqual([...new Set(found)], expected);
          assert.ok(!readReport(linter, output).ignored);
        }
      if (ignored) assert.ok(readReport(linter, recorded.ignored).ignored);
    });

    test(`${linter.name} gives a clear error for rubbish or an unexpected exit code`, () => {
      assert.throws(() => readReport(linter, { ...recorded.clean, exitCode: 127 }), CLEAR_ERROR);
      fc.assert(
        fc.property(rubbish, fc.constantFrom(0, ...linter.problemExitCodes), (stdout, exitCode) => {
          assert.throws(() => readReport(linter, { exitCode, stdout, stderr: "" }), CLEAR_ERROR);
        }),
      );
    });

    test(`${linter.name} is never clean when a failing run's output is damaged`, async () => {
      const stream = linter.name === "stylelint" ? "stderr" : "stdout";
      const whole = recorded.broken[stream];
      await fc.assert(
        fc.asyncProperty(fc.nat(whole.length), fc.nat(whole.length), fc.string(), async (start, length, inserted) => {
          const output = {
            ...recorded.broken,
            [stream]: whole.slice(0, start) + inserted + whole.slice(start + length),
          };
          let findings: Finding[];
          try {
            findings = await findingsOf(output, texts.broken[0]);
          } catch (error) {
            assert.match(String(error), CLEAR_ERROR);
            return;
          }
          assert.ok(findings.length > 0 && findings.every((finding) => Check(Finding, finding)));
        }),
      );
    });
  }

  test("tsc gives a clear error for rubbish", () => {
    fc.assert(
      fc.property(rubbish, fc.nat(3), (stdout, exitCode) => {
        assert.throws(() => parseNativeOutput({ exitCode, stdout, stderr: "" }, "/p/tsconfig.json"), CLEAR_ERROR);
      }),
    );
  });
});
