import assert from "node:assert/strict";
import fc from "fast-check";
import { refusalData } from "../../../src/protocol/refusal.ts";
import { Catalog } from "../../../src/source/catalog.ts";
import { Gitignores } from "../../../src/source/discover/gitignores.ts";
import { pathMatcher } from "../../../src/source/discover/globs.ts";
import { codeOf } from "../../../src/source/graph/code-text.ts";
import { IndexedFile } from "../../../src/source/indexed-file.ts";
import { RESOLVERS } from "../../../src/source/relations/resolvers.ts";
import { decodeIndex, encodeIndex } from "../../../src/source/store/database.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { analysed, openIndex } from "./support.ts";

const PIECES = [
  ..."* ** ? [ ] [^ [z-a] [[:alpha:]] { } , ( ) ! + @ | \\ / . .. : :: # $ ^ - \" ' ` /* */ é 😀 \0 \n".split(" "),
  ...["a", "src", "crate", "super", "constructor", "__proto__", "toString", " ", "\ud800"],
];
const junk = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(""));

suite("source: any input", () => {
  test("an exclusion never throws, and a plain one matches only itself and what is below it", () => {
    fc.assert(
      fc.property(junk, (pattern) => {
        const excluded = pathMatcher([pattern])("other/b.ts");
        assert.ok(excluded === undefined || (excluded === pattern && /[*?[{]/.test(pattern)));
      }),
      { numRuns: 3000 },
    );
  });

  test("a broken line of a .gitignore leaves the others in force", () => {
    const root = scratchFolder({ ".git/HEAD": "" });
    fc.assert(
      fc.property(junk, (line) => {
        writeFiles(root, { ".gitignore": `${line}\n*.log\n` });
        const rules = Gitignores.NONE.enter(root, () => true);
        rules.against(`${root}/src/a.ts`, false);
        assert.match(rules.against(`${root}/a.log`, false), /ignored by/);
      }),
      { numRuns: 1000 },
    );
  });

  test("imports and configuration files resolve to files of the project, or to none", async () => {
    const { analysis } = await analysed("a.txt", "");
    const value = fc.oneof(junk, fc.jsonValue({ maxDepth: 1 }), fc.dictionary(junk, fc.array(junk, { maxLength: 2 })));
    const options = fc.record({ baseUrl: value, paths: value });
    const tsconfig = fc.record({ extends: fc.oneof(value, fc.constant("./tsconfig")), compilerOptions: options });
    const manifest = fc.record({ name: junk, exports: value, imports: value, main: value });
    const root = scratchFolder();
    fc.assert(
      fc.property(fc.array(junk), tsconfig, manifest, junk, (imports, tsconfig, manifest, module) => {
        const configs = {
          "tsconfig.json": JSON.stringify(tsconfig),
          "package.json": JSON.stringify(manifest),
          "go.mod": `module ${module}`,
        };
        writeFiles(root, configs);
        const catalog = new Catalog(root);
        const add = (path, facts = {}) =>
          catalog.set(path, "", new IndexedFile(path, { ...analysis, facts: { ...analysis.facts, ...facts } }));
        for (const path of [...Object.keys(configs), "src/lib.rs", "a/__init__.py", "a.ts"]) add(path);
        for (const language of Object.keys(RESOLVERS)) add(`src/${language}`, { language, imports, modules: [module] });
        const paths = catalog.paths();
        const found = [
          ...paths.flatMap((path) => catalog.imports.importsOf(path)),
          ...catalog.imports.dependentsOf(paths),
        ];
        assert.ok(found.every((path) => paths.includes(path)));
      }),
      { numRuns: 200 },
    );
  });

  test("blanking comments and strings keeps every offset", () => {
    const languages = fc.constantFrom("typescript", "python", "ruby", "go");
    fc.assert(
      fc.property(fc.array(junk), languages, (parts, language) => {
        const text = parts.join("");
        const code = codeOf(text, language);
        assert.equal(code.length, text.length);
        assert.ok(code.split("").every((unit, at) => unit === " " || unit === text[at]));
      }),
      { numRuns: 500 },
    );
  });

  test("a saved index reads back as it was, and any damage to it is noticed", async () => {
    const file = fc.record({ path: junk, stamp: junk, text: junk, isRejected: fc.boolean() });
    await fc.assert(
      fc.asyncProperty(fc.array(file), fc.nat(), async (found, place) => {
        const files = [];
        for (const { path, stamp, text, isRejected } of found) {
          const content = isRejected ? text : (await analysed("a.md", `# ${text}`)).analysis;
          files.push({ path, stamp, content });
        }
        const bytes = await encodeIndex({ signature: "rules", files });
        assert.deepEqual(await decodeIndex(bytes), { signature: "rules", files });
        await assert.rejects(decodeIndex(bytes.subarray(0, place % bytes.length)), /checksum/);
        bytes[place % bytes.length] ^= 1;
        await assert.rejects(decodeIndex(bytes), /checksum/);
      }),
      { numRuns: 50 },
    );
  });

  test("a query and its paths get an answer or a refusal with a code", async () => {
    const { ask } = await openIndex({ "src/a.ts": "export class A { constructor() {} toString() {} }" });
    await fc.assert(
      fc.asyncProperty(junk, fc.array(junk, { maxLength: 1 }), (query, paths) =>
        ask("query", { query, paths }).then(
          ({ evidence }) => assert.ok(evidence.every(({ path }) => path === "src/a.ts")),
          (error) => assert.ok(refusalData(error)?.code, error.message),
        ),
      ),
      { numRuns: 400 },
    );
  });
});
