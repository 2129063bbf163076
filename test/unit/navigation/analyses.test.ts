import assert from "node:assert/strict";
import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { stateKey, statePath } from "../../../src/platform/state.ts";
import { components, layersOf } from "../../../src/source/graph/cycles.ts";
import { writeFiles } from "../../support/scratch.ts";
import { serving } from "./support.ts";

const LAYERED = {
  "ui/page.ts": 'import "../core";\nimport "../core/internal/x";\nimport "../util/text";\n',
  "ui/menu.ts": 'import "../core";\nimport "../tests/help";\n',
  "core/index.ts": 'import "./internal/x";\nimport "../util/text";\n',
  "core/internal/x.ts": 'import "../../ui/menu";\n',
  "util/text.ts": `export function long() {\n${"  work();\n".repeat(90)}}\n`,
  "util/more.ts": "",
  "util/text.test.ts": 'import "../ui/page";\n',
  "tests/help.ts": "",
};

async function analysing(files) {
  const served = await serving(files);
  const run = (analysis, path?) => served.client.call("analysis/run", { analysis, path });
  const section = (analysis_id, section, offset?) =>
    served.client.call("analysis/section", { analysis_id, section, offset });
  const report = async (analysis, path?) => {
    const { analysis_id, sections } = await run(analysis, path);
    const rows = Object.keys(sections).map(async (name) => [name, (await section(analysis_id, name)).rows]);
    return Object.fromEntries(await Promise.all(rows));
  };
  return { ...served, run, section, report };
}

/** The symbols of each section of the dead code report. */
async function deadIn(files) {
  const { files: unused, ...groups } = await (await analysing(files)).report("dead_code_report");
  const names = Object.entries(groups).map(([group, rows]) => [group, rows.map((row) => row.split(" ")[2]).sort()]);
  return { ...Object.fromEntries(names), unused };
}

