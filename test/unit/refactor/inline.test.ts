import { hasTools } from "../../support/project-tools.ts";
import { keeps, refuses } from "./fixture.ts";

const inline = { kind: "inlineFunction" };

suite("inlining a function of a script", () => {
  test("an expression takes its arguments, with brackets where they are needed", () =>
    keeps(
      inline,
      `
//- main.ts
/** Adds. */
function «add»(a: number, b: number = 1): number {
  return a + b;
}

const x = 2;
console.log(add(x, 3) * 2, add(x), add(add(x, 4), 5));
export {};`,
      /main.ts\nconst x = 2;\nconsole.log\(\(x \+ 3\) \* 2, x \+ 1, \(x \+ 4\) \+ 5\);/,
    ));

  test("an argument with an effect runs once, and in its turn", () =>
    keeps(
      inline,
      `
//- main.js
let n = 0;
const next = () => ++n;
const «mix» = (a, b, unused) => b * 10 + a + a;
console.log(mix(next(), next(), next()), n);
const y = mix(next(), next(), 0);
console.log(y, mix(n, next(), 0));`,
      "const a = next();",
    ));

  test("an argument is not skipped by a condition, nor read after the body has changed it", () =>
    keeps(
      inline,
      `
//- main.js
let n = 0;
function bump() { return ++n; }
function «pick»(flag, value) { return flag ? bump() + value : 0; }
console.log(pick(false, bump()), pick(true, n), n);`,
    ));

  test("locals do not clash with the caller's, nor inner names with the arguments", () =>
    keeps(
      inline,
      `
//- main.js
function «scale»(list, by) {
  const result = list.map((item) => ({ item, by }));
  return result;
}
function run(item, result) {
  const out = scale(result, item);
  return JSON.stringify([out, result]);
}
console.log(run(2, [1]));`,
      "const result2 =",
    ));

  test("a caller in another file gets what the body needs", () =>
    keeps(
      inline,
      `
//- lib/math.ts
import { base } from "./base.ts";
const RATE = 2;
export function «gross»(net: number) {
  return net * RATE + base;
}
//- lib/base.ts
export const base = 1;
//- main.ts
import { gross as g } from "./lib/math.ts";
console.log(g(3));`,
      "export const RATE",
      'import { base } from "./lib/base.ts";',
      "3 * RATE + base",
    ));

  test("a function that is also a value stays", () =>
    keeps(
      inline,
      `
//- main.js
function «twice»(a) { return a * 2; }
console.log(twice(1), [1].map(twice));`,
      "function twice",
      "log(1 * 2",
    ));

  test("early returns, async and a method argument keep their behaviour", () =>
    keeps(
      inline,
      `
//- main.js
const o = { v: 1, m() { return this?.v } }
async function «call»(f) {
  if (!f) return 0
  return f()
}
console.log("start")
call(o.m).then(console.log)`,
      ";(async function",
    ));

  test("a returned method gains no this, and two imports of the function give one import of what it needs", () =>
    keeps(
      inline,
      `
//- lib.js
export const o = { m() { return this === o; } };
export const «get» = () => o.m;
//- main.js
import * as lib from "./lib.js";
import { get } from "./lib.js";
console.log((get())(), typeof lib.get());`,
    ));

  test("a literal that is compared keeps the type that the call gave it", () =>
    keeps(
      inline,
      `
//- main.ts
const «same» = (a: string): string => a;
export const x = same("a");
console.log(x === "b");`,
    ));

  test("a type guard goes on narrowing", () =>
    keeps(
      inline,
      `
//- main.ts
function «isText»(value: unknown): value is string {
  return [typeof value][0] === "string";
}
export function f(a: string | number) {
  return isText(a) ? a.length : a;
}
console.log(f("ab"));`,
    ));

  test("a module that does something as it loads is still loaded", () =>
    keeps(
      inline,
      `
//- lib.js
console.log("loaded");
export const «one» = () => 1;
//- main.js
import { one } from "./lib.js";
console.log(one());`,
      'import "./lib.js";',
    ));

  for (const [what, code, reason] of [
    ["recursion", "function «f»(n) { return n && f(n - 1); }\nf(1);", /itself/],
    ["this", "function «f»() { return this; }\nf();", /this/],
    [
      "a name that the caller hides",
      "const k = 1;\nfunction «f»() { return k; }\nfunction g(k) { return f() + k; }",
      /something else/,
    ],
    ["a function that is assigned again", "let «f» = () => 1;\nf = () => 2;\nf();", /more than once/],
    ["a method", "class A { «f»() {} }\nnew A().f();", /needs types/],
    ["a function without calls", "function «f»() {}", /nothing in the project calls/],
  ] as const) {
    test(`${what} is refused`, () => refuses(inline, `//- main.js\n${code}`, reason));
  }

  test("a function of a module that is handed to other code is refused", () =>
    refuses(
      inline,
      `
//- lib.js
export function «f»() { return 1; }
f();
//- run.js
export const run = (plugin) => plugin.f();
//- main.js
import * as lib from "./lib.js";
import { run } from "./run.js";
run(lib);`,
      /through its module/,
    ));

  test("a function of a module that is loaded at run time is refused", () =>
    refuses(
      inline,
      `
//- lib.js
export function «f»() { return 1; }
f();
//- main.js
(await import("./lib.js")).f();`,
      /through its module/,
    ));
});

if (hasTools("python3"))
  suite("inlining a Python function", () => {
    test("keywords, defaults and precedence", () =>
      keeps(
        inline,
        `
//- main.py
def «area»(w, h=2):
    """The area."""
    return w * h


print(area(1 + 2), area(h=3, w=4) ** 2, f"{area(1)}")`,
        /main.py\nprint\(\(1 \+ 2\) \* 2, \(4 \* 3\) \*\* 2/,
      ));

    test("a body of statements gets fresh names and evaluates each argument once", () =>
      keeps(
        inline,
        `
//- lib.py
import math

def «norm»(items, scale):
    total = math.fsum(items) + len(items)
    scale += 1
    return total / scale
//- main.py
from lib import norm

def load():
    print("load")
    return [1, 2]

def run(total):
    scale = 1
    value = norm(load(), scale)
    return value, total, scale
print(run(7))`,
        "import math\n\ndef load",
        "total2 = math.fsum(items)",
      ));

    test("early returns fit a call that is returned", () =>
      keeps(
        inline,
        `
//- main.py
def «sign»(n):
    if n < 0:
        return -1
    print("not negative")

def run(a):
    return sign(a)
print(run(-1), run(1))`,
        "return None",
      ));

    for (const [what, code, reason] of [
      [
        "an argument with an effect that is used twice",
        "def «f»(a):\n    return a + a\nprint(f(input()))",
        /what runs/,
      ],
      ["a mutable default", "def «f»(a=[]):\n    return a\nb = f()", /what runs/],
      ["early returns", "def «f»(a):\n    if a:\n        return 1\n    return 2\nb = f(1)", /what runs/],
      ["a generator", "def «f»():\n    yield 1\nf()", /of its own/],
      ["a decorator", "@cache\ndef «f»():\n    return 1\nf()", /decorator/],
    ] as const) {
      test(`${what} is refused`, () => refuses(inline, `//- main.py\n${code}`, reason));
    }
  });
