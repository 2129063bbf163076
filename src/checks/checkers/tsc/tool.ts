import { basename, dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import { distFile } from "../../../install.ts";
import { canonicalPath } from "../../../platform/paths.ts";
import { untilAborted } from "../../../protocol/rpc.ts";
import { findCompiler } from "../../node-packages.ts";
import { cacheFolder } from "../cache-folder.ts";
import type { CheckerResult, FileText } from "../checker.ts";
import { NotInstalledError } from "../not-installed.ts";
import { projectNode } from "../project-node.ts";
import { failure, type Output, runCommand } from "../run-command.ts";
import type { Tool } from "../tool.ts";
import type { Compilation, CompileRequest } from "./compilation.ts";
import { findProject, hasReferences } from "./find-project.ts";
import { nativeArguments, nativeCompilation } from "./native-cli.ts";

export const tsc: Tool = {
  row: "tsc",
  name: "tsc",
  reads: "disk",
  configFor: (path, folders, { configs }) =>
    /\.([cm]?[jt]s|[jt]sx)$/i.test(path) ? findProject(path, configs.all(folders, ["tsconfig.json"])) : undefined,
  isInstalled: (path) => findCompiler(dirname(path)) !== undefined,
  bind(config, { disposed }) {
    // Runs of one project share their build info.
    const oneAtATime = pLimit(1);
    return async (files, abort) => {
      const signal = AbortSignal.any([abort, disposed]);
      const compilation = oneAtATime(() => compile(config, signal));
      return toResult(await untilAborted(compilation, signal), files);
    };
  },
};

async function compile(config: string, signal: AbortSignal): Promise<Compilation> {
  const cwd = dirname(config);
  const compiler = findCompiler(cwd);
  if (!compiler) throw new NotInstalledError("typescript");
  const cache = await cacheFolder("tsc", config);
  const buildInfo = join(cache, "check.tsbuildinfo");
  const request: CompileRequest = { packageFolder: compiler.folder, native: compiler.major >= 7, config, buildInfo };
  const node = (args: string[]): Promise<Output> =>
    runCommand({ ...projectNode({ NODE_COMPILE_CACHE: cache }), args, cwd, lowPriority: true }, signal);

  if (request.native && compiler.bin && !hasReferences(config))
    return nativeCompilation(await node([compiler.bin, ...nativeArguments(request)]), request);
  const output = await node([distFile("type-check.cjs"), JSON.stringify(request)]);
  // A tsconfig can ask the compiler to print traces, which come first.
  const json = output.stdout.slice(output.stdout.lastIndexOf("\n") + 1);
  if (output.exitCode !== 0 || !json.startsWith('{"files":')) throw failure(output);
  return JSON.parse(json);
}

function toResult({ files, findings, stoppedEarly }: Compilation, given: FileText[]): CheckerResult {
  const names = new Set(given.map(({ path }) => basename(path).toLowerCase()));
  const sameName = files.filter((file) => names.has(basename(file).toLowerCase()));
  const held = new Set([...files.map((file) => resolve(file)), ...sameName.map(canonicalPath)]);
  const paths = new Map([...new Set(findings.map(({ path }) => path))].map((path) => [path, canonicalPath(path)]));
  return {
    findings: findings.map((finding) => ({ ...finding, path: paths.get(finding.path) ?? finding.path })),
    ignored: files.length > 0 ? given.map(({ path }) => path).filter((path) => !held.has(path)) : [],
    ...(stoppedEarly && { incomplete: "tsc checks no types while there is an error in syntax or options" }),
  };
}
