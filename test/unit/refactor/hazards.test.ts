// Programs on which the obvious edit changes what runs. Each backend must keep the behaviour or say why it cannot.
import { hasTools } from "../../support/project-tools.ts";
import { keeps, refuses } from "./fixture.ts";

const KEPT = "kept";

function hazard(
  title: string,
  operation: { kind: string },
  outcomes: Partial<Record<"syntax" | "server", RegExp | typeof KEPT>>,
  fixture: string,
) {
  if (fixture.includes("//- main.py") && !hasTools("python3")) return;
  for (const [by, outcome] of Object.entries(outcomes)) {
    const asked = { ...operation, backend: by === "server" ? ("lsp" as const) : undefined };
    test(`${title}: ${outcome === KEPT ? "kept" : "refused"} by the ${by}`, () =>
      outcome === KEPT ? keeps(asked, fixture) : refuses(asked, fixture, outcome));
  }
}

suite("hazards of extracting", () => {
  hazard(
    "a strict function",
    { kind: "extractFunction", name: "fresh" },
    { syntax: KEPT, server: /strict mode/ },
    `
//- main.cjs
function f(o) {
  "use strict";
  try {
    «o.x = 2;»
  } catch { return "threw"; }
  return "quiet";
}
console.log(f(Object.freeze({ x: 1 })));`,
  );

  hazard(
    "a destructuring assignment",
    { kind: "extractFunction", name: "fresh" },
    { syntax: KEPT, server: /lose what/ },
    `
//- main.js
function f(p) {
  let a = 0, b = 0;
  «[a, b] = p;»
  return a + b;
}
console.log(f([1,2]));`,
  );

  hazard(
    "a loop that assigns",
    { kind: "extractFunction", name: "fresh" },
    { server: /lose what/ },
    `
//- main.js
function f(p) {
  let a = 0;
  «for (a of p) console.log(a);»
  return a;
}
console.log(f([1,2]));`,
  );

  hazard(
    "a loop that waits",
    { kind: "extractFunction", name: "fresh" },
    { syntax: KEPT, server: /not wait/ },
    `
//- main.js
async function f(p) {
  «for await (const x of p) console.log(x);»
  console.log("end");
}
await f([1,2]);`,
  );

  hazard(
    "this in JavaScript",
    { kind: "extractFunction", name: "fresh" },
    { syntax: KEPT, server: /use this/ },
    `
//- main.js
const o = { n: 1, f() {
  «const g = () => this.n;
  console.log(g());»
} };
o.f();`,
  );

  hazard(
    "a method of the base class",
    { kind: "extractFunction", name: "run" },
    { server: /related class/ },
    `
//- main.js
class B { run() { return "base"; } }
class A extends B { n = 1; f() {
  «console.log(this.n);»
} }
const a = new A(); a.f(); console.log(a.run());`,
  );

  hazard(
    "a statement above without a semicolon",
    { kind: "extractFunction", name: "fresh" },
    { server: /no semicolon/ },
    `
//- main.js
function f(a, b) {
  console.log(a)
  «a = 2
  b = 3»
  return a + b
}
console.log(f(1, 1))`,
  );

  hazard(
    "a function that calls itself",
    { kind: "extractFunction", name: "fresh" },
    { syntax: KEPT, server: /before that has its value/ },
    `
//- main.js
function f(i) {
  «const g = (n) => n ? g(n - 1) : i;»
  return g(2);
}
console.log(f(1));`,
  );

  hazard(
    "a with that swallows an error",
    { kind: "extractFunction", name: "fresh" },
    { syntax: KEPT },
    `
//- main.py
from contextlib import suppress
def f(c):
    x = 0
    «x = 1»
    with suppress(ValueError):
        x = int(c)
    return x
print(f("a"), f("5"))`,
  );

  hazard(
    "a look at the call stack",
    { kind: "extractFunction", name: "fresh" },
    { syntax: /own scope/ },
    `
//- main.py
import sys
def f():
    «name = sys._getframe().f_code.co_name»
    return name
print(f())`,
  );
});

