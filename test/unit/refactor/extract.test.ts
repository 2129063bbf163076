import { hasTools } from "../../support/project-tools.ts";
import { keeps, refuses } from "./fixture.ts";

const extract = { kind: "extractFunction", name: "part" };
const byServer = { ...extract, backend: "lsp" } as const;

suite("extracting a function from a script", () => {
  test("inputs become typed parameters and outputs come back", () =>
    keeps(
      extract,
      `
//- main.ts
export function total(prices: number[], rate: number) {
  «// The sum comes first.
  let sum = 0;
  for (const price of prices) sum += price;
  const tax = sum * rate;»
  return sum + tax;
}
console.log(total([1, 2], 0.5));`,
      "let { sum, tax } = part(prices, rate);",
      "function part(prices: number[], rate: number) {\n  // The sum",
    ));

  test("an assigned variable is handed back, also without semicolons", () =>
    keeps(
      extract,
      `
//- main.js
function f(a, b) {
  console.log(a)
  «a += 1
  b += a»
  return [a, b]
}
console.log(f(1, 2))`,
      ";({ a, b } = part(a, b))",
    ));

  test("a variable shared with a closure stays shared", () =>
    keeps(
      extract,
      `
//- main.js
function f() {
  let n = 1;
  const later = [];
  «later.push(() => n);»
  n = 2;
  return later[0]();
}
console.log(f());`,
      "const part = () => {",
    ));

  test("a variable that has no value yet is not read early", () =>
    keeps(
      extract,
      `
//- main.js
function f() {
  const run = (now) => {
    «if (!now) console.log(handle);»
  };
  const handle = [run(true)];
  run(false);
}
f();`,
    ));

  test("assignments before an error survive it", () =>
    keeps(
      extract,
      `
//- main.js
function f() {
  let step = 0;
  try {
    «step = 1;
    JSON.parse("{");»
  } catch {}
  return step;
}
console.log(f());`,
    ));

  test("this, await, a return and a template keep their meaning", () =>
    keeps(
      extract,
      `
//- main.js
class A {
  #x = 1;
  async f(y) {
    «const z = await y;
    return \`a
    \${this.#x + z}\`;»
  }
}
console.log(await new A().f(2));`,
      "return await part();",
    ));

  test("lines at the top level can be extracted", () =>
    keeps(
      extract,
      `
//- main.js
const a = 1;
«const b = a + 1;
console.log(b);»
console.log(a, b);`,
      "const b = part();",
    ));

  test("lines that always throw still end their branch", () =>
    keeps(
      extract,
      `
//- main.ts
export function f(n: number): number {
  if (n < 0) {
    «throw new Error("negative");»
  }
  return n;
}
console.log(f(1));`,
      "function part(): never",
    ));

  test("a narrowed parameter stays narrowed", () =>
    keeps(
      extract,
      `
//- main.ts
export function f(name: string | undefined) {
  if (name) {
    «console.log(name.length);»
  }
}
f("ab");`,
    ));

  for (const [what, lines, reason] of [
    ["a return on some paths", "«if (a) return 1;»\n  return 2;", /some paths/],
    ["a break out of the lines", "for (;;) {\n«break;»\n}", /jumps out/],
    ["a yield", "«yield a;»", /yields/],
    ["half a statement", "«if (a) {»\n  a();\n}", /whole statements/],
    ["a name in use", "const part = 1;\n«a(part);»", /already in use/],
    ["a var that is used later", "«var b = a;»\nreturn b;", /outlives/],
    ["a direct eval", "«const b = 1;»\neval('b');", /by their names/],
    ["a promise that would come back awaited", "«await a;\nconst b = a();»\nb.then(a);", /promise/],
  ] as const) {
    test(`${what} is refused`, () => refuses(extract, `//- main.js\nasync function* f(a) {\n${lines}\n}`, reason));
  }

  test("a narrowing that would be lost is refused without a type check", () =>
    refuses(
      extract,
      `
//- main.ts
export function f(a: { b?: string }) {
  if (a.b) {
    «console.log(a.b.length);»
  }
}`,
      /narrowed/,
    ));

  test("the language server's function gets the name that was asked for", () =>
    keeps(
      byServer,
      `
//- main.ts
export function f(a: number) {
  «const b = a * 2;»
  return b;
}
console.log(f(2));`,
      "const b = part(a);",
      "function part(a: number)",
    ));

  test("the language server is not trusted to hand back a promise", () =>
    refuses(
      byServer,
      `
//- main.ts
export async function f(p: Promise<number>) {
  «await p;
  p = Promise.resolve(2);»
  return [p];
}`,
      /both wait and assign/,
    ));

  test("the language server is not trusted to copy a variable that a closure shares", () =>
    refuses(
      byServer,
      `
//- main.ts
export function f(later: (() => number)[]) {
  let n = 1;
  «later.push(() => n);»
  n = 2;
}`,
      /closure/,
    ));
});

if (hasTools("python3"))
  suite("extracting a function from Python", () => {
    test("inputs, outputs and multi-line strings", () =>
      keeps(
        extract,
        `
//- main.py
class A:
    rate = 2

    def total(self, prices):
        if prices:
            «total = sum(p * self.rate for p in prices)  # gross
            unused = 1
            label = """a
            b"""»
            return total, label
print(A().total([1, 2]))`,
        "total, label = part(self, prices)",
        "def part(self, prices):",
      ));

    test("a variable assigned on one branch keeps its earlier value", () =>
      keeps(
        extract,
        `
//- main.py
def f(a):
    b = 0
    «if a:
        b = 1»
    return b
print(f(0), f(1))`,
        "b = part(a, b)",
      ));

    test("a value is carried to the loop's next round", () =>
      keeps(
        extract,
        `
//- main.py
def f():
    last = None
    for n in range(3):
        print(last)
        «last = n * 2»
f()`,
        "last = part(n)",
      ));

    test("await, a return and a global", () =>
      keeps(
        extract,
        `
//- main.py
import asyncio
count = 0
async def f(a):
    global count
    «count += await asyncio.sleep(0, a)
    return count»
print(asyncio.run(f(2)), count)`,
        "return await part(a)",
        "global count\n    count +=",
      ));

    test("lines at the top level assign globals", () =>
      keeps(
        extract,
        `
//- main.py
a = 1
«b = a + 1»
print(b)`,
        "global b",
      ));

    for (const [what, lines, reason] of [
      [
        "a variable that may have no value",
        "if a:\n            b = 1\n        «if a:\n            print(b)»",
        /no value/,
      ],
      ["an output that may have no value", "«for b in a:\n            pass»\n        print(b)", /no value/],
      ["super()", "«super().f()»", /its class/],
      ["a mangled name", "«self.__b = 1»", /its class/],
      [
        "a closure over a later assignment",
        "b = 1\n        «g = lambda: b»\n        b = 2\n        return g",
        /closure/,
      ],
      ["locals()", "«b = 1»\n        return locals()", /by their names/],
      [
        "an assignment that a handler reads",
        "b = 0\n        try:\n            «b = 1\n            a()»\n        except Exception:\n            print(b)",
        /would lose/,
      ],
      ["a del", "b = 1\n        «del b»", /no value/],
    ] as const) {
      test(`${what} is refused`, () =>
        refuses(extract, `//- main.py\nclass A:\n    def f(self, a):\n        ${lines}`, reason));
    }
  });
