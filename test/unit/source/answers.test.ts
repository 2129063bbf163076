import assert from "node:assert/strict";
import { join } from "node:path";
import fc from "fast-check";
import { estimateTokens, splitLines } from "../../../src/platform/text.ts";
import { MAX_ANSWER_TOKENS } from "../../../src/protocol/source-limits.ts";
import { openIndex, refusesWith } from "./support.ts";

const filler = (name: string, count: number) =>
  Array.from(
    { length: count },
    (_, n) => `export function ${name}${n}(value: number) {\n  return value + ${n};\n}\n`,
  ).join("\n");

const CLIENT = `/** Talks to the billing service. */
import { backoff } from "./retry.ts";

${filler("pad", 150)}
/** Sends requests. It keeps no state. */
export class Client extends Base {
  send(request: Request) {
    return this.withRetries(request);
  }

  /** Tries again when the server is overloaded. */
  withRetries(request: Request) {
    if (request.status === 503) return backoff(3);
  }
}
`;

const PROJECT = {
  "src/client.ts": CLIENT,
  "src/retry.ts":
    "export function backoff(attempt: number) {\n  return jitter(2 ** attempt);\n}\n\nfunction jitter(ms: number) {\n  return ms;\n}\n",
  "src/[id].ts": "export const backoffLimit = 3;\n",
  "test/retry.test.ts":
    'import { backoff } from "../src/retry.ts";\ntest("backoff", () => backoff(backoff(backoff(1))));\n',
  "docs/guide.md": "# Guide\n\nCall backoff to back off.\n\n## 退避\n\n重试之前等待。\n",
};

