// Each refactoring through the real Pi and editor, beside the editor's bare provider call, on a small and a large project.
import { join } from "node:path";
import { besideProvider, resultsFrom } from "./refactor/in-editor.ts";
import { projectCopy } from "./refactor/projects.ts";
import { milliseconds, type Row } from "./report.ts";

export async function run(): Promise<Row[]> {
  const folders = [projectCopy("rxjs"), projectCopy("zod")];
  const results = await resultsFrom(join(import.meta.dirname, "refactor", "inside.ts"), folders);
  return results.map(({ project, tool, backend, files, preview, applied, bare }) => ({
    name: `${project}: ${tool} (${backend}, ${files} changed)`,
    measured: `preview ${milliseconds(preview)}; applied and checked ${milliseconds(applied)}`,
    ...(bare ? besideProvider(preview, bare) : { against: "no provider to call" }),
  }));
}
