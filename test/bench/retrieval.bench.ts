// How well `source_query` finds the right file and the right lines, through `pi-hub mcp` with default settings.
//   PI_HUB_QUERIES  another queries file, in the format of test/fixtures/retrieval/queries.json
//   PI_HUB_REPOS    a folder with a checkout of each repository, by name. Without it, those with a package are fetched.
import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { provision, ROOT, run as runProgram } from "../../scripts/toolbox.mjs";
import { estimateTokens } from "../../src/platform/text.ts";
import { startMcp } from "../support/mcp.ts";
import { homeEnvironment, scratchFolder } from "../support/scratch.ts";
import { corpusFolder, debianFiles, npmFiles } from "./corpora.ts";
import { median, type Row } from "./report.ts";

const FIXTURES = join(ROOT, "test", "fixtures", "retrieval");
const CUTOFF = 10;

const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"));
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const mean = (values: number[]) => sum(values) / values.length;
const percent = (share: number) => `${Math.round(share * 100)}%`;

export async function run(): Promise<Row[]> {
  return [...(await fileRows()), ...(await spanRows())];
}

async function fileRows(): Promise<Row[]> {
  const repos = Object.entries(readJson(process.env.PI_HUB_QUERIES ?? join(FIXTURES, "queries.json")).repos);
  const rows: Row[] = [];
  const scores = [];
  const costs = [];
  let seconds = 0;
  for (const [name, repo] of repos) {
    const folder = folderOf(name, repo);
    if (!folder) continue;
    const started = performance.now();
    const answers = await ask(folder, repo.queries);
    seconds += (performance.now() - started) / 1000;
    scores.push(mean(repo.queries.map(({ relevant }, at) => ndcg(answers[at].data.evidence, relevant))));
    rows.push({ name: `NDCG@10, ${name}`, measured: scores.at(-1).toFixed(3) });
    const inFolder = (path: string) => join(folder, repo.root === "." ? path : path.slice(repo.root.length));
    costs.push(...repo.queries.map(({ relevant }, at) => cost(answers[at], inFolder(relevant[0].path))));
  }
  return [
    ...rows,
    {
      name: `NDCG@10, mean of ${scores.length} of ${repos.length} repositories`,
      measured: mean(scores).toFixed(3),
      against: "published, on all 16: best 0.883, best without a model 0.857",
      target: "0.89",
      met: mean(scores) >= 0.89,
    },
    { name: "all of that from cold, one at a time", measured: `${seconds.toFixed(1)} s` },
    costRow("those queries", costs),
  ];
}

/** Whether the lines that come back, not only the file, hold the answer. */
async function spanRows(): Promise<Row[]> {
  const places = [];
  const costs = [];
  for (const [corpus, questions] of Object.entries(readJson(join(FIXTURES, "spans.json")))) {
    const folder = corpusFolder(corpus);
    const answers = await ask(folder, questions);
    for (const [at, { path, answer }] of questions.entries()) {
      const [before, after] = readFileSync(join(folder, path), "utf8").split(answer);
      if (after === undefined) throw new Error(`${path} does not hold "${answer}".`);
      const line = before.split("\n").length;
      const { evidence } = answers[at].data;
      const holds = (hit) => hit.path === path && hit.startLine <= line && line <= hit.endLine;
      places.push({
        shown: evidence.some((hit) => holds(hit) && hit.text?.includes(answer)),
        named: evidence.some(holds),
      });
      costs.push(cost(answers[at], join(folder, path)));
    }
  }
  const share = (key: string) => `${places.filter((place) => place[key]).length} of ${places.length}`;
  return [
    { name: "the answer's line is in the text returned", measured: share("shown") },
    { name: "the answer's line is in a range returned", measured: share("named") },
    costRow("those questions", costs),
  ];
}

async function ask(folder: string, questions: { query: string }[]) {
  const server = await startMcp(folder, homeEnvironment(scratchFolder()));
  const answers = [];
  for (const { query } of questions) answers.push(await server.call("source_query", { query }));
  await server.close();
  return answers;
}

/** A label earns credit once, at the first hit in its file that overlaps its lines, if it has any. */
function ndcg(hits, labels) {
  const gain = (place: number) => 1 / Math.log2(place + 2);
  const meets = (hit, { path, startLine = 0, endLine = Number.POSITIVE_INFINITY }) =>
    `/${path}`.endsWith(`/${hit.path}`) && hit.startLine <= endLine && hit.endLine >= startLine;
  const places = new Set(labels.map((label) => hits.slice(0, CUTOFF).findIndex((hit) => meets(hit, label))));
  places.delete(-1);
  return sum([...places].map(gain)) / sum(labels.slice(0, CUTOFF).map((_, place) => gain(place)));
}

function cost({ text }, file: string) {
  return { answer: estimateTokens(text), file: estimateTokens(readFileSync(file, "utf8")) };
}

function costRow(what: string, costs): Row {
  const [answer, file] = ["answer", "file"].map((key) => mean(costs.map((entry) => entry[key])));
  const typical = median(costs.map((entry) => entry.answer / entry.file));
  return {
    name: `tokens in an answer to ${what}, mean`,
    measured: answer.toFixed(0),
    against: `the whole labelled file ${file.toFixed(0)}: ${percent(answer / file)} (median ratio ${percent(typical)})`,
    target: "20%",
    met: answer / file <= 0.2,
  };
}

function folderOf(name: string, { root, package: published }): string | undefined {
  if (process.env.PI_HUB_REPOS) {
    const checkout = join(process.env.PI_HUB_REPOS, name, root);
    return existsSync(checkout) ? checkout : undefined;
  }
  if (!published) return undefined;
  const { from, version, folder } = published;
  if (from === "npm") return join(npmFiles(name, `${published.name}@${version}`), folder);
  if (from === "debian") return join(debianFiles(name, published.name), folder);
  const spec = `${published.name}=${version}`;
  const prefix = provision(`corpus-${name}`, spec, (target: string) =>
    runProgram("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--no-deps",
      "-c",
      "conda-forge",
      "--prefix",
      target,
      spec,
    ]),
  );
  return join(prefix, globSync([folder, `**/site-packages/${folder}`], { cwd: prefix })[0]);
}