suite("source: queries", () => {
  test("a description finds the lines that answer it, for a small part of the file's tokens", async () => {
    const { ask } = await openIndex(PROJECT);
    const { evidence, text } = await ask("query", { query: "what happens when the server is overloaded" });
    assert.equal(evidence[0].symbol, "Client.withRetries");
    assert.match(evidence[0].text, /status === 503/);
    assert.ok(
      text.startsWith(
        `src/client.ts:${evidence[0].startLine}-${evidence[0].endLine} method Client.withRetries (has server, overloaded)`,
      ),
    );
    assert.ok(estimateTokens(text) < estimateTokens(CLIENT) / 5);
  });

  test("a name finds its declaration before its uses and tests, and any script is searched", async () => {
    const { find } = await openIndex(PROJECT);
    assert.equal((await find("backoff"))[0], "src/retry.ts backoff");
    assert.equal((await find("with_retries"))[0], "src/client.ts Client.withRetries");
    assert.equal((await find("tests of backoff"))[0], "test/retry.test.ts");
    assert.deepEqual(await find("重试"), ["docs/guide.md 退避"]);
  });

  test("relations are followed as far as maxDepth, and each says why", async () => {
    const { ask } = await openIndex(PROJECT);
    const reasons = async (maxDepth) =>
      (await ask("query", { query: "503", maxDepth })).evidence.map(({ symbol, why }) => `${symbol}: ${why}`);
    const near = ["Client.withRetries: has 503", "backoff: called by withRetries", "Client.send: calls withRetries"];
    assert.deepEqual(await reasons(0), near.slice(0, 1));
    assert.deepEqual(await reasons(1), near);
    assert.deepEqual(await reasons(2), [...near, "jitter: called by backoff"]);
  });

  test("paths take files, folders and globs, relative to the client's folder as the answer's are", async () => {
    const { root, ask } = await openIndex(PROJECT);
    const found = async (paths, cwd = root) =>
      [...new Set((await ask("query", { query: "backoff", paths }, cwd)).evidence.map(({ path }) => path))].sort();
    assert.deepEqual(await found(["docs", "src/[id].ts"]), ["docs/guide.md", "src/[id].ts"]);
    assert.deepEqual(await found(["*.test.ts"]), ["test/retry.test.ts"]);
    assert.deepEqual(await found(["./r*.ts"], join(root, "src")), ["retry.ts"]);
    assert.deepEqual(await found(["../docs/**"], join(root, "src")), ["../docs/guide.md"]);
    assert.deepEqual(await found(["src/*.py"]), []);
    await refusesWith("not_found", found(["srcc"]), /"srcc" does not exist/);
  });

  test("no hits is an empty list, and bad input is refused by name", async () => {
    const { ask, find } = await openIndex(PROJECT);
    for (const query of ["zebra", "?!", "the"]) assert.deepEqual(await find(query, { paths: ["docs"] }), []);
    await refusesWith("invalid_params", find(" "), /empty/);
    await refusesWith("limit_exceeded", find("a ".repeat(6000)));
    await refusesWith("invalid_params", ask("read", { path: "src" }), /not a plain file/);
    await refusesWith("invalid_params", ask("read", { path: "a\0b" }), /not a path/);
    await refusesWith("invalid_params", ask("span", { path: "src/retry.ts", startLine: 0, endLine: 1 }));
    await refusesWith("invalid_params", ask("span", { path: "src/retry.ts", startLine: 8, endLine: 9 }), /has 7 lines/);
  });

  test("name, line and text are exact in LF, CRLF and UTF-16, and Latin-1 keeps its line numbers", async () => {
    const text = "// é→😀\n\nfunction go() {\n  return '😀';\n}\n";
    const { ask } = await openIndex({
      "lf.ts": text,
      "crlf é.ts": text.replaceAll("\n", "\r\n"),
      "utf16.ts": Buffer.from(`\uFEFF${text}`, "utf16le"),
      "latin1.ts": Buffer.from("// é\n\nfunction go() {\n  return '';\n}\n", "latin1"),
    });
    for (const path of ["lf.ts", "crlf é.ts", "utf16.ts", "latin1.ts"]) {
      const [hit] = (await ask("query", { query: "go", paths: [path] })).evidence;
      assert.deepEqual([hit.symbol, hit.startLine, hit.endLine], ["go", 3, 5]);
      if (path !== "latin1.ts") assert.equal(hit.text, "function go() {\n  return '😀';\n}");
    }
  });

  test("every span equals the file's lines, and no answer exceeds its budget", async () => {
    const { ask, write } = await openIndex({});
    const line = fc.constantFrom(
      "",
      "// needle é→😀",
      "function needle() {",
      "  needle();",
      "}",
      "````",
      "class A {",
      `"${"😀 needle".repeat(40)}"`,
    );
    const file = fc.record({
      lines: fc.array(line, { minLength: 1, maxLength: 90, size: "max" }).map((lines) => [...lines, "needle;"]),
      bom: fc.constantFrom("", "\uFEFF"),
      lineBreak: fc.constantFrom("\n", "\r\n"),
      isEnded: fc.boolean(),
    });
    const budget = fc.oneof(fc.integer({ min: 1, max: 150 }), fc.integer({ min: 1, max: 4000 }));
    const mode = fc.constantFrom("auto", "structure", "deep");
    await fc.assert(
      fc.asyncProperty(
        file,
        budget,
        mode,
        fc.nat(),
        async ({ lines, bom, lineBreak, isEnded }, maxTokens, mode, seed) => {
          const saved = bom + lines.join(lineBreak) + (isEnded ? lineBreak : "");
          write({ "a.ts": saved, "b.md": saved });
          const literal = ({ startLine, endLine }) => lines.slice(startLine - 1, endLine).join("\n");
          const answers = [
            await ask("query", { query: "needle", maxTokens }),
            await ask("read", { path: "a.ts", intent: seed % 2 ? "needle" : undefined, mode, maxTokens }),
          ];
          assert.ok(maxTokens < 100 || answers[0].evidence.length > 0);
          for (const { text, evidence } of answers) {
            assert.ok(estimateTokens(text) <= maxTokens && text.isWellFormed());
            for (const item of evidence)
              assert.ok(item.text === undefined || (item.text === literal(item) && text.includes(item.text)));
          }
          const range = { startLine: 1 + (seed % lines.length), endLine: 1 + (seed % lines.length) + (seed % 7) };
          assert.equal((await ask("span", { path: "a.ts", ...range })).content, literal(range));
        },
      ),
      { numRuns: 150 },
    );
  });

  test("a file's text cannot close its fence, nor its name start a line", async () => {
    const name = process.platform === "win32" ? "a.md" : "a\nb.md";
    const { text } = await (await openIndex({ [name]: "needle\n```\nmore" })).ask("query", { query: "needle" });
    assert.deepEqual(splitLines(text).slice(1), ["````", "needle", "```", "more", "````"]);
  });
});