suite("hazards of inlining", () => {
  hazard(
    "an import that an argument changes",
    { kind: "inlineFunction" },
    { syntax: KEPT },
    `
//- lib.js
export let count = 0;
export function bump() { return ++count; }
//- main.js
import { count, bump } from "./lib.js";
function «f»(v) { return count + v; }
console.log(f(bump()));`,
  );

  hazard(
    "a call as part of a constructor",
    { kind: "inlineFunction" },
    { syntax: KEPT },
    `
//- main.js
const get = () => ({ Y: class { v = 1; } });
function «f»(x) { return new x.Y(); }
console.log(f(get()));`,
  );

  hazard(
    "arguments in another function",
    { kind: "inlineFunction" },
    { syntax: KEPT },
    `
//- main.js
function «f»(x) { return function () { return x.length; }; }
function g() { return f(arguments); }
console.log(g(1,2)());`,
  );

  hazard(
    "a variable that is set after the call",
    { kind: "inlineFunction" },
    { syntax: KEPT },
    `
//- main.js
function «f»(x) { return () => x; }
const g = f(v);
var v = 1;
console.log(g());`,
  );

  hazard(
    "a default export that starts with a function",
    { kind: "inlineFunction" },
    { syntax: KEPT },
    `
//- lib.js
function «f»() { return function () { return 1; }(); }
export default f();
//- main.js
import v from "./lib.js";
console.log(v);`,
  );

  hazard(
    "a write that would become strict",
    { kind: "inlineFunction" },
    { syntax: /strict mode/ },
    `
//- main.cjs
function «f»(o) { return o.x = 2; }
class A { m() { return f(Object.freeze({x:1})); } }
console.log(new A().m());`,
  );

  hazard(
    "a function that is patched",
    { kind: "inlineFunction" },
    { syntax: /may replace helper/ },
    `
//- lib.py
def «helper»():
    return 1
def run():
    return helper()
//- main.py
import lib
lib.helper = lambda: 2
print(lib.run())`,
  );

  hazard(
    "a variable that is patched",
    { kind: "inlineFunction" },
    { syntax: /may replace RATE/ },
    `
//- lib.py
RATE = 1
def «price»(n):
    return n * RATE
//- main.py
import lib
from lib import price
lib.RATE = 5
print(price(2))`,
  );

  hazard(
    "a call whose text is printed",
    { kind: "inlineFunction" },
    { syntax: /prints the text/ },
    `
//- main.py
def «f»(a):
    return a + 1
print(f"{f(1)=}")`,
  );

  hazard(
    "a global that an argument assigns",
    { kind: "inlineFunction" },
    { syntax: /change in what runs/ },
    `
//- main.py
def «f»(a, b):
    return b, a
def set():
    global x
    x = object()
    return 1
set()
old = x
print(f(x, set())[1] is old)`,
  );

  hazard(
    "a star behind a keyword",
    { kind: "inlineFunction" },
    { syntax: /change in what runs/ },
    `
//- main.py
def g(*a, k): return a, k
def «f»(a, b):
    return g(k=a, *b)
def n(v):
    print(v); return [v]
print(f(n(1), n(2)))`,
  );

  hazard(
    "a local that a star would carry off",
    { kind: "inlineFunction" },
    { syntax: /change in what runs/ },
    `
//- lib.py
def «f»(a):
    name = a + 1
    return name
r = f(1)
//- main.py
name = "mine"
from lib import *
print(name, r)`,
  );
});

