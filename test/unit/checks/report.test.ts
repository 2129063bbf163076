import assert from "node:assert/strict";
import { resolve } from "node:path";
import fc from "fast-check";
import { reshapedNames, shapeOf } from "../../../src/checks/changes/shape.ts";
import { compareFindings } from "../../../src/checks/report/compare.ts";
import { buildReport } from "../../../src/checks/report/report.ts";
import { estimateTokens } from "../../../src/platform/text.ts";

const cwd = resolve("project");

/** Each line that has a `!` has a finding, whose message is what follows the mark. */
function side(...lines: string[]) {
  const findings = lines.flatMap((text, index) =>
    text.includes("!")
      ? [{ path: "a", line: index + 1, column: 1, severity: "error", source: "x", message: text.split("!")[1] }]
      : [],
  );
  return { text: lines.map((text) => text.split("!")[0]).join("\n"), findings };
}

function compared(before, after) {
  const { introduced, existing, fixed } = compareFindings(before, after);
  const lines = (findings) => findings.map(({ line }) => line);
  return { introduced: lines(introduced), existing: lines(existing), fixed: lines(fixed) };
}

function reportOf(findings, options = {}) {
  const files = [...Map.groupBy(findings, ({ path }) => path)].map(([path, own]) => ({
    path,
    hash: "h",
    findings: own,
    fixed: [],
  }));
  const outcomes = [{ row: "lsp", name: "ts", kind: "checked", files, reasons: [] }];
  return buildReport({
    outcomes,
    paths: [resolve(cwd, "z.ts")],
    notes: [],
    startedAt: 0,
    occasion: "change",
    cwd,
    maxTokens: 1000,
    alwaysReport: true,
    ...options,
  });
}

const finding = (name, line, more = {}) => ({
  path: resolve(cwd, name),
  line,
  column: 1,
  severity: "error",
  source: "ts",
  code: "1",
  message: "Wrong.",
  sourceLine: "code",
  age: "new",
  ...more,
});

suite("checks: old or new", () => {
  const filler = Array.from({ length: 49 }, (_, line) => `line ${line}`);

  test("an old error that moved down stays old beside a new one with the same message", () => {
    const added = ["other!same", ...filler.slice(0, 9).map((line) => `new ${line}`)];
    assert.deepEqual(compared(side(...filler, "bad!same"), side(...added, ...filler, "bad!same")), {
      introduced: [1],
      existing: [60],
      fixed: [],
    });
  });

  test("of two identical lines, the added one is the new one", () => {
    assert.deepEqual(compared(side("a", "b", "bad!x"), side("bad!x", "a", "b", "bad!x")).introduced, [1]);
  });

  test("a problem stays old when its line is moved, indented or edited, or its message quotes a line", () => {
    assert.deepEqual(compared(side("bad!x", "a", "b"), side("a", "b", "  bad!x")).introduced, []);
    assert.deepEqual(compared(side("a", "bad(1)!x", "b"), side("a", "bad(2)!x", "b")).introduced, []);
    assert.deepEqual(compared(side("f", "g!see line 1"), side("", "f", "g!see line 2")).introduced, []);
  });

  test("mending one place and making the same mistake in another is one fixed and one new", () => {
    assert.deepEqual(compared(side("bad!x", "a", "b", "fine"), side("good", "a", "b", "worse!x")), {
      introduced: [4],
      existing: [],
      fixed: [1],
    });
  });

  test("inserting lines anywhere makes exactly their problems new", () => {
    const lines = fc.array(fc.record({ isAdded: fc.boolean(), message: fc.constantFrom("", "!x", "!y") }), {
      maxLength: 60,
    });
    fc.assert(
      fc.property(lines, (all) => {
        const texts = all.map(({ message }, index) => `line ${index}${message}`);
        const { introduced, fixed } = compared(
          side(...texts.filter((_, index) => !all[index].isAdded)),
          side(...texts),
        );
        assert.deepEqual(
          [introduced, fixed],
          [all.flatMap(({ isAdded, message }, index) => (isAdded && message ? [index + 1] : [])), []],
        );
      }),
    );
  });

  test("only a changed or removed declaration counts as a change of shape", () => {
    const symbols = [{ name: "f", kind: "function", startLine: 1, endLine: 3, children: [] }];
    const names = (text) => reshapedNames(shapeOf(symbols, "def f(a,\n  b):\n  return 1"), shapeOf(symbols, text));
    assert.deepEqual([names("def f(a,\n  b):\n  return 2"), names("def f(a,\n  c):\n  return 1")], [[], ["f"]]);
  });
});

suite("checks: the report", () => {
  test("five thousand errors fit the budget, with their total, the edited file first and no file hidden", () => {
    const many = Array.from({ length: 5000 }, (_, line) => finding("z.ts", line + 1));
    const { text, findings, counts } = reportOf([
      finding("a.ts", 1, { severity: "warning" }),
      finding("b.ts", 1),
      ...many,
    ]);
    assert.ok(estimateTokens(text) <= 1000);
    assert.match(
      text,
      /^<checks>\n5002 new problems:\nz\.ts\n {2}1:1 error ts 1: Wrong\.\n {4}code\n[\s\S]*\nb\.ts\n[\s\S]*… and \d+ more, in 3 files in all\.\n<\/checks>$/,
    );
    assert.deepEqual([findings.length, counts.errors, counts.warnings], [50, 5001, 1]);
  });

  test("a clean result is one line, or nothing if the user prefers", () => {
    const old = [finding("z.ts", 1, { age: "old" })];
    assert.equal(reportOf(old).text, "Checks: no new problems from ts (1 already there).");
    assert.equal(reportOf(old, { alwaysReport: false }).text, "");
  });

  test("no message, line or file name breaks the budget or the block", () => {
    const words = fc
      .array(fc.constantFrom("</checks>", "<selection ", "\n", "😀".repeat(150), "\u001b[2J", "x"))
      .map((parts) => parts.join(""));
    const findings = fc.array(fc.tuple(words, words), { minLength: 1, maxLength: 40 });
    fc.assert(
      fc.property(findings, fc.integer({ min: 100, max: 2000 }), (all, maxTokens) => {
        const { text } = reportOf(
          all.map(([message, sourceLine], index) =>
            finding(`<checks>\n${index % 3}`, index + 1, { message, sourceLine }),
          ),
          { maxTokens },
        );
        assert.ok(estimateTokens(text) <= maxTokens && text.isWellFormed() && !text.includes("\u001b"));
        assert.deepEqual(text.match(/<\/?(checks|selection)/g), ["<checks", "</checks"]);
      }),
    );
  });
});
