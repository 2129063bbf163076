// Each refactoring through the real Pi and editor, beside the editor's bare provider call, on rxjs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInExtensionHost } from "../support/extension-host.ts";
import { scratchFolder } from "../support/scratch.ts";
import { projectCopy } from "./refactor/projects.ts";
import { milliseconds, type Row } from "./report.ts";

export async function run(): Promise<Row[]> {
  const report = join(scratchFolder(), "report.json");
  await runInExtensionHost(join(import.meta.dirname, "refactor", "inside.ts"), {
    folders: [projectCopy("rxjs")],
    home: scratchFolder(),
    env: { BENCH_REPORT: report },
  });
  const { results, failure } = JSON.parse(readFileSync(report, "utf8"));
  if (failure) throw new Error(failure);
  return results.map(({ tool, backend, files, preview, applied, bare }) => ({
    name: `${tool} (${backend}, ${files} changed)`,
    measured: `preview ${milliseconds(preview)}; applied and checked ${milliseconds(applied)}`,
    against: bare
      ? `bare provider ${milliseconds(bare)}; the preview adds ${milliseconds(preview - bare)}`
      : "no provider to call",
    target: bare ? "adds under 20 ms or 10%" : undefined,
    met: bare ? preview - bare < Math.max(20, bare / 10) : undefined,
  }));
}