suite("hazards of renaming", () => {
  hazard(
    "an alias that is exported",
    { kind: "rename", name: "fresh" },
    { syntax: KEPT, server: KEPT },
    `
//- lib.js
export const a = 1;
//- mid.js
import { a as «b» } from "./lib.js";
export { b };
//- main.js
import { b } from "./mid.js";
console.log(b);`,
  );

  hazard(
    "a default that cannot see the body",
    { kind: "rename", name: "fresh" },
    { syntax: KEPT, server: /miss the use at main.js:2/ },
    `
//- main.js
const «old» = 1;
function f(a = old) { const old = 2; return a + old; }
console.log(f());`,
  );

  hazard(
    "a computed name beside a parameter",
    { kind: "rename", name: "fresh" },
    { syntax: KEPT },
    `
//- main.js
const «old» = "k";
class A { [old](old) { return old; } }
console.log(new A().k(1));`,
  );

  hazard(
    "a function that is called outside its block",
    { kind: "rename", name: "fresh" },
    { syntax: /outside its block/, server: /outside its block/ },
    `
//- main.cjs
if (true) { function «old»() { return 1; } }
console.log(old());`,
  );

  hazard(
    "a name in eval",
    { kind: "rename", name: "fresh" },
    { syntax: /by their names/, server: /by their names/ },
    `
//- main.js
const «old» = 1;
console.log(eval("old"));`,
  );

  hazard(
    "a member of an untyped value",
    { kind: "rename", name: "fresh" },
    { server: /cannot tell whether main.js:2/ },
    `
//- main.js
class A { «old»() { return 1; } }
function use(a) { return a.old(); }
console.log(use(new A()));`,
  );

  hazard(
    "an untyped destructuring",
    { kind: "rename", name: "fresh" },
    { server: /cannot tell whether main.js:2/ },
    `
//- main.js
const o = { «old»: 1 };
function use({ old }) { return old; }
console.log(use(o));`,
  );

  hazard(
    "a member that is tested with in",
    { kind: "rename", name: "fresh" },
    { server: /cannot tell whether main.js:2/ },
    `
//- main.js
class A { «old»() { return 1; } }
console.log(new A()["old"](), "old" in new A());`,
  );

  hazard(
    "a library's hook",
    { kind: "rename", name: "fresh" },
    { syntax: /may override/ },
    `
//- main.js
import { Readable } from "node:stream";
class A extends Readable { «_read»() { this.push(null); } }
new A().on("end", () => console.log("end")).resume();`,
  );

  hazard(
    "a name that another star brings",
    { kind: "rename", name: "fresh" },
    { server: /with a star/ },
    `
//- a.js
export const «old» = 1;
//- b.js
export const fresh = 2;
//- all.js
export * from "./a.js";
export * from "./b.js";
//- main.js
import * as all from "./all.js";
console.log(all.fresh, all.old);`,
  );

  hazard(
    "a keyword",
    { kind: "rename", name: "class" },
    { server: /not a valid name/ },
    `
//- main.js
const «old» = 1;
console.log(old);`,
  );

  hazard(
    "one of CommonJS's names",
    { kind: "rename", name: "require" },
    { syntax: /CommonJS/ },
    `
//- main.cjs
const «old» = 1;
console.log(old);`,
  );

  hazard(
    "a private field made public",
    { kind: "rename", name: "fresh" },
    { server: /different kinds/ },
    `
//- main.js
class A { «#old» = 1; m() { return this.#old + (#old in this); } }
console.log(new A().m());`,
  );

  hazard(
    "a Python alias that is imported",
    { kind: "rename", name: "fresh" },
    { syntax: /may import b/ },
    `
//- mid.py
from os import sep as «b»
//- main.py
from mid import b
print(b)`,
  );

  hazard(
    "a Python library's hook",
    { kind: "rename", name: "fresh" },
    { syntax: /may override/ },
    `
//- main.py
import textwrap
class A(textwrap.TextWrapper):
    def «_split»(self, text): return ["x"]
print(A().wrap("a b"))`,
  );

  hazard(
    "two spellings of one Python name",
    { kind: "rename", name: "fresh" },
    { syntax: /same name/ },
    `
//- main.py
«µ» = 1
print(μ)`,
  );

  hazard(
    "a class that adds to a global",
    { kind: "rename", name: "fresh" },
    { syntax: /assigns another/ },
    `
//- main.py
«old» = 1
class A:
    old += 1
print(A.old)`,
  );

  hazard(
    "a mangled name",
    { kind: "rename", name: "fresh" },
    { syntax: /_A__old/ },
    `
//- main.py
class A:
    def «__old»(self): return 1
    def m(self): return self.__old()
print(A()._A__old())`,
  );

  hazard(
    "getattr on a module",
    { kind: "rename", name: "fresh" },
    { syntax: /through its module/ },
    `
//- lib.py
def «old»(): return 1
//- main.py
import importlib
print(getattr(importlib.import_module("lib"), "old")())`,
  );

  hazard(
    "a built-in that is hidden later",
    { kind: "rename", name: "fresh" },
    { syntax: /built-in or imported/ },
    `
//- main.py
print(len("a"))
«len» = 3
print(len)`,
  );
});

