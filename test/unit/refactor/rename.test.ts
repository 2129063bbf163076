import { hasTools } from "../../support/project-tools.ts";
import { keeps, refuses } from "./fixture.ts";

for (const backend of [undefined, "lsp"] as const) {
  const rename = { kind: "rename", name: "fresh", backend };

  suite(`renaming in a script, by ${backend ?? "tree-sitter"}`, () => {
    test("every use changes, through barrels and namespaces, and no namesake does", () =>
      keeps(
        rename,
        `
//- lib.ts
export function old() { return 1; }
export const table = { old };
//- index.ts
export { old } from "./lib.ts";
//- star.ts
export * from "./index.ts";
//- main.ts
import * as lib from "./lib.ts";
import { old as alias } from "./index.ts";
import { «old» } from "./star.ts";
const shadow = (old: number) => old;
console.log(old(), alias(), lib.old(), Object.keys(lib.table), shadow(2));`,
        "{ old: fresh }",
        "export { fresh } from",
        "import { fresh as alias }",
        "import { fresh } from",
        "lib.fresh()",
      ));

    test("a destructured local keeps its key", () =>
      keeps(
        rename,
        `
//- main.ts
export function f({ «old» = 1 }: { old?: number }) { return { old }; }
console.log(f({ old: 2 }));`,
        "{ old: fresh = 1 }",
      ));

    for (const [what, code] of [
      ["an inner name would hide it", "const «old» = 1;\nexport const f = (fresh: number) => old + fresh;"],
      ["it would hide an outer name", "const fresh = 1;\nexport const f = («old»: number) => old + fresh;"],
      ["it would hide a global", "export const f = («old»: number) => old + fresh;"],
    ]) {
      test(`it is refused if ${what}`, () => refuses(rename, `//- main.ts\n${code}`, /already in use/));
    }
  });
}

suite("renaming a member", () => {
  const fixture = (other: string) => `
//- main.ts
export class A { «old»() { return 1; } }
class B extends A { ${other}() { return 2; } }
console.log(new B().old());`;
  const rename = { kind: "rename", name: "fresh" };

  test("the language server renames it", () =>
    keeps({ ...rename, backend: "lsp" }, fixture("other"), "new B().fresh()"));
  test("it is refused if a subclass would override it", () =>
    refuses({ ...rename, backend: "lsp" }, fixture("fresh"), /already in use/));
  test("tree-sitter renames a private one", () =>
    keeps(
      { ...rename, name: "#fresh" },
      "//- main.js\nclass A { «#old»() { return 1; } f() { return this.#old(); } }\nconsole.log(new A().f());",
      "this.#fresh()",
    ));
  test("tree-sitter does not guess at its uses", () => refuses(rename, fixture("other"), /needs types/));
});

if (hasTools("python3"))
  suite("renaming in Python", () => {
    const rename = { kind: "rename", name: "fresh" };

    test("imports, stars, __all__, globals and annotations follow", () =>
      keeps(
        rename,
        `
//- p/__init__.py
from .lib import *
//- p/lib.py
__all__ = ["old", "bump"]
«old» = 1
def bump(x: "old" = None):
    global old
    old += 1
class A:
    old = old + 1
    def f(self):
        return old, self.old, [old for old in [7]]
//- main.py
import p.lib
from p import old, bump
bump()
print(old, p.old, p.lib.old, p.lib.A().f(), dict(old=1))`,
        '["fresh", "bump"]',
        "global fresh",
        "old = fresh + 1",
        "return fresh, self.old, [old for old",
        'x: "fresh"',
      ));

    test("a parameter is renamed in keywords and closures", () =>
      keeps(
        rename,
        `
//- main.py
def f(«old»):
    def g():
        nonlocal old
        old += 1
    g()
    return f"{old}"
print(f(old=1))`,
        "f(fresh=1)",
        "nonlocal fresh",
      ));

    for (const [what, code, reason] of [
      [
        "a module that is searched by name",
        "«old» = 1\n//- b.py\nimport main\ngetattr(main, 'old')",
        /through its module/,
      ],
      [
        "a module that a variable may hold",
        "def «old»(): pass\n//- b.py\ndef f(app):\n    app.old()",
        /through its module/,
      ],
      [
        "a method's parameter that may be passed by name",
        "class A:\n    def f(self, «old»): pass\nA().f(old=1)",
        /by name/,
      ],
      ["a name that an f-string prints", "«old» = 1\nprint(f'{old=}')", /prints the name/],
    ] as const) {
      test(`${what} is refused`, () => refuses(rename, `//- main.py\n${code}`, reason));
    }
  });
