// Runs every `*.bench.ts` or every `*.stress.ts`, or those named on the command line. Each exports `run()`, which gives rows.
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { printTable } from "./report.ts";

const [kind, ...names] = process.argv.slice(2);
const folder = new URL(`../${kind}/`, import.meta.url);
const known = readdirSync(folder).flatMap((file) => (file.endsWith(`.${kind}.ts`) ? file.split(".", 1) : []));
const unknown = names.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no "${unknown}", only: ${known.join(", ")}.`);

console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
const environment = { ...process.env };
for (const name of names.length > 0 ? names : known) {
  const started = performance.now();
  const { run } = await import(new URL(`${name}.${kind}.ts`, folder).href);
  const rows = await run();
  // One that moves into a scratch home must not take the options of the next with it.
  Object.assign(process.env, environment);
  printTable(`${name} (${Math.round((performance.now() - started) / 1000)} s)`, rows);
}
