// Projects that Node cannot run as they are: with JSX, components, several configs, or imports that ignore case.
import assert from "node:assert/strict";
import { gives, refuses } from "./fixture.ts";

const rename = { kind: "rename", name: "fresh" };

suite("refactoring JSX", () => {
  const card = `
//- card.jsx
"use client";
import React from "react";
export function «Card»() { return <p>{React.version}</p>; }
export const List = () => <ul />;`;

  test("a moved component takes its directive and React along, and leaves React to those that stay", async () => {
    const files = await gives({ kind: "moveToFile", to: "new.jsx" }, card);
    assert.match(files["new.jsx"], /^"use client";\n\nimport React from "react";\n\nexport function Card/);
    assert.match(files["card.jsx"], /^"use client";\nimport React from "react";\nexport const List/);
  });

  test("a component does not move to a file with another directive", () =>
    refuses({ kind: "moveToFile", to: "b.jsx" }, `${card}\n//- b.jsx\nexport const b = 1;`, /use client/));

  for (const backend of [undefined, "lsp"] as const) {
    test(`${backend ?? "tree-sitter"} makes no HTML tag of a component, and keeps the name that JSX calls`, async () => {
      await refuses(
        { ...rename, backend },
        "//- a.jsx\nconst «Card» = () => null;\nexport const a = <Card />;",
        /HTML tag/,
      );
      await refuses(
        { ...rename, backend },
        '//- a.jsx\nimport «React» from "react";\nexport const a = <p />;',
        /without naming/,
      );
    });

    test(`${backend ?? "tree-sitter"} renames nothing that a Vue component may use`, () =>
      refuses(
        { ...rename, backend },
        '//- a.js\nexport const «old» = 1;\n//- b.vue\n<script>import { old } from "./a.js";</script>',
        /b\.vue may use old/,
      ));
  }

  test("a component that is an argument stays a component", async () => {
    const files = await gives(
      { kind: "inlineFunction" },
      "//- a.jsx\nfunction «show»(View) { return <View />; }\nexport const a = (view) => show(view);",
    );
    assert.match(files["a.jsx"], /<View \/>.*\(view\)/);
  });
});

suite("uses that are easy to overlook", () => {
  const aliased = `
//- lib/a.ts
export const «old» = 1;
//- app/tsconfig.json
{ "compilerOptions": { "paths": { "@lib/*": ["../lib/*"] } } }
//- app/b.ts
import { old } from "@lib/a";
export const b = old;`;

  test("the server leaves an importer under another config to tree-sitter", async () => {
    await refuses({ ...rename, backend: "lsp" }, aliased, /cannot tell whether b\.ts:1/);
    await refuses({ kind: "moveFile", to: "lib/c.ts", backend: "lsp" }, aliased, /miss the use at app\/b\.ts:1/);
    assert.match((await gives(rename, aliased))["app/b.ts"], /^import \{ fresh \} from "@lib\/a"/);
  });

  test("an import in another case, or with its accents composed, finds its file as on Windows and macOS", async () => {
    const fixture = `//- ${"Café.js".normalize("NFD")}\nexport const «old» = 1;\n//- b.js\nimport { old } from "./café.js";`;
    assert.equal((await gives(rename, fixture))["b.js"], 'import { fresh } from "./café.js";\n');
    assert.equal(
      (await gives({ kind: "moveFile", to: "bar.js" }, fixture))["b.js"],
      'import { old } from "./bar.js";\n',
    );
  });

  test("type parameters with in and out are read, and kept", async () => {
    const types = "export interface Box<in A, /** Doc. */ out B extends Old, in out C> {}";
    const files = await gives(
      rename,
      `//- a.ts\ntype «Old» = 1;\n${types}\n//- all.ts\nexport * from "./b.ts";\nlet a = ;`,
    );
    assert.equal(files["a.ts"], `type fresh = 1;\n${types.replace("Old", "fresh")}\n`);
  });

  test("a Python importer whose lines end in CR alone is not overlooked", () =>
    refuses(rename, "//- a.py\n«old» = 1\n//- b.py\n# Old Mac.\rfrom a import old\r", /b\.py has syntax/));

  test("a file that nests too deeply is refused, and one with a syntax error is left to the server", async () => {
    const fixture = `//- a.ts\nexport const «old» = ${"[".repeat(1001)}${"]".repeat(1001)};`;
    await refuses(rename, fixture, /cannot read/);
    assert.match(
      (await gives({ ...rename, backend: "lsp" }, "//- a.ts\nexport const «old» = 1;\nlet a = ;"))["a.ts"],
      /fresh/,
    );
    assert.match(
      (await gives(rename, fixture.replace("[".repeat(10), "").replace("]".repeat(10), "")))["a.ts"],
      /fresh/,
    );
  });
});
