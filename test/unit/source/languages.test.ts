import assert from "node:assert/strict";
import { qualifiedName } from "../../../src/source/outline.ts";
import { analysed } from "./support.ts";

/** Each symbol as `lines kind name`, then `< supertypes` and `> calls`. */
async function check(path: string, source: string[], expected: string[]) {
  const { symbols } = (await analysed(path, source.join("\n"))).outline;
  const described = symbols.map((symbol) =>
    [
      `${symbol.startLine}-${symbol.endLine} ${symbol.kind} ${qualifiedName(symbols, symbol)}`,
      symbol.supertypes.length > 0 ? ` < ${symbol.supertypes}` : "",
      symbol.calls.length > 0 ? ` > ${symbol.calls}` : "",
    ].join(""),
  );
  assert.deepEqual(described, expected);
}

suite("source: symbols and relations", () => {
  test("TypeScript", () =>
    check(
      "a.ts",
      [
        "export class A<in out T> extends ns.B<T> implements C {",
        "  run = () => this.step<T>();",
        "  step() { const local = new D(); }",
        "}",
        "interface I extends J<K> { m(): void }",
        "export const limit = 1, go = () => {};",
        "type U = 1; enum E {}",
        "namespace N {",
        "  export const inner = 2;",
        "}",
      ],
      [
        "1-4 class A < B,C",
        "2-2 method A.run > step",
        "3-3 method A.step > D",
        "5-5 interface I < J",
        "5-5 method I.m",
        "6-6 variable limit",
        "6-6 function go",
        "7-7 type U",
        "7-7 enum E",
        "8-10 module N",
        "9-9 variable inner",
      ],
    ));

  test("TSX", () => check("a.tsx", ["const App = () => <p>{title()}</p>;"], ["1-1 function App > title"]));

  test("JavaScript", () =>
    check(
      "a.js",
      [
        'const fs = require("fs");',
        "res.send = function () { end(); };",
        "View.prototype.render = () => {};",
        "class A extends B {}",
      ],
      ["2-2 function res.send > end", "3-3 function View.render", "4-4 class A < B"],
    ));

  test("Python", () =>
    check(
      "a.py",
      [
        "LIMIT = 1",
        "class A(m.B, metaclass=M):",
        "    @cached",
        "    async def run(self):",
        "        x = self.step()",
        "",
        "",
      ],
      ["1-1 variable LIMIT", "2-5 class A < B", "4-5 method A.run > step"],
    ));

  test("C#", () =>
    check(
      "A.cs",
      [
        "namespace N {",
        "class A : B<int>, I {",
        "#if X",
        "  int P { get; }",
        "#endif",
        "  void Run() { s.Step<int>(); }",
        "}",
        "}",
      ],
      ["1-8 module N", "2-7 class A < B,I", "4-4 property A.P", "6-6 method A.Run > Step"],
    ));

  test("Go", () =>
    check(
      "a.go",
      [
        "package a",
        "type A struct { *B; n int }",
        "func (a *A[T]) Run() { var x = fmt.Sprint() }",
        "const (",
        "\tOne = 1",
        ")",
      ],
      ["2-2 struct A < B", "3-3 method A.Run > Sprint", "5-5 variable One"],
    ));

  test("Rust", () =>
    check(
      "a.rs",
      ["trait T: U { fn f(); }", "impl<X> m::T for A<X> {", "    fn f() { parse::<X>(); log!(); }", "}"],
      ["1-1 interface T < U", "1-1 method T.f", "2-4 impl A < T", "3-3 method A.f > parse,log"],
    ));

  test("Java", () =>
    check(
      "A.java",
      ["class A extends B<T> implements C {", "  static int N = 1;", "  void run() { a.step(new D<>()); }", "}"],
      ["1-4 class A < B,C", "2-2 property A.N", "3-3 method A.run > step,D"],
    ));

  test("C", () =>
    check(
      "a.c",
      ["#define MAX 1", "struct point { int x; };", "static char **name(struct point *p) {", "  return make(p);", "}"],
      ["1-1 macro MAX", "2-2 struct point", "3-5 function name > make"],
    ));

  test("C++", () =>
    check(
      "a.hpp",
      [
        "LIB_NAMESPACE_BEGIN",
        "template<class T>",
        "class A : public B<T> {",
        "  int size() const { return count<T>(); }",
        "};",
        "void A::run() {}",
      ],
      ["3-5 class A < B", "4-4 method A.size > count", "6-6 function A::run"],
    ));

  test("Ruby", () =>
    check(
      "a.rb",
      ["class A < M::B", "  include C", "  def valid?", "    errors.empty?", "  end", "end"],
      ["1-6 class A < B,C > include", "3-5 method A.valid? > empty?"],
    ));

  test("PHP", () =>
    check(
      "a.php",
      ["<?php", "class A extends B implements C {", "  function run() { $this->step(); D::make(); }", "}"],
      ["2-4 class A < B,C", "3-3 method A.run > step,make"],
    ));

  test("Bash, also by its #! line", () =>
    check(
      "deploy",
      ["#!/usr/bin/env bash", "TARGET=x", "push() {", "  rsync a b", "}"],
      ["2-2 variable TARGET", "3-5 function push > rsync"],
    ));

  test("CSS", () => check("a.css", [".a,", ".b {", "  color: red;", "}"], ["1-4 rule .a, .b"]));

  test("JSON, to two levels, with comments", () =>
    check("a.json", ["{ // note", '  "a": {', '    "b": { "c": 1 }', "  }", "}"], ["2-4 key a", "3-3 key a.b"]));

  test("Markdown by heading, outside code fences", () =>
    check(
      "a.md",
      ["# One", "```sh", "# comment", "```", "## Two", "text", "", "Three", "====="],
      ["1-6 heading One", "5-6 heading Two", "8-9 heading Three"],
    ));

  test("Markdown, without its front matter", () =>
    check("a.md", ["--- ", "title: x", "---", "# One"], ["4-4 heading One"]));

  test("YAML by key", () =>
    check(
      "a.yml",
      ["jobs:", "  test:", "    run: x", "name: y"],
      ["1-3 key jobs", "2-3 key jobs.test", "4-4 key name"],
    ));

  test("TOML by key", () =>
    check("a.toml", ["title = 1", "[tool.x]", "a = 1", "[[bin]]"], ["1-1 key title", "2-3 key tool.x", "4-4 key bin"]));

  test("notebooks by cell", () => {
    const cells = [{ metadata: { a: { b: {} } }, source: ["x"] }, { source: [] }];
    const json = JSON.stringify({ cells, metadata: { kernel: {} } }, null, 1);
    return check("a.ipynb", [json], ["3-12 cell cell 1", "13-15 cell cell 2"]);
  });

  test("TypeScript that the grammar trips over is still understood", async () => {
    const overloads =
      "const f: {\n  <A>(a: A): Box<A>\n  /** Two. */\n  <A>(a: A, b: A): A\n} = wrap(\n  2,\n  <A>(a: A) => a\n)";
    const { facts } = await analysed("a.ts", `interface Box<in out A> {}\n${overloads}`);
    assert.deepEqual([facts.symbols, facts.syntaxErrorLine], [2, undefined]);
  });

  test("symbols survive broken syntax around and in them", async () => {
    const source = [
      "function before() {}",
      "export class Broken<T {",
      "  m( {",
      "}",
      "/*",
      "class Commented {}",
      "*/",
      "export function after() {",
      "}",
    ];
    const file = await analysed("a.ts", source.join("\n"));
    const outer = file.outline.symbols.filter(({ kind }) => kind !== "method");
    assert.deepEqual(
      outer.map(({ name, startLine }) => `${startLine} ${name}`),
      ["1 before", "2 Broken", "8 after"],
    );
    assert.equal(file.facts.syntaxErrorLine, 2);
  });
});
