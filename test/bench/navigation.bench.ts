// `navigate` through the real Pi and editor, beside the editor's bare provider call, on a small and a large project.
import { join } from "node:path";
import { plural } from "../../src/platform/text.ts";
import { besideProvider, resultsFrom } from "./refactor/in-editor.ts";
import { projectCopy } from "./refactor/projects.ts";
import { milliseconds, type Row } from "./report.ts";

export async function run(): Promise<Row[]> {
  const folders = [projectCopy("rxjs"), projectCopy("effect")];
  const results = await resultsFrom(join(import.meta.dirname, "navigation-inside.ts"), folders);
  return results.map(({ project, to, total, ours, bare }) => ({
    name: `${project}: ${to}, ${plural(total, "place")}`,
    measured: milliseconds(ours),
    ...besideProvider(ours, bare),
  }));
}