suite("hazards of moving a symbol", () => {
  hazard(
    "a value read before a change",
    { kind: "moveToFile", to: "b.js" },
    { syntax: /at another time/ },
    `
//- a.js
export const list = [];
export const «size» = list.length;
list.push(1);
//- main.js
import { size } from "./a.js";
console.log(size);`,
  );

  hazard(
    "a variable read before it is assigned again",
    { kind: "moveToFile", to: "b.js" },
    { syntax: /at another time/, server: /at another time/ },
    `
//- a.js
let n = 1;
export const «first» = n;
n = 2;
//- main.js
import { first } from "./a.js";
console.log(first);`,
  );

  hazard(
    "an import that is there for its effect",
    { kind: "moveToFile", to: "b.js" },
    { syntax: KEPT, server: /as it loads/ },
    `
//- poly.js
globalThis.P = 1;
//- a.js
import "./poly.js";
export function «f»() { return globalThis.P; }
//- main.js
import { f } from "./a.js";
console.log(f());`,
  );

  hazard(
    "a name that another star brings",
    { kind: "moveToFile", to: "b.js" },
    { syntax: /with a star/, server: /with a star/ },
    `
//- a.js
export const «v» = 1;
//- b.js
export const w = 1;
//- c.js
export const v = 2;
//- all.js
export * from "./b.js";
export * from "./c.js";
//- main.js
import { v } from "./all.js";
console.log(v);`,
  );

  hazard(
    "an asset",
    { kind: "moveToFile", to: "sub/b.js" },
    { syntax: KEPT, server: /mend the path/ },
    `
//- d.json
{"a":1}
//- a.js
import d from "./d.json" with { type: "json" };
export function «f»() { return d.a; }
//- main.js
import { f } from "./a.js";
console.log(f());`,
  );

  hazard(
    "a re-export",
    { kind: "moveToFile", to: "b.js" },
    { server: /miss the use at index.js:1/ },
    `
//- a.js
export function «f»() { return 1; }
export const k = 1;
//- index.js
export { f, k } from "./a.js";
//- main.js
import { f } from "./index.js";
console.log(f());`,
  );

  hazard(
    "a project with no import to take after",
    { kind: "moveToFile", to: "b.js" },
    { server: KEPT },
    `
//- a.js
function «f»() { return 1; }
export { f as g };
//- main.js
import { g } from "./a.js";
console.log(g());`,
  );

  hazard(
    "a shorthand property",
    { kind: "moveToFile", to: "b.js" },
    { server: /overlook the k/ },
    `
//- a.js
const k = 1;
export function «f»() { return { k }; }
//- main.js
import { f } from "./a.js";
console.log(f());`,
  );

  hazard(
    "an alias for what the other file imports",
    { kind: "moveToFile", to: "b.js" },
    { syntax: KEPT, server: /alias one/ },
    `
//- c.js
export const k = 1;
export default 5;
//- a.js
import five, { k as one } from "./c.js";
import * as all from "./c.js";
export function «f»() { return one + five + all.k; }
//- b.js
import { k } from "./c.js";
export const z = k;
//- main.js
import { f } from "./a.js";
console.log(f());`,
  );

  hazard(
    "a destructured variable",
    { kind: "moveToFile", to: "b.js" },
    { syntax: KEPT, server: /not export k/ },
    `
//- a.js
const { k, j } = { k: 1, j: 2 };
export function «f»() { return k; }
//- main.js
import { f } from "./a.js";
console.log(f());`,
  );

  hazard(
    "a value that needs what runs first",
    { kind: "moveToFile", to: "b.py" },
    { syntax: /does first/ },
    `
//- main.py
import os
os.environ["K"] = "1"
«KEY» = os.environ.get("K")
print(KEY)`,
  );

  hazard(
    "a file that runs as a script",
    { kind: "moveToFile", to: "main.py" },
    { syntax: KEPT },
    `
//- lib.py
def «helper»(): return 1
//- main.py
from lib import helper
def run(): print(helper())
if __name__ == "__main__":
    run()`,
  );

  hazard(
    "a variable that is patched",
    { kind: "moveToFile", to: "b.py" },
    { syntax: /may replace RATE/ },
    `
//- lib.py
RATE = 1
def «price»(n): return n * RATE
//- main.py
import lib
from lib import price
lib.RATE = 5
print(price(2))`,
  );

  hazard(
    "a name that a star would replace",
    { kind: "moveToFile", to: "b.py" },
    { syntax: /with a star/ },
    `
//- lib.py
def «name»(): return "lib"
//- b.py
x = 1
//- main.py
def name(): return "mine"
from b import *
print(name())`,
  );
});

