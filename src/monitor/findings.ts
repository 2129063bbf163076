import { plural } from "../platform/text.ts";
import { boundsReached, p50, p95, repeatedFile, repeatPercent, unsettledChecks } from "./measures.ts";
import type { Tally } from "./tally.ts";

const LIMITS = { warmRuns: 3, indexLagMs: 2000, injectedBytes: 16_000, repeatPercent: 20, reconnects: 3 };

export interface Finding {
  /** The same from one readout to the next. */
  key: string;
  /** With the number that proves it. */
  claim: string;
  place: string;
  /** The rule by which it is no fault. */
  expected?: string;
  line?: string;
}

/** The gravest first, and those that are expected last. */
export function findingsIn(tally: Tally): Finding[] {
  const all = [bounds, timeouts, errors, degradations, backlogs, contextCosts].flatMap((rule) => rule(tally));
  return [...all.filter(({ expected }) => !expected), ...all.filter(({ expected }) => expected)];
}

function bounds(tally: Tally): Finding[] {
  return boundsReached(tally).map(({ name, series, bound }) => ({
    key: `bound ${name}`,
    claim: `${name} takes ${p50(series)} ms at p50, against a bound of ${Math.round(bound.ms)} ms (n = ${series.n})`,
    place: bound.setting ?? name,
    expected: series.n < LIMITS.warmRuns ? `fewer than ${LIMITS.warmRuns} runs measure a cold start` : undefined,
    line: series.worstLine,
  }));
}

function timeouts(tally: Tally): Finding[] {
  return tally.ranked("timeout").map(([name, { n, bound, worstLine }]) => ({
    key: `timeout ${name}`,
    claim: `${name} timed out ${plural(n, "time")}`,
    place: bound?.setting ?? name,
    line: worstLine,
  }));
}

function errors(tally: Tally): Finding[] {
  return troubles(
    tally,
    "error",
    /: (index_not_ready|not_found|invalid_params)$/,
    "a refusal that tells the caller what to do is an answer",
  );
}

function degradations(tally: Tally): Finding[] {
  return troubles(tally, "degradation", /^check_skipped/, "a checker that is not installed or not trusted is skipped");
}

function troubles(tally: Tally, group: "error" | "degradation", harmless: RegExp, rule: string): Finding[] {
  return tally
    .ranked(group)
    .filter(([name]) => !tally.find("timeout", name))
    .map(([name, series]) => ({
      key: `${group} ${name}`,
      claim: `The ${group} "${name}" came up ${plural(series.n, "time")}`,
      place: repeatedFile(series)?.file ?? series.files.keys().next().value ?? name,
      expected: harmless.test(name) ? rule : undefined,
      line: series.worstLine,
    }));
}

function backlogs(tally: Tally): Finding[] {
  const [lag, unsettled, reconnects] = [
    tally.find("phase", "index_lag"),
    unsettledChecks(tally),
    tally.total("session", "reconnects"),
  ];
  return [
    lag &&
      p50(lag) > LIMITS.indexLagMs && {
        key: "index lag",
        claim: `The index lags the disk by ${p50(lag)} ms at p50`,
        place: "index.analysisConcurrency",
        line: lag.worstLine,
      },
    unsettled > 0 && {
      key: "unsettled",
      claim: `${plural(unsettled, "late check")} never settled`,
      place: "checks.waitMs",
    },
    reconnects >= LIMITS.reconnects && {
      key: "reconnects",
      claim: `Clients reconnected ${reconnects} times`,
      place: "pi-hub doctor",
    },
  ].filter((finding) => typeof finding === "object");
}

function contextCosts(tally: Tally): Finding[] {
  const repeats = repeatPercent(tally);
  const large = tally.ranked("injected").filter(([, series]) => p95(series) > LIMITS.injectedBytes);
  return [
    ...(repeats > LIMITS.repeatPercent
      ? [{ key: "repeats", claim: `${repeats}% of the findings told were repeats`, place: "checks" }]
      : []),
    ...large.map(([source, series]) => ({
      key: `injected ${source}`,
      claim: `${source} adds ${p95(series)} bytes to a turn at p95`,
      place: source,
      line: series.worstLine,
    })),
  ];
}
