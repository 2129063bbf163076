import { hasTools } from "../../support/project-tools.ts";
import { keeps, refuses } from "./fixture.ts";

const to = (...parameters: (string | object)[]) => ({
  kind: "changeSignature",
  parameters: parameters.map((name) => (typeof name === "string" ? { name } : name)),
});

suite("changing a script's signature", () => {
  test("parameters are added, removed, reordered and renamed in every file", () =>
    keeps(
      to("b", { name: "first", from: "a" }, { name: "c", type: "boolean", value: "true" }),
      `
//- lib.ts
export function «f»(a: number, gone: string, b: number) {
  return { a, b };
}
//- main.ts
import * as lib from "./lib.ts";
import { f as g } from "./lib.ts";
console.log(lib.f(1, "x", 2), g(
  g(3, "y", 4).a,
  "z",
  5,
));`,
      "f(b: number, first: number, c: boolean)",
      "{ a: first, b }",
      "lib.f(2, 1, true)",
      "  5,\n  g(4, 3, true).a,\n  true,\n",
    ));

  test("a skipped optional argument becomes undefined, and a rest stays last", () =>
    keeps(
      to("a", "c", "b", "rest"),
      `
//- main.js
const «f» = (a, b = 2, c = 3, ...rest) => [a, b, c, rest];
console.log(f(1), f(1, 5), f(1, 5, 6, 7, 8));`,
      "f(1), f(1, undefined, 5), f(1, 6, 5, 7, 8)",
    ));

  test("overloads follow the implementation", () =>
    keeps(
      to("a", "b", { name: "c", type: "number", default: "0" }),
      `
//- main.ts
export function f(a: string): string;
export function f(a: number, b: number): number;
export function «f»(a: any, b?: number) { return b ? a + b : a; }
console.log(f("a"), f(1, 2));`,
      "f(a: string): string",
      "f(a: number, b: number, c?: number)",
    ));

  test("a method that only its class calls needs no types", () =>
    keeps(
      to("b", "a"),
      `
//- main.js
class A {
  «minus»(a, b) { return a - b; }
  run() { return [1].map((n) => this.minus(n, 3)); }
}
console.log(new A().run());`,
      "this.minus(3, n)",
    ));

  test("a method that may be called on anything is refused", () =>
    refuses(to("b", "a"), "//- main.js\nclass A { «f»(a, b) {} }\nexport const g = (x) => x.f(1, 2);", /needs types/));

  for (const [what, parameters, code, reason] of [
    ["removing a parameter in use", ["b"], "", /is used/],
    ["dropping an argument with an effect", ["a"], "f(1, g());", /no longer evaluate/],
    ["swapping arguments with effects", ["b", "a"], "f(g(), g());", /earlier/],
    [
      "swapping a variable past a call that assigns it",
      ["b", "a"],
      "let n; const g = () => n++; f(n, g());",
      /earlier/,
    ],
    ["a spread", ["b", "a"], "f(...[1, 2]);", /spreads/],
    ["a function that is a value", ["b", "a"], "[1].map(f);", /as a value/],
    ["a new parameter without a value", ["a", "b", "c"], "", /needs a value/],
    ["a new parameter that would hide a name", ["a", "b", { name: "Math", value: "1" }], "", /already in use/],
    ["a value that a call cannot see", ["a", "b", { name: "c", value: "nowhere" }], "f(1, 2);", /not defined/],
  ] as const) {
    test(`${what} is refused`, () =>
      refuses(to(...parameters), `//- main.js\nfunction «f»(a, b) { return Math.abs(a); }\n${code}`, reason));
  }
});

if (hasTools("python3"))
  suite("changing a Python signature", () => {
    test("keywords are renamed, and keep arguments with effects in order", () =>
      keeps(
        to("b", { name: "first", from: "a" }, { name: "c", default: "0" }, "k"),
        `
//- lib.py
def «f»(a, b, gone=None, *, k=1):
    return a, b, k
//- main.py
from lib import f
n = iter(range(9))
print(f(1, 2), f(1, b=2, gone=3), f(b=2, a=1, k=5), f(next(n), next(n)))`,
        "def f(b, first, c=0, *, k=1)",
        "f(2, 1), f(first=1, b=2), f(b=2, first=1, k=5), f(first=next(n), b=next(n))",
      ));

    test("a parameter goes in front of a spread", () =>
      keeps(
        to({ name: "z", value: "None" }, "a", "rest", "more"),
        `
//- main.py
def «f»(a, *rest, **more):
    return a, rest, more
print(f(1, *[2], x=3), f(1, 2, 3), f(x for x in [])[1])`,
        "f(None, 1, *[2], x=3)",
      ));

    test("a method keeps its self", () =>
      keeps(
        to("b", "a"),
        `
//- main.py
class A:
    def «minus»(self, a, b):
        return a - b

    def run(self):
        return self.minus(1, 3)
print(A().run())`,
        "minus(self, b, a)",
        "self.minus(3, 1)",
      ));

    test("a required parameter after an optional one is refused", () =>
      refuses(to("b", "a"), "//- main.py\ndef «f»(a, b=1):\n    pass", /cannot come after/));
    test("renaming what a dictionary may pass is refused", () =>
      refuses(to({ name: "b", from: "a" }), "//- main.py\ndef «f»(a):\n    pass\nf(**{'a': 1})", /spreads/));
  });
