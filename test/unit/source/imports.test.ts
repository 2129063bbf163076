import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { displayPath } from "../../../src/platform/paths.ts";
import { Catalog } from "../../../src/source/catalog.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { analysed, openIndex } from "./support.ts";

/** `edges` are all the imports among `files`, as `importer > imported`. */
async function check(files: Record<string, string>, edges: string[], rootName = "project") {
  const inRoot = Object.entries(files).map(([path, text]) => [`${rootName}/${path}`, text]);
  const catalog = new Catalog(join(scratchFolder(Object.fromEntries(inRoot)), rootName));
  for (const [path, text] of Object.entries(files)) {
    catalog.set(path, "", await analysed(path, text));
    // Resolving after each file shows that later files mend earlier answers.
    catalog.imports.resolve();
  }
  const paths = Object.keys(files);
  const forwards = paths.flatMap((path) => catalog.imports.importsOf(path).map((target) => `${path} > ${target}`));
  const backwards = paths.flatMap((path) => catalog.imports.importersOf(path).map((source) => `${source} > ${path}`));
  assert.deepEqual(forwards.sort(), edges.toSorted());
  assert.deepEqual(backwards.sort(), edges.toSorted());
}

suite("source: imports", () => {
  test("TypeScript and JavaScript, by relative path", () =>
    check(
      {
        "a.ts": 'import "./b.js"; export * from "./c"; import("./d.json"); import "fs"; import "./missing";',
        "b.ts": "",
        "c/index.tsx": "",
        "c/e.cjs": 'require("."); require("../b");',
        "d.json": "{}",
        "fs.ts": "",
      },
      ["a.ts > b.ts", "a.ts > c/index.tsx", "a.ts > d.json", "c/e.cjs > c/index.tsx", "c/e.cjs > b.ts"],
    ));

  test("TypeScript, by alias and by workspace package", () =>
    check(
      {
        "app/a.ts": 'import "@/b"; import "@my/lib"; import "@my/lib/extra"; import "#own";',
        "app/tsconfig.json": '{ "extends": "../tsconfig.base" }',
        "app/package.json": '{ "imports": { "#own": "./own.js" } }',
        "app/own.ts": "",
        "tsconfig.base.json": '{ // shared\n "compilerOptions": { "paths": { "@/*": ["./shared/*"] } }, }',
        "shared/b.ts": "",
        "lib/package.json": '{ "name": "@my/lib", "main": "dist/index.js" }',
        "lib/src/index.ts": "",
        "lib/src/extra.ts": "",
      },
      ["shared/b.ts", "lib/src/index.ts", "lib/src/extra.ts", "app/own.ts"].map((path) => `app/a.ts > ${path}`),
    ));

  test("TypeScript, with inherited options and the most specific pattern, as the compiler takes them", () =>
    check(
      {
        "app/a.ts": 'import "@/b"; import "@/c.gen"; import "conditional";',
        "app/tsconfig.json": JSON.stringify({
          extends: ["./tsconfig", "../config/base"],
          compilerOptions: { paths: { "*.gen": ["wrong"], "@/*": ["*"] } },
        }),
        "app/src/b.ts": "",
        "app/src/c.gen.ts": "",
        "app/src/wrong.ts": "",
        "app/b.ts": "",
        // biome-ignore lint/suspicious/noTemplateCurlyInString: TypeScript fills this in.
        "config/base.json": '{ "compilerOptions": { "baseUrl": "${configDir}/src" } }',
        "lib/package.json": '{ "name": "conditional", "exports": { "import": "./entry.js" } }',
        "lib/entry.ts": "",
      },
      ["app/src/b.ts", "app/src/c.gen.ts", "lib/entry.ts"].map((path) => `app/a.ts > ${path}`),
    ));

  test("TypeScript, beside a manifest that is nested too deep to read", () =>
    check(
      {
        "a.ts": 'import "./b"; import "c";',
        "b.ts": "",
        "package.json": `{ "name": "c", "main": ${"[\n".repeat(20_000)}`,
      },
      ["a.ts > b.ts"],
    ));

  test("a name that macOS lists decomposed, and an include with backslashes", () =>
    check({ "a.ts": 'import "./caf\u00e9";', "cafe\u0301.ts": "", "b.c": '#include "lib\\b.h"\n', "lib/b.h": "" }, [
      "a.ts > cafe\u0301.ts",
      "b.c > lib/b.h",
    ]));

  test("Python", () =>
    check(
      {
        "tests/t.py": "from pkg import a, NAME\nimport pkg.sub.b as b",
        "src/pkg/__init__.py": "",
        "src/pkg/a.py": "import json\nfrom .sub.b import x",
        "src/pkg/json.py": "",
        "src/pkg/sub/b.py": "from .. import json",
      },
      [
        ...["__init__.py", "a.py", "sub/b.py"].map((path) => `tests/t.py > src/pkg/${path}`),
        "src/pkg/a.py > src/pkg/sub/b.py",
        "src/pkg/sub/b.py > src/pkg/json.py",
      ],
    ));

  test("Python, in a root that is the package", () =>
    check(
      { "__init__.py": "", "a.py": "from pkg.b import x\nimport pkg", "b.py": "" },
      ["a.py > b.py", "a.py > __init__.py"],
      "pkg",
    ));

  test("Go", () =>
    check(
      {
        "main.go": 'package main\nimport ("fmt"; u "example.com/m/util")',
        "util/a.go": "package util",
        "util/b.go": "package util",
        "util/a_test.go": "package util",
        "go.mod": "module example.com/m\n",
      },
      ["main.go > util/a.go", "main.go > util/b.go"],
    ));

  test("Rust", () =>
    check(
      {
        "app/src/main.rs": "mod a; use std::fmt; use my_lib::c::C;",
        "app/src/a/mod.rs": "pub mod b;",
        "app/src/a/b.rs": "use crate::{d::D, a::{self}};",
        "app/src/d.rs": "use super::Top;",
        "my-lib/src/lib.rs": "",
        "my-lib/src/c.rs": "",
      },
      [
        "app/src/main.rs > app/src/a/mod.rs",
        "app/src/main.rs > my-lib/src/c.rs",
        "app/src/a/mod.rs > app/src/a/b.rs",
        "app/src/a/b.rs > app/src/d.rs",
        "app/src/a/b.rs > app/src/a/mod.rs",
        "app/src/d.rs > app/src/main.rs",
      ],
    ));

  test("Rust, with a module that is named like a property of every object", () =>
    check({ "src/lib.rs": "mod constructor;", "src/constructor.rs": "" }, ["src/lib.rs > src/constructor.rs"]));

  test("Rust, in tests and binaries that are crates of their own", () =>
    check(
      {
        "tests/it.rs": "mod common;",
        "tests/common/mod.rs": "",
        "src/bin/tool.rs": "mod args;",
        "src/bin/args/mod.rs": "",
        "src/tests/unit.rs": "mod cases;",
        "src/tests/unit/cases.rs": "",
      },
      [
        "tests/it.rs > tests/common/mod.rs",
        "src/bin/tool.rs > src/bin/args/mod.rs",
        "src/tests/unit.rs > src/tests/unit/cases.rs",
      ],
    ));

  test("Java", () =>
    check(
      {
        "A.java": "import x.y.B; import static x.y.C.max; import x.z.*; import x.y.Gone; class A {}",
        "B.java": "package x.y; class B {}",
        "C.java": "package x.y; class C {}",
        "D.java": "package x.z; class D {}",
        "E.java": "package x.y; class E {}",
      },
      ["A.java > B.java", "A.java > C.java", "A.java > D.java"],
    ));

  test("C#", () =>
    check(
      { "A.cs": "using X.Y; using System;", "B.cs": "namespace X.Y; class B {}", "C.cs": "namespace X { class C {} }" },
      ["A.cs > B.cs"],
    ));

  test("PHP", () =>
    check(
      {
        "a.php": "<?php use App\\{B, Sub\\C as D}; require __DIR__ . '/e.php';",
        "B.php": "<?php namespace App; class B {}",
        "C.php": "<?php namespace App\\Sub; class C {}",
        "e.php": "",
      },
      ["a.php > B.php", "a.php > C.php", "a.php > e.php"],
    ));

  test("C, C++, Ruby, Bash and CSS, by path", () =>
    check(
      {
        "src/a.c": '#include "a.h"\n#include <lib/b.hpp>\n#include <stdio.h>\n',
        "src/a.h": "",
        "other/a.h": "",
        "include/lib/b.hpp": "",
        "bin/c.rb": 'require "gem/d"\nrequire_relative "../e"',
        "lib/gem/d.rb": "",
        "e.rb": "",
        "f.sh": 'source "$here/lib/g.sh"',
        "lib/g.sh": "",
        "h.css": '@import url("i.css");',
        "i.css": "",
      },
      [
        "src/a.c > src/a.h",
        "src/a.c > include/lib/b.hpp",
        "bin/c.rb > lib/gem/d.rb",
        "bin/c.rb > e.rb",
        "f.sh > lib/g.sh",
        "h.css > i.css",
      ],
    ));

  test("importers are fresh after a write, and are still known once the file is deleted", async () => {
    const { root, index, write } = await openIndex({
      "a.ts": "",
      "B.java": "package x; class B {}",
      "C.java": "import x.B;",
    });
    const importers = (...names) => index.importersOf(names.map((name) => join(root, name)));
    assert.deepEqual(await importers("a.ts", "../outside.ts"), []);
    write({ "b.ts": 'import "./a";' });
    assert.deepEqual(await importers("a.ts"), [join(root, "b.ts")]);
    for (const name of ["a.ts", "B.java"]) rmSync(join(root, name));
    assert.deepEqual(await importers("a.ts", "B.java"), [join(root, "C.java"), join(root, "b.ts")]);
  });
});

