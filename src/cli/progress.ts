import { type Progress, withProgress } from "../tools/waiting.ts";

const CLEAR_LINE = "\r\u001B[K";

/** Keeps one line on a terminal's stderr up to date while `work` runs, and takes it away afterwards. */
export async function showingProgress<T>(progress: Omit<Progress, "report">, work: Promise<T>): Promise<T> {
  const { stderr, env } = process;
  if (!stderr.isTTY || env.TERM === "dumb") return work;
  const report: Progress["report"] = (message, elapsedMs) =>
    stderr.write(`${CLEAR_LINE}${message} (${Math.round(elapsedMs / 1000)} s)`);
  try {
    return await withProgress({ ...progress, report }, work);
  } finally {
    stderr.write(CLEAR_LINE);
  }
}
