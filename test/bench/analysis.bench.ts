// Each project analysis through the real Pi, on an index that is built.
//   PI_HUB_CORPORA  some of rxjs, django, effect and go, with commas between; by default go, the largest
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ANALYSES } from "../../src/protocol/analysis-methods.ts";
import { scratchFolder } from "../support/scratch.ts";
import { CORPUS_NAMES, type CorpusName, corpusFolder } from "./corpora.ts";
import { median, milliseconds, type Row } from "./report.ts";
import { startToolTimer } from "./tool-timer.ts";

const SAMPLES = 3;
const TARGET_MS = 2000;

export async function run(): Promise<Row[]> {
  const wanted = process.env.PI_HUB_CORPORA?.split(",") ?? ["go"];
  const rows: Row[] = [];
  for (const name of CORPUS_NAMES) if (wanted.includes(name)) rows.push(...(await measure(name)));
  return rows;
}

async function measure(name: CorpusName): Promise<Row[]> {
  const folder = join(scratchFolder(), name);
  cpSync(corpusFolder(name), folder, { recursive: true });
  const home = scratchFolder({ ".pi/agent/pi-hub.json": JSON.stringify({ index: { readyWaitMs: 300_000 } }) });
  const pi = await startToolTimer(folder, home);
  try {
    await pi.call("source_index", {});
    await pi.call("load_tools", { group: "analysis" });
    const rows: Row[] = [];
    for (const analysis of ANALYSES) {
      const times = [];
      for (let sample = 0; sample < SAMPLES; sample++) times.push((await pi.call(analysis, {})).ms);
      const measured = `${milliseconds(median(times))}; the first ${milliseconds(times[0])}`;
      rows.push({ name: `${analysis}, ${name}`, measured, target: "under 2 s", met: Math.max(...times) < TARGET_MS });
    }
    return rows;
  } finally {
    await pi.close();
  }
}
