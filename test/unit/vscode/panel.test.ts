import assert from "node:assert/strict";
import fc from "fast-check";
import { Emitter } from "vscode-jsonrpc/node";
import { CheckHistory } from "../../../src/vscode/panel/check-history.ts";
import { problemTest } from "../../../src/vscode/panel/filter.ts";
import { Patches } from "../../../src/vscode/panel/patches.ts";
import { projectOf } from "../../../webview/index/folders.ts";
import { drawModules } from "../../../webview/index/module-layout.ts";
import { layOutTiles } from "../../../webview/index/tiles.ts";

const file = (path: string, bytes: number, state = "fresh") => ({
  path,
  bytes,
  state,
  language: "go",
  lines: 4,
  symbols: 1,
  symbolLines: 3,
});

suite("the panel's data", () => {
  test("patches bring the page's list to each state, end whole, and are not sent for no change", () => {
    const state = fc.dictionary(fc.constantFrom(..."abcdef"), fc.constantFrom(1, 20_000, 150_000));
    return fc.assert(
      fc.asyncProperty(fc.array(state, { minLength: 1, maxLength: 4 }), async (states) => {
        const [page, posted] = [new Map(), []];
        const patches = new Patches((patch) => {
          posted.push(patch);
          for (const { key, text } of patch.changed) page.set(key, text.length);
          for (const key of patch.removed) page.delete(key);
        });
        for (const sizes of states) {
          const update = () => patches.update("abcdef", (key) => sizes[key] && { key, text: "x".repeat(sizes[key]) });
          await update();
          assert.deepEqual(Object.fromEntries(page), { ...sizes });
          assert.equal(posted.at(-1).more, false);
          const count = posted.length;
          await update();
          assert.equal(posted.length, count);
        }
        assert.deepEqual(
          posted.filter(({ reset }) => reset),
          [posted[0]],
        );
      }),
    );
  });

  test("the filter's text is taken literally, in any case", () => {
    const words = fc.string({ unit: fc.constantFrom(..."aB\\^$.*+?()[]{}|-"), maxLength: 3 });
    fc.assert(
      fc.property(words, words, (text, message) => {
        const passes = problemTest({ text: text.toUpperCase(), source: "", hidden: [] }, "");
        assert.equal(passes({ message }), message.includes(text));
      }),
      { numRuns: 2000 },
    );
  });

  test("the timeline keeps the latest hundred checks, and fewer if they are long", () => {
    const reports = new Emitter();
    const { entries } = new CheckHistory({ onReport: reports.event });
    const report = (text: string) => reports.fire({ asker: {}, report: { text, counts: { errors: 0, warnings: 0 } } });
    for (let index = 0; index < 150; index++) report(String(index));
    assert.deepEqual([entries.length, entries[0].text], [100, "149"]);
    for (const letter of "abc") report(letter.repeat(400_000));
    assert.deepEqual(
      entries.map(({ text }) => text[0]),
      ["c", "b"],
    );
  });

  test("totals add up through folders, without what is left out", () => {
    const { top, folders, languages } = projectOf([
      file("a/b/c.go", 5),
      file("a/d.go", 7, "pending"),
      file("a/e.go", 100, "leftOut"),
      file("f.go", 1),
    ]);
    assert.deepEqual([top.bytes, folders.get("a/").bytes, top.pending, languages[0][1].files], [13, 12, 1, 3]);
  });

  test("the treemap of 30,000 files has few tiles, all inside it, and they account for every byte", () => {
    const { top } = projectOf(
      Array.from({ length: 30_000 }, (_, index) => file(`a${index % 7}/b${index % 90}/${index}`, 1 + (index % 977))),
    );
    const tiles = layOutTiles(top, 900, 500);
    assert.ok(tiles.length < 1000);
    assert.ok(tiles.every(({ x0, x1, y0, y1 }) => x0 >= 0 && x1 <= 900 && y0 >= 0 && y1 <= 500));
    assert.equal(
      tiles.filter(({ children }) => !children).reduce((sum, { value }) => sum + value, 0),
      top.bytes,
    );
  });

  test("no arrow of the module graph leaves the picture", () => {
    const name = fc.constantFrom(..."abcdefgh");
    const links = fc.uniqueArray(
      fc.record({ from: name, to: name }).filter(({ from, to }) => from !== to),
      { size: "large", maxLength: 30, selector: ({ from, to }) => from + to },
    );
    const modules = [..."abcdefgh"].map((path) => ({ path, lines: 1, files: 1 }));
    const isInside = (pairs) => {
      const { left, width, arrows } = drawModules({
        modules,
        edges: pairs.map((pair) => ({ ...pair, weight: 1 })),
        cycles: [],
      });
      return arrows.every(({ points }) => points.every(({ x }) => x >= left && x - left <= width));
    };
    fc.assert(fc.property(links, isInside), { numRuns: 30 });
  });

  test("a large module graph is drawn in part, with its cycle, whatever the modules are called", () => {
    const paths = ["__proto__", "constructor", ...Array.from({ length: 500 }, (_, index) => `m${index}`)];
    const edges = [
      ...paths.slice(1).map((to, index) => ({ from: paths[index], to, weight: 9 })),
      { from: paths[1], to: paths[0], weight: 1 },
    ];
    const modules = paths.map((path, lines) => ({ path, lines, files: 1 }));
    const { boxes, arrows } = drawModules({ modules, edges, cycles: [paths.slice(0, 2)] });
    assert.equal(boxes.length, 24);
    assert.deepEqual(
      boxes.filter(({ isInCycle }) => isInCycle).map(({ text }) => text),
      ["↻ constructor", "↻ __proto__"],
    );
    assert.equal(arrows.filter(({ isInCycle, points }) => isInCycle && points.length > 1).length, 2);
  });
});
