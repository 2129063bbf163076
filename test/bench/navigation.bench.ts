// `navigate` through the real Pi and editor, beside the editor's bare provider call, on rxjs.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { plural } from "../../src/platform/text.ts";
import { runInExtensionHost } from "../support/extension-host.ts";
import { scratchFolder } from "../support/scratch.ts";
import { corpusFolder } from "./corpora.ts";
import { milliseconds, type Row } from "./report.ts";

const TSCONFIG = { compilerOptions: { strict: true, lib: ["esnext", "dom"], moduleResolution: "node", types: [] } };

export async function run(): Promise<Row[]> {
  const folder = scratchFolder({ "tsconfig.json": JSON.stringify(TSCONFIG) });
  cpSync(corpusFolder("rxjs"), folder, { recursive: true });
  const report = join(scratchFolder(), "report.json");
  await runInExtensionHost(join(import.meta.dirname, "navigation-inside.ts"), {
    folders: [folder],
    home: scratchFolder(),
    env: { BENCH_REPORT: report },
  });
  return JSON.parse(readFileSync(report, "utf8")).map(({ to, total, ours, bare }) => ({
    name: `${to}, ${plural(total, "place")}`,
    measured: milliseconds(ours),
    against: `bare provider ${milliseconds(bare)}; we add ${milliseconds(ours - bare)}`,
    target: "adds under 20 ms or 10%",
    met: ours - bare < Math.max(20, bare / 10),
  }));
}
