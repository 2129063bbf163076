// Runs every `*.bench.ts` beside this file, or those named on the command line. Each exports `run()`, which gives rows.
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { printTable } from "./report.ts";

const known = readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = wanted.find((name) => !known.includes(name));
if (unknown) throw new Error(`No benchmark "${unknown}". There are: ${known.join(", ")}.`);

console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
for (const name of wanted) printTable(name, await (await import(`./${name}.bench.ts`)).run());
