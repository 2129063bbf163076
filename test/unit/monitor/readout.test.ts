import assert from "node:assert/strict";
import fc from "fast-check";
import { readLogs } from "../../../src/monitor/log-files.ts";
import { baselineIn, toMarkdown } from "../../../src/monitor/markdown.ts";
import { takeReadout } from "../../../src/monitor/readout.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { event, lines, logsOf, minutesAgo, partsOf, phase } from "./support.ts";

const times = <T>(count: number, row: (index: number) => T) => Array.from({ length: count }, (_, index) => row(index));
const BUDGET = { budgetMs: 2000, setting: "checks.waitMs", awaitedBy: "an edit's result", outcome: "checked" };

suite("the readout", () => {
  test("ranks the top 15 phases by total time, in whole milliseconds", async () => {
    const rows = [
      ...times(100, (index) => phase("slow", index + 1.2)),
      ...times(20, (index) => phase(`p${index}`, index)),
    ];
    const parts = await partsOf({ logs: logsOf(rows) });
    assert.deepEqual(parts[2].slice(0, 2), [
      ["slow", 100, 50, 95, 100, 5070],
      ["p19", 1, 19, 19, 19, 19],
    ]);
    assert.equal(parts[2].length, 15);
  });

  test("a bound is reached from 90% at the median, and names its setting and who waits", async () => {
    const rows = [
      ...[10, 1800, 1900].map((ms) => phase("check:ts", ms, BUDGET)),
      ...[10, 1799, 9000].map((ms) => phase("check:eslint", ms, BUDGET)),
      phase("tool:ruff", 500, { timeoutMs: 500, setting: "checks.linterTimeoutMs" }),
    ];
    const parts = await partsOf({ logs: logsOf(rows) });
    assert.deepEqual(
      parts[3].map(([name]) => name),
      ["check:ts", "tool:ruff"],
    );
    assert.deepEqual(parts[3][0], ["check:ts", 3, 1800, 2000, "checks.waitMs", "an edit's result"]);
    assert.deepEqual(parts[4][0], ["eslint", 3, "3 checked", 1799, 9000, 2000, "90% / 450%"]);
    assert.deepEqual(parts[7], [["tool:ruff", 1, "checks.linterTimeoutMs"]]);
    assert.deepEqual(
      parts[10].slice(0, 3).map((row) => row.at(-1)),
      ["new", "new", "expected: fewer than 3 runs measure a cold start"],
    );
  });

  test("counts troubles, unused tools, backlogs, session events and injected bytes", async () => {
    const parts = await partsOf({
      logs: logsOf([
        ...times(3, () => event("degradation", { kind: "parser_fault", file: "a.ts" })),
        event("error", { message: "index:save: ENOSPC" }),
        event("tools_offered", { tools: ["navigate", "source_query"] }),
        event("tool_called", { tool: "source_query" }),
        phase("index_lag", 120),
        ...times(3, () => event("late_promised")),
        event("late_findings", { count: 2, outdated: false, promised: true }),
        event("late_findings", { count: 1, outdated: true, promised: true }),
        ...["own_hub_started", "window_connected", "window_connected"].map((type) => event(type)),
        ...[100, 300].map((bytes) => event("context_injected", { source: "checks", bytes })),
        event("findings_told", { count: 4, repeats: 1 }),
      ]),
    });
    assert.deepEqual(parts[5], [
      ["parser_fault", 3, "3 times for a.ts"],
      ["index:save: ENOSPC", 1, "no"],
      "Tools offered but never called: navigate.",
    ]);
    assert.deepEqual(parts[6], [
      ["index", 1, 120, 120, 120],
      "Late checks: 1 delivered (2 findings), 1 outdated (1 finding), 1 never settled.",
      "Session events: connects 1, reconnects 1, moves between hubs 1.",
    ]);
    assert.deepEqual(parts[9], [["checks", 2, 100, 300], "Repeats: 1 of 4 findings (25%)."]);
  });

  test("takes the newest process with its hub, children and clients, and no other", async () => {
    const logs = logsOf([
      { ...phase("other window", 1, {}, 5), ts: minutesAgo(30) },
      phase("other window", 1, {}, 5),
      { ...event("client_connected", { clientPid: 11, project: "/shop" }, 10), ts: minutesAgo(20) },
      { ...phase("edit_checked", 3, {}, 11), ts: minutesAgo(19) },
      phase("memory_sample", 0, { parentPid: 10, role: "index" }, 12),
      phase("index:build", 2, {}, 12),
    ]);
    const parts = await partsOf({ logs });
    assert.deepEqual(
      parts[1].slice(0, 3).map(([, value]) => value),
      ["10", "11, 12 (index)", "/shop"],
    );
    assert.deepEqual(
      parts[2].map(([name]) => name),
      ["edit_checked", "index:build"],
    );
    assert.deepEqual((await partsOf({ logs, pid: 5 }))[2], [["other window", 2, 1, 1, 1, 2]]);
  });

  test("says just that the logs are empty, old or without the pid, with the files' sizes", async () => {
    const absence = async (options) => (await takeReadout(options)).absence;
    const logs = logsOf([{ ...phase("a", 1), ts: minutesAgo(61) }]);
    assert.match(
      await absence({ logs: logsOf([]) }),
      /^The logs are empty\. latency\.log: 0 bytes; extension\.log: absent/,
    );
    assert.match(await absence({ logs: logsOf([phase("a", null)]) }), /^No line of the logs is a row\..*1 torn line/);
    assert.match(await absence({ logs }), /^No process has rows in the last hour\. latency\.log: \d+ bytes/);
    assert.match(await absence({ logs, pid: 7 }), /^The logs have no rows of pid 7\./);
  });

  test("counts and skips torn lines, and reads rotated files, a BOM and CRLF", async () => {
    const row = lines([phase("a", 1)]);
    const logs = scratchFolder({
      "latency.log.1": `\uFEFF${row.replace("\n", "\r\n")}null\n[]\n${"x".repeat(3_000_000)}\n`,
      "latency.log": `${row.slice(0, 30)}\n\n${row.trim()}`,
    });
    const parts = await partsOf({ logs });
    assert.match(parts[1].at(-1), /4 torn lines skipped/);
    assert.deepEqual(parts[2], [["a", 2, 1, 1, 1, 2]]);
  });

  test("every line of a damaged log is a row or is counted as torn", () => {
    const row = Buffer.from(lines([phase("a", 1, { budgetMs: 5 })]).trim());
    const damaged = fc
      .tuple(fc.nat(row.length), fc.nat(3), fc.uint8Array({ min: 0x21, maxLength: 3 }))
      .map(([at, lost, added]) => Buffer.concat([row.subarray(0, at), added, row.subarray(at + lost), Buffer.of(10)]));
    return fc.assert(
      fc.asyncProperty(fc.array(damaged, { minLength: 20 }), async (written) => {
        const logs = scratchFolder({ "latency.log": Buffer.concat(written) });
        let rows = 0;
        const { tornLines } = await readLogs(logs, () => rows++);
        assert.equal(rows + tornLines, written.length);
        assert.doesNotMatch(JSON.stringify(await partsOf({ logs })), /NaN|Infinity|null/);
      }),
    );
  });

  test("reads pi-lens's runners and errors", async () => {
    const common = { pid: 1, ts: minutesAgo(1), filePath: "a.py" };
    const parts = await partsOf({
      logs: logsOf([
        { ...common, type: "runner", runnerId: "ruff", status: "succeeded", durationMs: 40 },
        { ...common, type: "phase", phase: "lsp_touch_file", durationMs: 60 },
        { ...common, level: "error", message: "spawn failed" },
      ]),
    });
    assert.deepEqual(parts[4], [["ruff", 1, "1 succeeded", 40, 40, "none", ""]]);
    assert.deepEqual(parts[5][1], ["spawn failed", 1, "no"]);
  });

  test("compares with the previous readout of the same project only", async () => {
    const session = (project: string, ...rows) =>
      logsOf([event("x", { project }), event("error", { message: "old" }), ...rows]);
    const { baseline: previous } = await takeReadout({ logs: session("/a", phase("same", 100), phase("moved", 100)) });
    const rows = [phase("same", 120), phase("moved", 79), event("error", { message: "fresh" })];
    const parts = await partsOf({ logs: session("/a", ...rows), previous });
    assert.deepEqual(parts[8], [
      ["error fresh, n", "", 1, "new"],
      ["moved, p50 ms", 100, 79, "-21%"],
      ["moved, p95 ms", 100, 79, "-21%"],
    ]);
    assert.deepEqual(
      parts[10].slice(0, 2).map((row) => row.at(-1)),
      ["seen before", "new"],
    );
    assert.match((await partsOf({ logs: session("/b", ...rows), previous }))[8][0], /no previous readout/);
  });

  test("stays small: five findings, and three quotes of 300 characters", async () => {
    const rows = times(3000, (index) => event("error", { message: `${index} ${"long ".repeat(100)}` }));
    const { readout, baseline } = await takeReadout({ logs: logsOf(rows) });
    const [table, ...quotes] = readout.parts[9].blocks;
    assert.deepEqual([table.rows.length, ...quotes.map(({ quote }) => quote.length)], [5, 300, 300, 300]);
    assert.ok(toMarkdown(readout.parts, baseline).length < 20_000);
  });

  test("whatever the rows hold, it has ten headings, no markup of theirs, and a baseline that reads back", () => {
    const hostile = fc.constantFrom("\n## 11. x", "a | b", "<img src=x>", "--> <b>", "[a](command:x)", "__proto__");
    const value = fc.oneof(hostile, fc.jsonValue());
    const keys = ["message", "kind", "file", "project", "tools", "source", "bytes", "budgetMs", "setting", "clientPid"];
    const row = fc.record({
      type: fc.constantFrom("phase", "error", "degradation", "tools_offered", "context_injected", "client_connected"),
      phase: value,
      durationMs: fc.oneof(fc.nat(), value),
      metadata: fc.oneof(fc.dictionary(fc.constantFrom(...keys), value), value),
    });
    return fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
        const { readout, baseline } = await takeReadout({
          logs: logsOf([{}, ...rows].map((rest) => ({ ...event(""), ...rest }))),
        });
        const markdown = toMarkdown(readout.parts, baseline);
        assert.equal(markdown.match(/^## /gm).length, 10);
        assert.doesNotMatch(markdown.replace(/^( {4}.*|<!-- [^<>]* -->)$/gm, ""), /(?<!\\)[<[]/);
        assert.deepEqual(baselineIn(markdown), JSON.parse(JSON.stringify(baseline)));
      }),
    );
  });
});