suite("source: single files", () => {
  test("read gives the capsule, the spans for the intent, and what was left out", async () => {
    const { ask } = await openIndex(PROJECT);
    const { capsule, evidence, omitted, text } = await ask("read", {
      path: "src/client.ts",
      intent: "overloaded server",
    });
    assert.equal(capsule.purpose, "Talks to the billing service.");
    assert.deepEqual(capsule.responsibilities, ["Client: Sends requests."]);
    assert.deepEqual(
      evidence.map(({ symbol }) => symbol),
      ["Client.withRetries"],
    );
    assert.deepEqual(omitted, [
      { startLine: 1, endLine: 609 },
      { startLine: 614, endLine: 614 },
    ]);
    assert.match(text, /Left out: lines 1-609, 614\./);
  });

  test("a Python capsule comes from docstrings, and a small file is shown whole", async () => {
    const source = '# Copyright X\n\n"""Parses dates."""\n\ndef parse(text):\n    """Reads one date.\n\n    More."""\n';
    const { capsule, evidence, omitted } = await (await openIndex({ "a.py": source })).ask("read", { path: "a.py" });
    assert.deepEqual(capsule, {
      purpose: "Parses dates.",
      keySymbols: ["parse"],
      responsibilities: ["parse: Reads one date."],
    });
    assert.deepEqual([evidence[0].text, omitted], [source.trimEnd(), []]);
  });

  test("structure is the outline, and deep adds relations and the regions of long bodies", async () => {
    const long = `import "./src/retry.ts";\nclass A extends B {\n  run() {\n${"    step();\n".repeat(100)}  }\n}\n`;
    const { ask } = await openIndex({ ...PROJECT, "long.ts": long, "user.ts": 'import "./long";' });
    for (const method of ["read", "index"]) {
      const [structure, deep] = [
        await ask(method, { path: "long.ts", mode: "structure" }),
        await ask(method, { path: "long.ts", mode: "deep" }),
      ];
      assert.match(structure.text, /\n2-105 class A\n 3-104 method run(\n|$)/);
      assert.match(
        deep.text,
        /Imports: src\/retry.ts\nImported by: user.ts\n2-105 class A; extends B\n 3-104 method run; calls step; regions 3-62, 63-105/,
      );
    }
  });

  test("a file outside the index can be read by name, and stays outside", async () => {
    const { ask, paths } = await openIndex({ "node_modules/x/index.js": "function helper() {}" });
    assert.deepEqual((await ask("read", { path: "node_modules/x/index.js" })).capsule.keySymbols, ["helper"]);
    assert.deepEqual(await paths(), []);
  });

  test("span warns once when the file changed since its lines were given", async () => {
    const { ask, find, write, paths } = await openIndex({ "a.py": "def first(): pass\n" });
    const span = () => ask("span", { path: "a.py", startLine: 1, endLine: 99 });
    await find("first");
    assert.equal((await span()).text, "a.py:1\n```\ndef first(): pass\n```");
    write({ "a.py": "# new\ndef first(): pass\n" });
    await paths();
    assert.match((await span()).text, /^Warning: the file changed since it was indexed.*\na.py:1-2\n/);
    assert.equal((await span()).changed, false);
  });

  test("a span past the limit is cut, says so, and has no half character", async () => {
    const { ask } = await openIndex({
      "line.txt": "😀".repeat(250_000),
      "ticks.txt": "`".repeat(40_000),
      "lines.txt": "some text\n".repeat(20_000),
    });
    for (const path of ["line.txt", "ticks.txt", "lines.txt"]) {
      const { text, truncated } = await ask("span", { path, startLine: 1, endLine: 20_000 });
      assert.ok(truncated && text.isWellFormed() && estimateTokens(text) <= MAX_ANSWER_TOKENS, path);
      assert.match(text, /is cut|Go on from line \d+/);
    }
  });

  test("index and status give counts, coverage and errors, for a file or everything", async () => {
    const { ask } = await openIndex({
      "a.py": "import os\ndef f(): pass\n",
      "b.ts": "\nfunction ( {\n",
      "lib/c.txt": "x",
    });
    const { text, errors, ...all } = await ask("index", { force: true });
    assert.deepEqual(
      [all.state, all.files, all.pending, all.languages],
      ["ready", 3, 0, { python: 1, typescript: 1, text: 1 }],
    );
    assert.deepEqual(errors, [{ path: "b.ts", message: "syntax not understood on line 2" }]);
    assert.match(text, /^\.: ready, fresh\. 3 files, 5 lines/);
    const { regions, symbols, coverage } = await ask("status", { path: "a.py" });
    assert.deepEqual([regions, symbols, coverage], [2, 1, { files: 1, symbolLines: 0.5 }]);
  });
});
