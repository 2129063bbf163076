// Takes measurements inside the extension host, where the editor's providers can be called directly.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInExtensionHost } from "../../support/extension-host.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { milliseconds, type Row } from "../report.ts";

/** Runs `entry`, whose `run` comes from `measuring`, in one window on all `folders`. */
export async function resultsFrom(entry: string, folders: string[]) {
  const report = join(scratchFolder(), "report.json");
  await runInExtensionHost(entry, { folders, home: scratchFolder(), env: { BENCH_REPORT: report } });
  const { results, failure } = JSON.parse(readFileSync(report, "utf8"));
  if (failure) throw new Error(failure);
  return results;
}

export function besideProvider(ours: number, bare: number): Omit<Row, "name" | "measured"> {
  return {
    against: `bare provider ${milliseconds(bare)}; we add ${milliseconds(ours - bare)}`,
    target: "adds under 20 ms or 10%",
    met: ours - bare < Math.max(20, bare / 10),
  };
}
