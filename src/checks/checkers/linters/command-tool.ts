import { dirname, resolve } from "node:path";
import { groupBy } from "../../../platform/collections.ts";
import { canonicalPath } from "../../../platform/paths.ts";
import type { Finding } from "../../../protocol/findings.ts";
import { cacheFolder } from "../cache-folder.ts";
import type { CheckerResult, FileText } from "../checker.ts";
import { NotInstalledError } from "../not-installed.ts";
import { type Output, runCommand } from "../run-command.ts";
import type { Tool, ToolContext } from "../tool.ts";
import { findLaunch, type Launch } from "./launch.ts";
import type { Linter, Report, Run } from "./linter.ts";
import { readReport, toFindings } from "./report.ts";

type Group = [FileText, ...FileText[]];

interface Job {
  linter: Linter;
  config: string;
  context: ToolContext;
  signal: AbortSignal;
}

/** Keeps a command line within the 32,767 characters that Windows allows. */
const MAX_BATCH = 50;

export function commandTool(linter: Linter): Tool {
  return {
    row: "linters",
    name: linter.name,
    reads: linter.input === "stdin" ? "text" : "disk",
    configFor: (path, folders, { configs }) =>
      linter.files.test(path) ? configs.nearest(folders, linter.configs) : undefined,
    isInstalled: (path, context) => findLaunch(linter, path, context) !== undefined,
    bind: (config, context) => async (files, abort) => {
      const signal = AbortSignal.any([abort, context.disposed]);
      const results = await lintEach({ linter, config, context, signal }, groupsOf(files, linter));
      // One problem can be reported by two runs, or for two build targets.
      const findings = new Map(results.flatMap(({ findings }) => findings).map((one) => [JSON.stringify(one), one]));
      const incomplete = results.find((result) => result.incomplete)?.incomplete;
      const ignored = results.flatMap((result) => result.ignored);
      return { findings: [...findings.values()], ignored, ...(incomplete && { incomplete }) };
    },
  };
}

function groupsOf(files: FileText[], { input }: Linter): Group[] {
  const groups = groupBy(files.entries(), ([index, { path }]) =>
    input === "batch" ? Math.floor(index / MAX_BATCH) : input === "folder" ? dirname(path) : index,
  );
  return [...groups.values()].map((group) => group.map(([, file]) => file) as Group);
}

async function lintEach(job: Job, groups: Group[]): Promise<CheckerResult[]> {
  const results: CheckerResult[] = [];
  for (const group of groups) results.push(...(await lint(job, group)));
  return results;
}

async function lint(job: Job, files: Group): Promise<CheckerResult[]> {
  const { linter, config, context } = job;
  const [first, ...others] = files;
  const launch = findLaunch(linter, first.path, context);
  if (!launch) throw new NotInstalledError(linter.name);
  const cwd = dirname(linter.runsBesideFile ? first.path : config);
  const cache = await cacheFolder(linter.name, config);
  const configHolds = (pattern: RegExp): boolean => context.configs.holds(config, pattern);
  const run: Run = { paths: [first.path, ...others.map(({ path }) => path)], cache, cwd, configHolds };
  const start = ({ command, args: own, env }: Launch, args: string[], input = ""): Promise<Output> => {
    const environment = { ...env, NO_COLOR: "1", FORCE_COLOR: undefined, ...linter.env?.(run) };
    return runCommand({ command, args: [...own, ...args], env: environment, cwd, input }, job.signal);
  };
  const lintWith = async (args: string[], input = ""): Promise<Report & { output: Output; findings: Finding[] }> => {
    const output = await start(launch, args, input);
    const report = readReport(linter, output, input);
    return { ...report, output, findings: await toFindings(report.problems, linter, files, cwd, job.signal) };
  };

  const report = await lintWith(linter.args(run), linter.input === "stdin" ? first.text : "");
  const { findings, incomplete, needsOwnRun, output } = report;
  const apart = needsOwnRun && canonicalPath(resolve(cwd, needsOwnRun));
  const split = [...groupBy(files, ({ path }) => path === apart).values()] as Group[];
  if (split.length > 1) return lintEach(job, split);
  if (report.ignored) return [{ findings, ignored: run.paths }];
  if (incomplete) return [{ findings, ignored: [], incomplete }];

  const withFindings = new Set(findings.map(({ path }) => path));
  const quiet = files.filter(({ path }) => !withFindings.has(path));
  const optedOut = quiet.filter(({ text }) => linter.optOut?.test(text)).map(({ path }) => path);
  const [doubtful, ...more] = quiet.map(({ path }) => path).filter((path) => !optedOut.includes(path));
  if (!doubtful || !linter.passedOver) return [{ findings, ignored: optedOut }];
  const passedOver = await linter.passedOver({
    ...run,
    paths: [doubtful, ...more],
    output,
    lint: lintWith,
    run(name, args) {
      const other = findLaunch({ name, program: { system: name } }, first.path, context);
      if (!other) throw new NotInstalledError(name);
      return start(other, args);
    },
  });
  return [{ findings, ignored: [...optedOut, ...passedOver] }];
}
