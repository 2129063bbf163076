import assert from "node:assert/strict";
import { resolve } from "node:path";
import fc from "fast-check";
import { Attachments, attachmentBlocks, attachmentsIn } from "../../../src/pi/context/attachments.ts";
import { selectionBlocks } from "../../../src/pi/context/reference-blocks.ts";
import { expandContext, promptText } from "../../../src/pi/context/stored-context.ts";
import { EXCERPT_LIMIT, excerptOfText } from "../../../src/protocol/excerpt.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { range, span } from "../../support/window.ts";

const cwd = resolve("project");
const blocksOf = (text, name = "a.ts", lines = 9) =>
  selectionBlocks({ type: "selection", file: resolve(cwd, name), spans: [span(text)] }, cwd, lines);
const hostile = fc
  .array(fc.constantFrom("<", "</", "selection", "MENTION", "problems", ">", " ", '"', "\n", "&", "😀", "x"), {
    minLength: 2,
    size: "medium",
  })
  .map((parts) => parts.join(""));

suite("Pi: blocks and markers", () => {
  test("neither a file's text nor its name can close or forge a block", () => {
    fc.assert(
      fc.property(hostile, hostile, (text, name) => {
        const blocks = blocksOf(text, `${name.replaceAll("/", "")}.ts`);
        assert.deepEqual(blocks.match(/<\s*\/?\s*(selection|mention|problems)\b/gi), ["<selection", "</selection"]);
        assert.match(blocks, /^<selection file="[^"<>\n]+" range="[-\d:]+">\n/);
      }),
      { numRuns: 500 },
    );
  });

  test("other markup in the text stays as it is", () => {
    assert.match(blocksOf("<div a='1'>&amp; <selectionList/></div>"), /\n<div a='1'>&amp; <selectionList\/><\/div>\n/);
  });

  test("a cut line of emoji fits its cap, says that it is cut and has no half character", () => {
    for (const text of ["😀".repeat(500_000), `x${"😀".repeat(500_000)}x`]) {
      const { head, tail, headTruncated, totalCharacters } = excerptOfText(text);
      assert.ok(head.isWellFormed() && tail.isWellFormed() && head.length + tail.length <= EXCERPT_LIMIT.characters);
      assert.deepEqual([headTruncated, totalCharacters], [true, text.length]);
      const blocks = blocksOf(text, "a.ts", 3);
      assert.ok(blocks.length < 1400 && !blocks.includes("\uFFFD") && blocks.isWellFormed());
      assert.match(blocks, /😀\n\[… cut here; the whole is 1 line, \d+ characters …\]\n😀/);
    }
  });

  test("an excerpt is the whole text, or its two ends", () => {
    const texts = fc.tuple(hostile, fc.integer({ min: 1, max: 900 })).map(([text, times]) => text.repeat(times));
    fc.assert(
      fc.property(texts, (text) => {
        const { head, tail } = excerptOfText(text);
        if (tail === undefined) assert.equal(head, text);
        else assert.ok(text.startsWith(head) && text.endsWith(tail) && head.length + tail.length <= text.length);
      }),
    );
  });

  test("each of several cursors has its block, and those past five are counted", () => {
    const spans = Array.from({ length: 7 }, (_, line) => ({ range: range(line, 0, line, 0) }));
    const blocks = selectionBlocks({ type: "selection", file: resolve(cwd, "a.ts"), spans }, cwd, 3).split("\n");
    assert.deepEqual([blocks.length, blocks[4]], [5, '<cursor file="a.ts" position="5:1" more="2" />']);
  });

  test("a marker of any name and cell is one printable line, found in any prompt that holds it", () => {
    const any = fc.string({ unit: "binary" });
    fc.assert(
      fc.property(fc.oneof(any, hostile), any, any, any, (name, id, before, after) => {
        const attachments = new Attachments(cwd);
        const file = resolve(cwd, `x${name}`);
        const markers = [
          ...attachments.add({ type: "mention", file, spans: [{ cell: { id } }] }),
          ...attachments.add({ type: "diagnostics", scope: "file", file, documents: [] }),
        ];
        assert.doesNotMatch(markers.join(), /\p{Cc}/u);
        const found = attachmentsIn(`${before} ${markers.join(" ")} ${after}`, attachments.waiting);
        assert.deepEqual(found, attachments.waiting);
      }),
    );
  });

  test("whatever a session file holds under piHub, the model gets the prompt and text alone", () => {
    const stored = fc.oneof(fc.jsonValue(), fc.record({ selection: fc.jsonValue(), attachments: fc.jsonValue() }));
    fc.assert(
      fc.property(stored, fc.boolean(), (piHub, keepPast) => {
        const [{ content }] = expandContext([{ role: "user", content: "typed", piHub }], keepPast);
        const blocks = [piHub?.selection, piHub?.attachments].filter((text) => typeof text === "string" && text);
        assert.equal(promptText(content), ["typed", ...blocks].join("\n\n"));
      }),
    );
  });

  test("a mention is whole up to 200 lines and 16,000 characters, and has text up to 2 MiB", async () => {
    const mentionOf = async (text) => {
      const folder = scratchFolder({ a: text });
      const attachments = new Attachments(folder);
      attachments.add({ type: "mention", file: resolve(folder, "a"), spans: [] });
      const [block] = await attachmentBlocks(attachments.waiting);
      return block.endsWith("/>") ? "name" : block.includes("cut here") ? "cut" : "whole";
    };
    const texts = [200, 201].map((lines) => "x\n".repeat(lines));
    texts.push(...[16_000, 16_001, 2 ** 21, 2 ** 21 + 1].map((length) => "x".repeat(length)));
    assert.deepEqual(await Promise.all(texts.map(mentionOf)), ["whole", "cut", "whole", "cut", "cut", "name"]);
  });

  test("a prompt attaches exactly the markers that it holds", () => {
    const names = fc.constantFrom(
      "a",
      "a.ts",
      "a.tsx",
      "a.ts.map",
      "a/b.ts",
      "a b",
      "a#1",
      "aé",
      "a[cell 0]",
      "a_b",
      "a-b",
    );
    const spans = fc.constantFrom(
      [],
      [span("x")],
      [{ ...span("x"), wholeLines: true }],
      [{ ...span("x", 10), wholeLines: true }],
      [{ cell: { index: 0 } }],
    );
    fc.assert(
      fc.property(
        fc.array(fc.tuple(names, spans, fc.boolean())),
        fc.constantFrom(" ", ", ", ". ", "\n", "？"),
        (mentions, gap) => {
          const attachments = new Attachments(cwd);
          const kept = mentions.flatMap(([name, spans, keep]) => {
            const markers = attachments.add({ type: "mention", file: resolve(cwd, name), spans });
            return keep ? markers : [];
          });
          const found = attachmentsIn(kept.join(gap) + gap, attachments.waiting).map(({ marker }) => marker);
          assert.deepEqual(found, [...new Set(kept)]);
        },
      ),
      { numRuns: 500 },
    );
  });
});