suite("source: what a change can break", () => {
  async function opened(files: Record<string, string>) {
    const { root, index, write } = await openIndex(files);
    const dependents = async (path) => (await index.importersOf([join(root, path)])).map((at) => displayPath(root, at));
    return { root, write, dependents };
  }

  test("the rest of a Go package, also after a deletion", async () => {
    const { root, dependents } = await opened({
      "p/a.go": "package p",
      "p/b.go": "package p",
      "p/a_test.go": "package p",
      "p/sub/c.go": "package sub",
    });
    assert.deepEqual(await dependents("p/a.go"), ["p/a_test.go", "p/b.go"]);
    rmSync(join(root, "p/a.go"));
    assert.deepEqual(await dependents("p/a.go"), ["p/a_test.go", "p/b.go"]);
  });

  test("the rest of a Java package or PHP namespace, and the importers of a type that was renamed", async () => {
    const { write, dependents } = await opened({
      "main/A.java": "package x; class A {}",
      "test/B.java": "package x; class B {}",
      "main/C.java": "package x.y; import x.A; class C {}",
      "main/D.java": "package x.y; class D {}",
      "loose/E.java": "class E {}",
      "loose/F.java": "class F {}",
      "G.php": "<?php namespace x; class G {}",
      "H.php": "<?php namespace x; class H {}",
    });
    assert.deepEqual(await dependents("main/A.java"), ["main/C.java", "test/B.java"]);
    assert.deepEqual(await dependents("loose/E.java"), ["loose/F.java"]);
    assert.deepEqual(await dependents("G.php"), ["H.php"]);
    write({ "main/A.java": "package z; class Renamed {}" });
    assert.deepEqual(await dependents("main/A.java"), ["main/C.java", "test/B.java"]);
  });

  test("in C#, the namespace and those inside it, and every file after a global using", async () => {
    const { write, dependents } = await opened({
      "A.cs": "namespace X.Y; class A {}",
      "B.cs": "namespace X.Y { class B {} }",
      "Inner.cs": "namespace X.Y.Z; class Inner {}",
      "Outer.cs": "namespace X; class Outer {}",
    });
    assert.deepEqual(await dependents("A.cs"), ["B.cs", "Inner.cs"]);
    write({ "Usings.cs": "global using X.Y;" });
    assert.deepEqual(await dependents("A.cs"), ["B.cs", "Inner.cs", "Outer.cs", "Usings.cs"]);
  });

  test("an alias follows a change to a file of any name that tsconfig.json extends", async () => {
    const aliasTo = (target) => JSON.stringify({ compilerOptions: { paths: { alias: [target] } } });
    const { write, dependents } = await opened({
      "tsconfig.json": '{ "extends": "./base.json" }',
      "base.json": aliasTo("./b"),
      "a.ts": 'import "alias";',
      "b.ts": "",
      "c.ts": "",
    });
    assert.deepEqual(await dependents("b.ts"), ["a.ts"]);
    write({ "base.json": aliasTo("./c") });
    assert.deepEqual([await dependents("b.ts"), await dependents("c.ts")], [[], ["a.ts"]]);
  });
});
