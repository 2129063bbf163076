import assert from "node:assert/strict";
import fc from "fast-check";
import { splitLines } from "../../../src/platform/text.ts";
import { passagesOf } from "../../../src/source/retrieve/passages.ts";
import { termOf } from "../../../src/source/terms/words.ts";
import { analysed } from "./support.ts";

const FRAGMENTS = [
  ...[
    "",
    "  ",
    "}",
    "  }",
    "});",
    "end",
    "/**",
    " * é→😀",
    " */",
    "// note",
    "# Title",
    "## Part",
    "```",
    "@decorated",
  ],
  ...["class A {", "  run() { a(); }", "function f() {", "const x = 1; const y = () => {", "def g():", "    return (1"],
  ...[
    "class B:",
    "func h() {",
    "fn i() {",
    "impl C {",
    "<?php",
    "key:",
    "  inner: 1",
    "[table]",
    '{"cells": [{',
    '"a": {',
  ],
  "text\n".repeat(70),
];
const EXTENSIONS = "ts tsx js py cs json go rs java c cpp rb php sh css md yml toml ipynb txt".split(" ");

const texts = fc
  .tuple(fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 40, size: "max" }), fc.constantFrom("", "\n"))
  .map(([lines, ending]) => lines.join("\n") + ending);

suite("source: regions", () => {
  for (const extension of EXTENSIONS) {
    test(`cover every line of any .${extension} file once, however it is saved`, () =>
      fc.assert(
        fc.asyncProperty(texts, fc.constantFrom("\r\n", "\r"), async (text, lineBreak) => {
          const { outline, facts, terms } = await analysed(`a.${extension}`, text);
          const lineCount = splitLines(text).length - Number(text === "" || text.endsWith("\n"));
          const covered = outline.regions.flatMap(({ startLine, endLine }) => {
            assert.ok(startLine <= endLine);
            return Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at);
          });
          assert.deepEqual(
            covered,
            Array.from({ length: lineCount }, (_, at) => at + 1),
          );
          assert.deepEqual([facts.lines, terms.regionCount], [lineCount, outline.regions.length]);
          for (const { startLine, endLine } of [...outline.symbols, ...passagesOf(outline).all]) {
            assert.ok(startLine >= 1 && startLine <= endLine && endLine <= lineCount);
          }
          assert.ok(outline.symbols.every(({ parent }, at) => parent < at));
          const saved = await analysed(`a.${extension}`, `\uFEFF${text.replaceAll("\n", lineBreak)}`);
          assert.deepEqual(saved.outline, outline);
        }),
        { numRuns: 60 },
      ));
  }

  test("a symbol's region takes in its comment, and the gaps are fallback regions", async () => {
    const { outline } = await analysed("a.ts", 'import "x";\n\n/** Doc. */\nfunction f() {\n}\n\nf();\n');
    assert.deepEqual(outline.regions, [
      { startLine: 1, endLine: 2, symbol: -1 },
      { startLine: 3, endLine: 5, symbol: 0 },
      { startLine: 6, endLine: 7, symbol: -1 },
    ]);
  });

  test("a word that is first seen with a Turkish capital keeps its stem", () => {
    assert.deepEqual([termOf("İnkwells"), termOf("inkwells")], [termOf("inkwell"), termOf("inkwell")]);
  });

  test("the term table counts each word in its region, and no others", () => {
    const word = fc.stringMatching(/^[a-f]{2}\d$/);
    return fc.assert(
      fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 200, size: "max" }), word, async (words, sought) => {
        const { terms, outline } = await analysed("x.txt", words.join("\n"));
        for (const probe of [sought, ...words.slice(0, 20)]) {
          const counts = outline.regions.map(() => 0);
          terms.forEachRegion(termOf(probe), (region, count) => counts.splice(region, 1, count));
          const inRegion = ({ startLine, endLine }) =>
            words.slice(startLine - 1, endLine).filter((w) => w === probe).length;
          assert.deepEqual(counts, outline.regions.map(inRegion));
        }
      }),
    );
  });
});
