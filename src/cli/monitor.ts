import { resolve } from "node:path";
import type { Baseline } from "../monitor/shape.ts";
import { atMost, type Command, EXIT, print, wholeNumber } from "./command.ts";
import { showingProgress } from "./progress.ts";

export const monitor: Command = {
  name: "monitor",
  usage: "[--pid N] [--logs DIR] [--previous FILE] [--out FILE]",
  summary: "Read the logs, and write where the time went to MONITOR.md.",
  options: { pid: { type: "string" }, logs: { type: "string" }, previous: { type: "string" }, out: { type: "string" } },
  async run(invocation) {
    atMost(0, invocation.positionals);
    const { READOUT_FILE, writeReadout } = await import("../monitor/readout.ts");
    const { logs, previous, out = READOUT_FILE } = invocation.values as Record<string, string | undefined>;
    const file = resolve(out);
    const writing = writeReadout(file, {
      pid: wholeNumber(invocation, "pid", 1),
      logs,
      previous: previous === undefined ? undefined : await namedBaseline(previous),
    });
    const { readout, absence } = await showingProgress({ label: "Reading the logs" }, writing);
    print(invocation, { text: [absence, `Wrote ${file}`].filter(Boolean).join("\n"), file, ...readout });
    return EXIT.ok;
  },
};

async function namedBaseline(file: string): Promise<Baseline> {
  const { baselineOf } = await import("../monitor/readout.ts");
  const baseline = await baselineOf(file);
  if (typeof baseline === "object") return baseline;
  throw new Error(`${file} ${baseline ? "is not a readout of pi-hub monitor" : "is missing or empty"}.`);
}
