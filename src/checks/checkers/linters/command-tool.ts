import { dirname } from "node:path";
import { cacheFolder } from "../cache-folder.ts";
import type { CheckerResult, FileText } from "../checker.ts";
import { NotInstalledError } from "../not-installed.ts";
import { runCommand } from "../run-command.ts";
import type { Tool, ToolContext } from "../tool.ts";
import { findLaunch } from "./launch.ts";
import type { Linter, Run } from "./linter.ts";
import { readReport, toFindings } from "./report.ts";

type Group = [FileText, ...FileText[]];

/** Keeps a command line within what Windows allows. */
const MAX_BATCH = 100;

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
      const results: CheckerResult[] = [];
      for (const group of groupsOf(files, linter)) results.push(await lint(linter, group, config, context, signal));
      // One problem can be reported by two runs, or for two build targets.
      const findings = new Map(results.flatMap(({ findings }) => findings).map((one) => [JSON.stringify(one), one]));
      const incomplete = results.find((result) => result.incomplete)?.incomplete;
      const ignored = results.flatMap((result) => result.ignored);
      return { findings: [...findings.values()], ignored, ...(incomplete && { incomplete }) };
    },
  };
}

function groupsOf(files: FileText[], { input }: Linter): Group[] {
  const groups = new Map<string | number, Group>();
  for (const [index, file] of files.entries()) {
    const key = input === "batch" ? Math.floor(index / MAX_BATCH) : input === "folder" ? dirname(file.path) : index;
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  return [...groups.values()];
}

async function lint(
  linter: Linter,
  files: Group,
  config: string,
  context: ToolContext,
  signal: AbortSignal,
): Promise<CheckerResult> {
  const [first, ...others] = files;
  const launch = findLaunch(linter, first.path, context);
  if (!launch) throw new NotInstalledError(linter.name);
  const paths: Run["paths"] = [first.path, ...others.map(({ path }) => path)];
  const run = { paths, cache: await cacheFolder(linter.name, config) };
  const cwd = dirname(linter.runsBesideFile ? first.path : config);
  const output = await runCommand(
    {
      command: launch.command,
      args: [...launch.args, ...linter.args(run)],
      env: { ...launch.env, NO_COLOR: "1", FORCE_COLOR: undefined, ...linter.env?.(run) },
      cwd,
      input: linter.input === "stdin" ? first.text : "",
    },
    signal,
  );
  const { problems, ignored, incomplete } = readReport(linter, output);
  return { findings: toFindings(problems, linter, files, cwd), ignored: ignored ? paths : [], incomplete };
}
