import { hasTools } from "../../support/project-tools.ts";
import { keeps, refuses } from "./fixture.ts";

const symbolTo = (to: string, backend?: "lsp") => ({ kind: "moveToFile", to, backend });
const fileTo = (to: string, backend?: "lsp") => ({ kind: "moveFile", to, backend });

const SHOP = `
//- src/shop.ts
import { round } from "./round.ts";

const RATE = 2;

/** With tax. */
export function «gross»(item: { price: number }) {
  return round(item.price * RATE);
}

export const other = 1;
//- src/round.ts
export const round = (n: number) => Math.round(n);
//- src/tax.ts
export const zero = 0;
//- main.ts
import { gross as g, other } from "./src/shop.ts";
console.log(g({ price: 1.2 }), other);`;

suite("moving a symbol of a script", () => {
  for (const backend of [undefined, "lsp"] as const) {
    for (const to of ["lib/new.ts", "src/tax.ts"]) {
      test(`to ${to}, by ${backend ?? "tree-sitter"}`, () =>
        keeps(
          symbolTo(to, backend),
          SHOP,
          "export const RATE",
          /With tax. \*\/\s+export function gross/,
          `gross as g } from "./${to}"`,
        ));
    }
  }

  test("a file with no import or export yet gets one", () =>
    keeps(
      symbolTo("b.ts"),
      "//- main.ts\nfunction «f»() { return 1; }\nconsole.log(f());",
      'import { f } from "./b.ts";',
    ));

  test("a barrel, a star and a namespace go on offering it", () =>
    keeps(
      symbolTo("b.js"),
      `
//- a.js
export function «f»() { return 1; }
//- named.js
export { f as g } from "./a.js";
//- star.js
export * from "./a.js";
//- main.js
import * as a from "./a.js";
import { g } from "./named.js";
import { f } from "./star.js";
console.log(a.f(), g(), f());`,
      'export { f as g } from "./b.js";',
      'export { f } from "./b.js";',
    ));

  test("the old file imports what it still uses, and the new one stops importing it", () =>
    keeps(
      symbolTo("b.js"),
      `
//- a.js
export const «limit» = 3;
export const half = () => limit / 2;
//- b.js
import { limit } from "./a.js";
export const twice = () => limit * 2;
//- main.js
import { half } from "./a.js";
import { twice } from "./b.js";
console.log(half(), twice());`,
      'import { limit } from "./b.js";',
    ));

  for (const [what, code, reason] of [
    ["a circle that is used while it loads", "class Base {}\nexport class «A» extends Base {}\nnew A();", /each other/],
    ["a variable that is assigned again", "export let «n» = 1;\nn++;", /more than once/],
    ["a function that assigns a variable left behind", "let n = 0;\nexport function «f»() { n++; }", /assigned again/],
    ["code that asks where its file is", "export const «f» = () => import.meta.url;", /another file/],
    ["a name that the new file has", "export const «taken» = 1;", /already in use/],
  ] as const) {
    test(`${what} is refused`, () =>
      refuses(symbolTo("b.js"), `//- a.js\n${code}\n//- b.js\nexport const taken = 2;`, reason));
  }
});

suite("moving a script", () => {
  for (const backend of [undefined, "lsp"] as const) {
    test(`its imports and its importers' are mended, by ${backend ?? "tree-sitter"}`, () =>
      keeps(fileTo("lib/deep/store.ts", backend), SHOP, '"./lib/deep/store.ts"', '"../../src/round.ts"'));
  }

  test("a dynamic import and a re-export are mended", () =>
    keeps(
      fileTo("x/b.js"),
      `
//- a.js
export const «a» = 1;
//- star.js
export * from './a.js';
//- main.js
import { a } from "./star.js";
console.log(a, (await import("./a.js")).a);`,
      "'./x/b.js'",
    ));

  test("a reference to its path is mended", () =>
    keeps(
      fileTo("x/b.ts"),
      '//- a.ts\nexport const «a» = 1;\n//- main.ts\n/// <reference path="./a.ts" />\nconsole.log(1);',
      'path="./x/b.ts"',
    ));

  test("a file that finds others by its own place is refused", () =>
    refuses(fileTo("x/a.js"), '//- a.js\nexport const «a» = new URL("./data", import.meta.url);', /place of its own/));
});

const PACKAGE = `
//- shop/__init__.py
//- shop/round.py
def cents(n):
    return round(n, 2)
//- shop/price.py
"""Prices."""
import os.path
from .round import cents

RATE = 2


# With tax.
def «gross»(net):
    return cents(net * RATE), os.path.sep


def other():
    return 1
//- shop/tax.py
"""Taxes."""
ZERO = 0
//- main.py
import shop.price
from shop import price
from shop.price import (
    gross as g,
    other,
)
print(g(1.234), other(), price.other(), shop.price.other())`;

if (hasTools("python3"))
  suite("moving Python", () => {
    for (const to of ["shop/new.py", "shop/tax.py"]) {
      test(`a function goes to ${to} with its imports`, () =>
        keeps(
          symbolTo(to),
          PACKAGE,
          "# With tax.\ndef gross",
          `from shop.${to.slice(5, -3)} import gross as g`,
          '"""Prices."""\n\nRATE',
        ));
    }

    test("a module goes on offering a member that is reached through it", () =>
      keeps(
        symbolTo("b.py"),
        `
//- a.py
def «f»():
    return 1
//- main.py
import a
print(a.f())`,
        "from b import f",
      ));

    test("a circle is refused", () =>
      refuses(symbolTo("b.py"), "//- a.py\nN = 1\ndef «f»():\n    return N\ndef g():\n    return f()", /each other/));
    test("a destination that would start to load a module with effects is refused", () =>
      refuses(
        symbolTo("b.py"),
        "//- a.py\nfrom c import N\ndef «f»():\n    return N\n//- b.py\nM = 1\n//- c.py\nN = 1\nprint(N)",
        /start to load c/,
      ));
    test("a name in a dotted string is refused", () =>
      refuses(symbolTo("b.py"), '//- a.py\ndef «f»():\n    pass\n//- main.py\nHOOK = "a.f"', /in a string/));

    test("a module moves, with every way of importing it", () =>
      keeps(
        fileTo("shop/deep/cost.py"),
        `${PACKAGE}\n//- shop/deep/__init__.py\n`,
        "from shop.deep import cost as price",
        "shop.deep.cost.other()",
        "from ..round import cents",
      ));
    test("a module in a dotted string is refused", () =>
      refuses(fileTo("p/c.py"), '//- p/__init__.py\n//- p/a.py\n«x» = 1\n//- main.py\nAPPS = ["p.a"]', /in a string/));
  });
