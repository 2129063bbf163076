// The ten parts of the readout, in their fixed order.
import { ellipsize, plural } from "../platform/text.ts";
import type { Finding } from "./findings.ts";
import type { LogFiles } from "./log-files.ts";
import {
  boundsReached,
  p50,
  p95,
  percent,
  repeatedFile,
  repeatPercent,
  unsettledChecks,
  unusedTools,
} from "./measures.ts";
import type { Session } from "./session.ts";
import type { Baseline, Block, Part, Table } from "./shape.ts";
import type { Tally } from "./tally.ts";

export const MAX_ROWS = 15;
export const MAX_FINDINGS = 5;
const MAX_QUOTES = 3;
const MOVED_SHARE = 0.2;
const CELL_LENGTH = 200;
const LAGS = { document_lag: "documents", index_lag: "index" };

export interface PartsInput {
  session: Session;
  files: LogFiles;
  findings: Finding[];
  current: Baseline;
  previous: Baseline | undefined;
}

export function partsOf({ session, files, findings, current, previous }: PartsInput): Part[] {
  const { tally } = session;
  const parts: Record<string, Block[]> = {
    Session: sessionBlocks(session, files),
    "Top phases by total time": phases(tally),
    "Bounds reached at p50": bounds(tally),
    "Outcomes per language server and checker": outcomes(tally),
    "Degradations, errors and unused tools": troubles(tally),
    Backlogs: backlogs(tally),
    Timeouts: table(
      ["source", "n", "setting"],
      tally.ranked("timeout").map(([name, { n, bound }]) => [name, n, bound?.setting ?? ""]),
      "None.",
    ),
    "Changes since the previous readout": changes(current, previous),
    "Injected context": injected(tally),
    Findings: findingBlocks(findings, previous),
  };
  return Object.entries(parts).map(([title, blocks], index) => ({ title: `${index + 1}. ${title}`, blocks }));
}

export function describeFiles({ sizes, tornLines }: LogFiles): string {
  const listed = sizes.map(({ name, bytes }) => `${name}: ${bytes === undefined ? "absent" : plural(bytes, "byte")}`);
  return `${listed.join("; ")}. ${plural(tornLines, "torn line")} skipped.`;
}

/** The figures that the next readout compares. */
export function figuresOf(tally: Tally): Baseline["figures"] {
  const counts = (group: "error" | "degradation" | "timeout"): Baseline["figures"] =>
    tally
      .ranked(group)
      .slice(0, MAX_ROWS)
      .map(([name, { n }]) => [`${group} ${name}, n`, n]);
  const spreads = (group: "phase" | "injected", unit: string): Baseline["figures"] =>
    tally
      .ranked(group)
      .slice(0, 4 * MAX_ROWS)
      .flatMap(([name, series]): Baseline["figures"] => [
        [`${name}, p50 ${unit}`, p50(series)],
        [`${name}, p95 ${unit}`, p95(series)],
      ]);
  return [
    ...counts("timeout"),
    ...counts("error"),
    ...counts("degradation"),
    ...spreads("phase", "ms"),
    ...spreads("injected", "bytes"),
  ];
}

function table(columns: string[], rows: Table["rows"], whenEmpty: string): Block[] {
  if (rows.length === 0) return [whenEmpty];
  const shown = rows
    .slice(0, MAX_ROWS)
    .map((row) => row.map((cell) => (typeof cell === "number" ? Math.round(cell) : ellipsize(cell, CELL_LENGTH))));
  return [{ columns, rows: shown }, ...(rows.length > MAX_ROWS ? [`And ${rows.length - MAX_ROWS} more.`] : [])];
}

function sessionBlocks({ main, processes, project }: Session, files: LogFiles): Block[] {
  const others = processes.slice(1).map(({ pid, role }) => `${pid}${role ? ` (${role})` : ""}`);
  const first = processes.reduce((time, log) => Math.min(time, log.first), Infinity);
  const last = processes.reduce((time, log) => Math.max(time, log.last), 0);
  const rows = [
    ["pid", `${main.pid}${main.role ? ` (${main.role})` : ""}`],
    ["children and clients", others.join(", ") || "none"],
    ["project", project ?? "not logged"],
    ["first row", new Date(first).toISOString()],
    ["last row", new Date(last).toISOString()],
    ["rows", String(processes.reduce((sum, log) => sum + log.rows, 0))],
    ["version", main.version ?? "not logged"],
  ];
  return [...table(["fact", "value"], rows, ""), describeFiles(files)];
}