suite("project analyses", () => {
  test("the architecture has modules, layers, cycles and hot spots, without tests", async () => {
    const { report, index } = await analysing(LAYERED);
    const { layers, cycles, hot_spots, long_functions } = await report("review_architecture");
    assert.deepEqual(layers, ["1: ui, core", "0: util"]);
    assert.deepEqual(cycles, [
      "2 modules: ui → core → ui",
      "3 files: core/index.ts → core/internal/x.ts → ui/menu.ts → core/index.ts",
    ]);
    assert.equal(hot_spots[0], "util/text.ts: 92 lines, 2 importers");
    assert.deepEqual(long_functions, ["util/text.ts:1-92 long: 92 lines"]);
    const graph = await index.moduleGraph();
    assert.deepEqual(graph.cycles, [["core", "ui"]]);
    assert.deepEqual(graph.modules[1], { path: "ui", files: 2, lines: 5, layer: 1 });
    assert.equal(graph.edges.find(({ from, to }) => from === "ui" && to === "core").weight, 3);
    assert.deepEqual((await report("review_architecture", "core")).layers, ["1: core", "0: core/internal"]);
  });

  test("the boundary report names the imports that cross a line", async () => {
    const found = await (await analysing(LAYERED)).report("module_boundary_report");
    assert.deepEqual(found.mutual, ["core → ui, 1 against 3: core/internal/x.ts → ui/menu.ts"]);
    assert.deepEqual(found.private, ["ui/page.ts → core/internal/x.ts"]);
    assert.deepEqual(found.past_index, ["ui/page.ts → core/internal/x.ts"]);
    assert.deepEqual(found.tests, ["ui/menu.ts → tests/help.ts"]);
  });

  test("dead scripts: entry points, public exports and tests count", async () => {
    const dead = await deadIn({
      "package.json": '{ "main": "dist/api.js" }',
      "src/api.ts": 'export * from "./shown";\nimport "./inner";\nimport "./page";\nexport function offered() {}\n',
      "src/shown.ts": "export function passedOn() {}\n",
      "src/inner.ts": `export function unwanted() {}
export function onlyTested() {}
/** loops calls itself. */
function loops() {
  loops();
}
function sameLine() {} sameLine();
/* first */ hoisted();
function hoisted() {}
function byString() {}
export default ["byString"];
const started = start();
@register
class Registered {}
`,
      "src/page.js": "function onClick() {}\n",
      "src/orphan.ts": "export {};\n",
      "src/inner.test.ts": 'import { onlyTested } from "./inner";\nfunction helper() {}\n',
    });
    assert.deepEqual(dead, {
      certain: ["loops"],
      likely: ["started", "unwanted"],
      possible: ["Registered", "onClick"],
      tests_only: ["onlyTested"],
      unused: ["src/orphan.ts: 1 line"],
    });
  });

  test("dead Python and Go: what can be reached without its name is never certain", async () => {
    const dead = await deadIn({
      "a.py": `def _gone(): pass
def shared(): pass
@hook(
    "x",
)
def _hooked(): pass
class _Plugin(Base): pass
def __getattr__(name): pass
`,
      "b.py": 'def _on_key(): pass\nglobals()["_on_" + event]()\n',
      "p/p.go": `package p

// stale is old.
func stale() {}
func Offered() {}
func init() {}
func inAssembly() {}

//go:linkname linked
func linked() {}
`,
      "p/p.s": "CALL ·inAssembly(SB)\n",
    });
    assert.deepEqual(dead.certain, ["_gone", "stale"]);
    assert.deepEqual(dead.likely, ["_on_key"]);
    assert.deepEqual(dead.possible, ["_Plugin", "_hooked", "shared"]);
  });

  test("nothing is certain that a file too large to index could use", async () => {
    const dead = await deadIn({ "a.py": "def _far(): pass\n", "big.py": "_far()\n".repeat(400_000) });
    assert.deepEqual([dead.certain, dead.likely], [[], ["_far"]]);
  });

  test("a long section comes in pages, and a wrong one lists the others", async () => {
    const functions = Array.from({ length: 400 }, (_, at) => `def _f${at}(): pass\n`);
    const { run, section } = await analysing({ "a.py": functions.join("") });
    const { analysis_id } = await run("dead_code_report");
    const rows = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await section(analysis_id, "certain", offset);
      assert.ok(page.rows.length < 400);
      rows.push(...page.rows);
      offset = page.nextOffset;
    }
    assert.equal(new Set(rows).size, 400);
    await assert.rejects(section(analysis_id, "constructor"), /It has: certain, likely/);
    await assert.rejects(run("dead_code_report", ".."), /is outside/);
  });

  test("results are kept by number and age, and an expired id says what to run", async () => {
    const { root, run, section } = await analysing(LAYERED);
    const configure = (analysis) => writeFiles(root, { ".pi/pi-hub.json": JSON.stringify({ analysis }) });
    const folder = statePath("analyses", stateKey(root));
    const ageBy = (hours: number) => {
      for (const name of readdirSync(folder)) {
        const older = name.replace(/^\d+/, (time) => `${Number(time) - hours * 3_600_000}`);
        renameSync(join(folder, name), join(folder, older));
      }
    };
    configure({ maxResults: 0, keepHours: "long" });
    const first = (await run("review_architecture")).analysis_id;
    ageBy(3);
    const second = (await run("dead_code_report")).analysis_id;
    ageBy(2);
    assert.equal((await section(first, "layers")).total, 2);
    configure({ maxResults: 1, keepHours: 0 });
    await assert.rejects(section(first, "layers"), /expired.* Call review_architecture/);
    assert.equal((await section(second, "certain")).total, 0);
    ageBy(5);
    await assert.rejects(section(second, "certain"), /Call dead_code_report/);
    assert.deepEqual(readdirSync(folder), []);
  });

  test("a cancelled analysis keeps no result", async () => {
    const { root, window, run } = await analysing(LAYERED);
    const cancel = new AbortController();
    const asker = { cwd: root, sessionId: "" };
    const job = window.hub.project(root).analyses.run("dead_code_report", undefined, asker, cancel.signal);
    cancel.abort();
    await assert.rejects(job, { name: "AbortError" });
    await run("review_architecture");
    assert.equal(readdirSync(statePath("analyses", stateKey(root))).length, 1);
  });

  test("two nodes share a component if each reaches the other, and all other edges lead down", () => {
    const node = fc.constantFrom(..."abcdefg");
    const property = fc.property(fc.array(fc.tuple(node, node), { maxLength: 14 }), (edges) => {
      const targets = (from: string) => edges.flatMap(([a, b]) => (a === from ? b : []));
      const graph = new Map([..."abcdefg"].map((from) => [from, targets(from)]));
      const reaches = (from: string, to: string) => {
        const seen = new Set([from]);
        for (const at of seen) for (const next of targets(at)) seen.add(next);
        return seen.has(to);
      };
      const [groups, layers] = [components(graph), layersOf(graph)];
      for (const [a, b] of edges) {
        const together = groups.some((group) => group.includes(a) && group.includes(b));
        assert.equal(together, reaches(b, a));
        assert.ok(together ? layers.get(a) === layers.get(b) : layers.get(a) > layers.get(b));
      }
    });
    fc.assert(property, { seed: 1 });
  });
});