suite("hazards of moving a file", () => {
  hazard(
    "an asset",
    { kind: "moveFile", to: "sub/a.js" },
    { syntax: KEPT, server: /miss the use at a.js:1/ },
    `
//- d.json
{"a":1}
//- a.js
«»import d from "./d.json" with { type: "json" };
export const v = d.a;
//- main.js
import { v } from "./a.js";
console.log(v);`,
  );

  hazard(
    "require.resolve",
    { kind: "moveFile", to: "sub/a.cjs" },
    { syntax: KEPT, server: /miss the use at main.cjs:1/ },
    `
//- a.cjs
«»exports.v = 1;
//- main.cjs
console.log(require(require.resolve("./a.cjs")).v, require("./a.cjs").v);`,
  );

  hazard(
    "a worker",
    { kind: "moveFile", to: "sub/w.js" },
    { syntax: /in a string/, server: /in a string/ },
    `
//- w.js
«»console.log("w");
//- main.js
import { Worker } from "node:worker_threads";
new Worker(new URL("./w.js", import.meta.url));`,
  );

  hazard(
    "another type of package",
    { kind: "moveFile", to: "old/a.js" },
    { syntax: /another "type"/ },
    `
//- old/package.json
{ "type": "commonjs" }
//- a.js
«»export const v = 1;
//- main.js
import { v } from "./a.js";
console.log(v);`,
  );

  hazard(
    "a path in package.json",
    { kind: "moveFile", to: "sub/a.js" },
    { syntax: /package.json names it/, server: /package.json names it/ },
    `
//- package.json
{ "type": "module", "imports": { "#a": "./a.js" } }
//- a.js
«»export const v = 1;
//- main.js
import { v } from "#a";
console.log(v);`,
  );

  hazard(
    "a library's name",
    { kind: "moveFile", to: "json.py" },
    { syntax: /would hide/ },
    `
//- a.py
«»v = 1
//- main.py
import json
from a import v
print(json.dumps(v))`,
  );

  hazard(
    "a module that is loaded by name",
    { kind: "moveFile", to: "b.py" },
    { syntax: /in a string/ },
    `
//- a.py
«»v = 1
//- main.py
import importlib
print(importlib.import_module("a").v)`,
  );
});

suite("hazards of changing a signature", () => {
  hazard(
    "a default that does not exist",
    { kind: "changeSignature", parameters: [{ name: "a" }, { name: "b", default: "MISSING" }] },
    { syntax: /not defined/ },
    `
//- main.py
def «f»(a): return a
print(f(1))`,
  );

  hazard(
    "an assignment that becomes a keyword",
    { kind: "changeSignature", parameters: [{ name: "b" }, { name: "a" }] },
    { syntax: KEPT },
    `
//- main.py
def «f»(a, b): return a, b
def n(v): print(v); return v
print(f(x := n(1), n(2)))`,
  );

  hazard(
    "a method that the language calls",
    { kind: "changeSignature", parameters: [{ name: "x", value: "0" }, { name: "key" }] },
    { syntax: /name alone/ },
    `
//- main.js
class A { «toJSON»(key) { return key; } }
console.log(JSON.stringify({ k: new A() }));`,
  );
});
