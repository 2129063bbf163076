import { basename, dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import ignore from "ignore";
import type * as Prettier from "prettier";
import { displayPath, isWithin } from "../../../platform/paths.ts";
import { cachedByStamp } from "../../../platform/stamp.ts";
import { decodeText } from "../../../platform/text.ts";
import { bytesIfAny } from "../../../platform/write-all.ts";
import type { Finding } from "../../../protocol/findings.ts";
import type { CheckerResult, FileText } from "../checker.ts";
import type { PrettierRequest } from "./api.ts";
import { formatFindings } from "./format-findings.ts";
import { loadPackage } from "./modules.ts";

const MAX_KNOWN_FILES = 2000;

/** Each file's options, or none if Prettier has no parser for it. */
const knownFiles = new Map<string, { configStamp: string; options: Prettier.Options | undefined }>();
const ignoreRulesOf = cachedByStamp((file) =>
  ignore({ allowRelativePaths: true }).add(decodeText(bytesIfAny(file) ?? new Uint8Array())),
);

export async function runPrettier(request: PrettierRequest): Promise<CheckerResult> {
  process.chdir(request.cwd);
  const prettier = loadPackage<typeof Prettier>(request.packageFolder);
  const result: CheckerResult = { findings: [], ignored: [] };
  for (const file of request.files) {
    const options = !isIgnored(file.path, request) && (await optionsFor(prettier, file.path, request.configStamp));
    if (options) result.findings.push(...(await checkFile(prettier, file, options)));
    else result.ignored.push(file.path);
  }
  return result;
}

/** Prettier reads the ignore files of its working directory, which in a monorepo may be any folder above the file. */
function isIgnored(path: string, { ignoreFiles, packageFolder }: PrettierRequest): boolean {
  const readsGitignore = !loadPackage<typeof Prettier>(packageFolder).version.startsWith("2.");
  return ignoreFiles.some((file) => {
    if (!isWithin(dirname(file), path) || (basename(file) === ".gitignore" && !readsGitignore)) return false;
    return ignoreRulesOf(file).ignores(displayPath(dirname(file), path));
  });
}

async function optionsFor(
  prettier: typeof Prettier,
  path: string,
  configStamp: string,
): Promise<Prettier.Options | undefined> {
  const known = knownFiles.get(path);
  if (known?.configStamp === configStamp) return known.options;
  await prettier.clearConfigCache();
  const config = await prettier.resolveConfig(path, { editorconfig: true });
  const { plugins } = config ?? {};
  const { ignored, inferredParser } = await prettier.getFileInfo(path, { plugins, resolveConfig: false });
  const options = !ignored && (config?.parser ?? inferredParser) ? { ...config, filepath: path } : undefined;
  if (knownFiles.size >= MAX_KNOWN_FILES) knownFiles.clear();
  knownFiles.set(path, { configStamp, options });
  return options;
}

async function checkFile(prettier: typeof Prettier, file: FileText, options: Prettier.Options): Promise<Finding[]> {
  try {
    return formatFindings(file, await prettier.format(file.text, options));
  } catch (error) {
    const { message, loc } = error as Error & { loc?: Position & { start?: Position } };
    if (!loc) throw error;
    const { line = 1, column = 1 } = loc.start ?? loc;
    // The position and the code frame are dropped, so that the message stays the same when lines shift.
    const [summary = ""] = stripVTControlCharacters(message).split("\n");
    const finding = { path: file.path, line: Math.max(line, 1), column: Math.max(column, 1), source: "prettier" };
    return [{ ...finding, severity: "error", code: "syntax", message: summary.replace(/ \(\d+:\d+\)$/, "") }];
  }
}

interface Position {
  line?: number;
  column?: number;
}
