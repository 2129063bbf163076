import assert from "node:assert/strict";
import fc from "fast-check";
import { refusalData } from "../../../src/protocol/refusal.ts";
import { gives } from "./fixture.ts";

const LINES = {
  "main.js": [
    'import { g } from "./main.js";',
    "export function f(a, b = 1) { return a + b; }",
    "const g = (...a) => f(a, 2);",
    "function h(a) {\n  let b = f(a);\n  b++;\n  return b;\n}",
    "class A { f() { return f(this); } }",
    "export { f as default };",
    "f`é😀`",
    "var { a, ...b } = f;",
    "// f",
    "}",
  ],
  "main.py": [
    "from main import *",
    "def f(a, b=1):\n    return a + b",
    "g = lambda *a: f(a, b=2)",
    "def h(a):\n    b = f(a)\n    b += 1\n    return b",
    "class A(A):\n    def f(self): return f(self)",
    '__all__ = ["f"]',
    'f(f"é😀{f(1)}")',
    "a, *b = f",
    "# f",
    "  (",
  ],
};

suite("refactoring odd code", () => {
  for (const [file, lines] of Object.entries(LINES)) {
    test(`any request anywhere in ${file} gives an edit or a refusal`, async () => {
      const text = fc.constantFrom("a", "b", "f", "fresh", "", "a b", "(", "$&");
      const operation = fc.record({
        kind: fc.constantFrom(
          "rename",
          "extractFunction",
          "inlineFunction",
          "moveToFile",
          "moveFile",
          "changeSignature",
        ),
        name: text,
        to: fc.constantFrom("b", "sub/b", "[b]").map((stem) => file.replace("main", stem)),
        parameters: fc.array(
          fc.record({ name: text, from: text, value: text, default: text }, { requiredKeys: ["name"] }),
          { maxLength: 3 },
        ),
      });
      const program = fc.shuffledSubarray(lines, { minLength: 1 });
      const property = fc.asyncProperty(
        operation,
        program,
        fc.constantFrom("\n", "\r\n"),
        fc.nat(),
        async (asked, parts, lineBreak, pick) => {
          const source = `f\n${parts.join("\n")}\n`.replaceAll("\n", lineBreak);
          const names = [...source.matchAll(/\b[abfghA]\b/g)];
          const { index } = names[pick % names.length];
          const marked = `${source.slice(0, index)}«${source[index]}»${source.slice(index + 1)}`;
          await gives(asked, `//- ${file}\n${marked}`).catch((error) => assert.ok(refusalData(error), error));
        },
      );
      await fc.assert(property, { seed: 1, numRuns: 200 });
    });
  }
});
