import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { ROOT } from "../../scripts/toolbox.mjs";
import { METHODS } from "../../src/protocol/methods.ts";
import { SECTIONS } from "../../src/settings/schema.ts";
import { TOOLS } from "../../src/tools/all.ts";

const page = (name: string) => readFileSync(join(ROOT, "docs", name), "utf8");
const cell = (text: string) => text.replaceAll("|", "\\|");

/** The formatter lines up the columns of a table. */
const unpadded = (text: string) => text.replace(/ +/g, "").replace(/-{3,}/g, "---");

/** The part of a page between its `generated` marks must be `text`. With UPDATE_DOCS=1 it is made so. */
function assertGenerated(name: string, text: string) {
  const expected = page(name).replace(
    /(?<=<!-- generated -->\n)[\s\S]*(?=<!-- end generated -->)/,
    () => `\n${text}\n\n`,
  );
  if (process.env.UPDATE_DOCS) writeFileSync(join(ROOT, "docs", name), expected);
  assert.ok(
    unpadded(page(name)).includes(unpadded(text)),
    `docs/${name} is out of date. Run this test with UPDATE_DOCS=1.`,
  );
}

suite("docs", () => {
  test("the settings reference is the schema", () => {
    const notes = { user: " User settings only.", union: " The lists of all scopes add up." };
    const tables = Object.entries(SECTIONS).map(([section, { properties }]) => {
      const rows = Object.entries(properties).map(([key, field]) => {
        const values = field.enum ? ` One of ${field.enum.map((value) => `\`${value}\``).join(", ")}.` : "";
        return `| \`${key}\` | \`${JSON.stringify(field.default)}\` | ${cell(field.description)}${values}${notes[field.layers] ?? ""} |`;
      });
      return [`### \`${section}\``, "", "| key | default | meaning |", "|---|---|---|", ...rows].join("\n");
    });
    assertGenerated("settings.md", tables.join("\n\n"));
  });

  test("the tool reference is the tools' own definitions", () => {
    const rows = TOOLS.map(({ name, description, parameters, group }) => {
      const names = Object.keys(parameters.properties).map(
        (key) => `\`${key}${parameters.required?.includes(key) ? "" : "?"}\``,
      );
      return `| \`${name}\` | ${group ?? ""} | ${names.join(", ")} | ${cell(description)} |`;
    });
    assertGenerated(
      "tools.md",
      ["| tool | group | parameters | what the model reads |", "|---|---|---|---|", ...rows].join("\n"),
    );
  });

  test("every method of the hub and every setting of the editor is described", () => {
    assert.deepEqual(
      Object.keys(METHODS).filter((method) => !page("protocol.md").includes(`\`${method}\``)),
      [],
    );
    assert.deepEqual(
      Object.keys(manifest.contributes.configuration.properties).filter((key) => !page("settings.md").includes(key)),
      [],
    );
  });

  test("every link leads to a file, and the README lists every page", () => {
    const pages = readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`);
    const linksOf = (name) =>
      [...readFileSync(join(ROOT, name), "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => link);
    const broken = ["README.md", ...pages].flatMap((name) =>
      linksOf(name).filter((link) => !existsSync(join(ROOT, dirname(name), link))),
    );
    assert.deepEqual([broken, pages.filter((name) => !linksOf("README.md").includes(name))], [[], []]);
  });
});
