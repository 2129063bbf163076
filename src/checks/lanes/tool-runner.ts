import pLimit from "p-limit";
import { timed } from "../../log/log.ts";
import type { Checker, CheckerResult, FileText } from "../checkers/checker.ts";
import { NotInstalledError } from "../checkers/not-installed.ts";
import { type LaneContext, Skipped, withTimeout } from "./lane.ts";

const TIMEOUT_SETTINGS = { prettier: "prettierTimeoutMs", linters: "linterTimeoutMs", tsc: "tscTimeoutMs" } as const;

export type RunTool = (checker: Checker, files: FileText[], context: LaneContext) => Promise<CheckerResult>;

/** Runs a project's tools a few at a time, each within its own time limit. */
export function toolRunner(): RunTool {
  const limit = pLimit(1);
  return (checker, files, { settings, signal }) => {
    const setting = TIMEOUT_SETTINGS[checker.row];
    const timeoutMs = settings[setting];
    const run = (): Promise<CheckerResult> =>
      withTimeout(timeoutMs, signal, (bounded) => checker.check(files, bounded));
    limit.concurrency = settings.maxConcurrency;
    return limit(() => {
      signal.throwIfAborted();
      return timed(
        `tool:${checker.name}`,
        { timeoutMs, setting: `checks.${setting}`, awaitedBy: "a check", files: files.length },
        run,
      );
    }).catch((error) => {
      throw error instanceof NotInstalledError ? new Skipped("configured but not installed") : error;
    });
  };
}
