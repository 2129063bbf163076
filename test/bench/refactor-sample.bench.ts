// A seeded sample of each refactoring on real code: how many are applied, and whether any of those breaks the project.
// SAMPLE_SIZE (of each kind), SAMPLE_SEED and SAMPLE_ONLY (a pattern for the rows' names) vary it; SAMPLE_LOG=1 prints each refusal.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { agentDir } from "../../src/platform/state.ts";
import { refusalData } from "../../src/protocol/refusal.ts";
import { Refactorer } from "../../src/refactor/refactorer.ts";
import { Workspace } from "../../src/refactor/syntax/shared/parsing/workspace.ts";
import { SettingsStore } from "../../src/settings/store.ts";
import { parserFor } from "../../src/source/parse/grammars.ts";
import { SourceIndex } from "../../src/source/source-index.ts";
import { useScratchHome } from "../support/scratch.ts";
import { typeScriptEditor } from "../unit/refactor/typescript-editor.ts";
import { pythonJudge, typeScriptJudge } from "./refactor/judges.ts";
import { projectCopy } from "./refactor/projects.ts";
import { KINDS, sampleOf } from "./refactor/sample.ts";
import type { Row } from "./report.ts";

const { SAMPLE_SIZE = 20, SAMPLE_SEED = 1, SAMPLE_ONLY = "", SAMPLE_LOG } = process.env;
const CORPORA = [
  { name: "rxjs", language: "typescript", extension: ".ts", modes: ["auto", "tree-sitter"], judgeFor: typeScriptJudge },
  { name: "django", language: "python", extension: ".py", modes: ["tree-sitter"], judgeFor: pythonJudge },
] as const;

export async function run(): Promise<Row[]> {
  useScratchHome();
  // Django's work is done in child processes, and most of rxjs's in this one.
  return (await Promise.all(CORPORA.map(rowsFor))).flat();
}

async function rowsFor({ name, language, extension, modes, judgeFor }: (typeof CORPORA)[number]): Promise<Row[]> {
  const rows: Row[] = [];
  const root = projectCopy(name);
  const judge = judgeFor(root);
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(extension))
    .sort();
  const workspace = new Workspace(root, paths, new Map([[language, await parserFor(language)]]));
  const modules = paths.flatMap((path) => workspace.parse(path, workspace.text(path)) ?? []);
  const settings = new SettingsStore({ agentDir: agentDir(), root }, console.error);
  const index = new SourceIndex({ root, settings, notify: console.error });
  for (const mode of modes) {
    const refactorer = new Refactorer({
      root,
      settings,
      index,
      editor: mode === "auto" ? typeScriptEditor() : undefined,
    });
    const total = { asked: 0, applied: 0, broken: 0, byServer: 0 };
    for (const kind of KINDS.filter((kind) => mode === "auto" || kind !== "quickFix")) {
      const title = `${name}, ${mode}: ${kind}`;
      if (!title.match(SAMPLE_ONLY)) continue;
      const tally = { asked: 0, applied: 0, broken: 0, byServer: 0 };
      for (const request of sampleOf(kind, modules, Number(SAMPLE_SIZE), Number(SAMPLE_SEED))) {
        const outcome = await attempt(refactorer, root, request);
        const word = request.symbol ?? (kind === "moveFile" ? request.path.replace(/.*\/|\..*/g, "") : request.path);
        const mentioning = modules.filter(({ text }) => text.includes(word)).map(({ path }) => join(root, path));
        const suspects = [...new Set([...(outcome.plan ?? []).map(({ path }) => path), ...mentioning.slice(0, 40)])];
        const faults = outcome.plan ? await judge.faults(outcome.plan, suspects) : [];
        const described = `${title} ${JSON.stringify({ ...request, kind: undefined, broken: undefined })}`;
        if (faults.length > 0) console.error(`BROKEN ${described}\n  ${faults.slice(0, 2).join("\n  ")}`);
        if (SAMPLE_LOG && !outcome.plan) console.error(`refused ${described} ${outcome.reason.replaceAll("\n", " ")}`);
        for (const counts of [tally, total]) {
          counts.asked++;
          counts.applied += Number(!!outcome.plan);
          counts.broken += Number(faults.length > 0);
          counts.byServer += Number(outcome.backend === "lsp");
        }
      }
      rows.push(rowOf(title, tally, mode));
      if (SAMPLE_LOG) console.error(`${title}: ${rows.at(-1).measured}, at ${Math.round(process.uptime())} s`);
    }
    if (total.asked > 0)
      rows.push(
        rowOf(`${name}, ${mode}: all, a sample of ${SAMPLE_SIZE} of each kind`, total, mode, mode === "auto" ? 0.8 : 0),
      );
    refactorer.dispose();
  }
  judge.close();
  await index.dispose();
  return rows;
}

function rowOf(name: string, { asked, applied, broken, byServer }, mode: string, share = 0): Row {
  return {
    name,
    measured: `${applied} of ${asked} applied (${Math.round((100 * applied) / asked)}%), ${broken} broken`,
    against: mode === "auto" ? `lsp alone: ${byServer}` : undefined,
    target: share ? `${share * 100}% applied, none broken` : "none broken",
    met: broken === 0 && applied >= share * asked,
  };
}

/** The planned files are taken where they would be written, so the corpus stays as it is. */
async function attempt(refactorer: Refactorer, root: string, { broken, source, ...request }) {
  const file = join(root, request.path);
  const original = readFileSync(file);
  let plan: { path: string; after: string | null }[];
  const track = async (planned) => {
    plan = planned;
    return { text: "" };
  };
  const ask = (changes = {}) =>
    refactorer.run({ ...request, ...changes }, { cwd: root, sessionId: "" }, track, new AbortController().signal);
  try {
    if (broken) writeFileSync(file, broken);
    // Offered several imports, a model would name one.
    const { backend } = await ask().catch((error) => {
      const titles = /as fix: (.*)\.$/.exec(error.message)?.[1].split(" | ");
      return titles
        ? ask({ fix: titles.find((title) => title.includes(`"${source}"`)) ?? titles[0] })
        : Promise.reject(error);
    });
    return { plan, backend };
  } catch (error) {
    if (!refusalData(error)) throw new Error(JSON.stringify(request), { cause: error });
    return { reason: error.message };
  } finally {
    if (broken) writeFileSync(file, original);
  }
}
