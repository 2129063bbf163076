import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";

/** Oldest first. */
const LOG_NAMES = ["latency.log.1", "latency.log", "extension.log.1", "extension.log"];
/** A longer line is no row of ours, and counts as torn. */
const MAX_LINE_LENGTH = 1024 * 1024;

/** One line of a log. Another program may have written it, so only `pid` and `time` are known to be sound. */
export interface LogRow extends Record<string, unknown> {
  pid: number;
  time: number;
  metadata: Record<string, unknown>;
}

export interface LogFiles {
  /** A file that does not exist has no size. */
  sizes: { name: string; bytes?: number }[];
  tornLines: number;
}

/** Streams every row in `folder` to `take`, together with its line. */
export async function readLogs(folder: string, take: (row: LogRow, line: string) => void): Promise<LogFiles> {
  const files: LogFiles = { sizes: [], tornLines: 0 };
  const takeLine = (untrimmed: string): void => {
    // This drops a BOM too.
    const line = untrimmed.trim();
    const row = parseRow(line);
    if (row) take(row, line);
    else if (line !== "") files.tornLines++;
  };
  for (const name of LOG_NAMES) {
    const file = join(folder, name);
    const bytes = await stat(file).then(({ size }) => size, undefinedIfAbsent);
    if (bytes !== undefined || name.endsWith(".log")) files.sizes.push({ name, bytes });
    if (!bytes) continue;
    let rest = "";
    for await (const chunk of createReadStream(file, "utf8")) {
      const lines = (chunk as string).split("\n");
      lines[0] = rest.length > MAX_LINE_LENGTH ? rest : rest + lines[0];
      rest = lines.pop() ?? "";
      lines.forEach(takeLine);
    }
    takeLine(rest);
  }
  return files;
}

export function undefinedIfAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

function parseRow(line: string): LogRow | undefined {
  try {
    const row = JSON.parse(line);
    row.time = Date.parse(row.ts);
    row.metadata = Object(row.metadata);
    const isWhole = row.type !== "phase" || Number.isFinite(row.durationMs);
    return isWhole && Number.isInteger(row.pid) && !Number.isNaN(row.time) ? row : undefined;
  } catch {
    return undefined;
  }
}