function phases(tally: Tally): Block[] {
  const rows = tally
    .ranked("phase")
    .slice(0, MAX_ROWS)
    .map(([name, series]) => [name, series.n, p50(series), p95(series), series.max, series.total]);
  return table(["phase", "n", "p50 ms", "p95 ms", "max ms", "total ms"], rows, "No timed work was logged.");
}

function bounds(tally: Tally): Block[] {
  const rows = boundsReached(tally).map(({ name, series, bound }) => [
    name,
    series.n,
    p50(series),
    bound.ms,
    bound.setting ?? "none",
    bound.awaitedBy ?? "not logged",
  ]);
  return table(["phase", "n", "p50 ms", "bound ms", "setting", "awaited by"], rows, "None.");
}

function outcomes(tally: Tally): Block[] {
  const rows = tally
    .ranked("phase")
    .filter(([name]) => /^(check|sweep):/.test(name))
    .map(([name, series]) => {
      const own = [...series.outcomes].map(([outcome, n]) => `${n} ${outcome}`);
      const budget = series.bound?.ms;
      const shares = budget ? `${percent(p50(series), budget)}% / ${percent(p95(series), budget)}%` : "";
      return [
        name.replace(/^check:/, ""),
        series.n,
        own.join(", "),
        p50(series),
        p95(series),
        budget ?? "none",
        shares,
      ];
    });
  return table(["checker", "n", "outcomes", "p50 ms", "p95 ms", "budget ms", "of budget"], rows, "No check has run.");
}

function troubles(tally: Tally): Block[] {
  const counted = (group: "degradation" | "error"): Block[] => {
    const rows = tally.ranked(group).map(([name, series]) => {
      const repeated = repeatedFile(series);
      const flag = repeated
        ? `${repeated.times} times for ${repeated.file}`
        : series.files.size > 1
          ? `once for each of ${series.files.size} files`
          : "no";
      return [name, series.n, flag];
    });
    return table([group, "n", "repeats per file"], rows, `No ${group}s.`);
  };
  const unused = ellipsize(unusedTools(tally).join(", "), 5 * CELL_LENGTH);
  return [...counted("degradation"), ...counted("error"), `Tools offered but never called: ${unused || "none"}.`];
}

function backlogs(tally: Tally): Block[] {
  const lags = Object.entries(LAGS).flatMap(([phase, name]) => {
    const series = tally.find("phase", phase);
    return series ? [[name, series.n, p50(series), p95(series), series.max]] : [];
  });
  const late = ["delivered", "outdated"].map(
    (state) => `${tally.find("late", state)?.n ?? 0} ${state} (${plural(tally.total("late", state), "finding")})`,
  );
  const events = ["connects", "reconnects", "moves between hubs"].map(
    (event) => `${event} ${tally.total("session", event)}`,
  );
  return [
    ...table(["behind the disk", "n", "p50 ms", "p95 ms", "max ms"], lags, "No lag behind the disk was logged."),
    `Late checks: ${late.join(", ")}, ${unsettledChecks(tally)} never settled.`,
    `Session events: ${events.join(", ")}.`,
  ];
}

function changes(current: Baseline, previous: Baseline | undefined): Block[] {
  if (!previous) return ["There is no previous readout of this project."];
  const earlier = new Map(previous.figures);
  const rows = current.figures.flatMap(([name, now]) => {
    const before = earlier.get(name);
    if (before === undefined) return [[name, "", now, "new"]];
    if (Math.abs(now - before) <= MOVED_SHARE * before) return [];
    return [
      [name, before, now, before === 0 ? "up from 0" : `${now > before ? "+" : ""}${percent(now - before, before)}%`],
    ];
  });
  return table(["figure", "before", "now", "change"], rows, "Nothing moved by more than 20%, and nothing is new.");
}

function injected(tally: Tally): Block[] {
  const rows = tally.ranked("injected").map(([source, series]) => [source, series.n, p50(series), p95(series)]);
  return [
    ...table(["source", "turns", "p50 bytes", "p95 bytes"], rows, "Nothing was injected."),
    `Repeats: ${tally.total("told", "repeats")} of ${plural(tally.total("told", "all"), "finding")} (${repeatPercent(tally)}%).`,
  ];
}

function findingBlocks(findings: Finding[], previous: Baseline | undefined): Block[] {
  const shown = findings.slice(0, MAX_FINDINGS);
  const rows = shown.map(({ key, claim, place, expected }) => [
    claim,
    place,
    expected ? `expected: ${expected}` : previous?.findings.includes(key) ? "seen before" : "new",
  ]);
  const quotes = shown.flatMap(({ line, expected }) => (line && !expected ? [{ quote: line }] : []));
  return [...table(["finding", "place or setting", "status"], rows, "None."), ...quotes.slice(0, MAX_QUOTES)];
}
