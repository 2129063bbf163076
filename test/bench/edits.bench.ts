// The time from the model's edit to its next request, in the real Pi: with Pi Hub in a real editor, and with code-lens.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { npmPackages } from "../../scripts/toolbox.mjs";
import { read, ScriptedModel, textOf } from "../support/model.ts";
import { RpcPi, THIS_PACKAGE } from "../support/pi.ts";
import { scratchFolder } from "../support/scratch.ts";
import { lockfilesIn } from "../support/wire.ts";
import { openWorkbench } from "../support/workbench.ts";
import { measureCommand, residentBytes, totalBytes } from "./process-memory.ts";
import { median, milliseconds, type Row } from "./report.ts";
import { breakAndMend, djangoProject, effectProject, rxjsEditors, rxjsProject } from "./support/edit-projects.ts";

/** A model needs at least this long to write an edit, and some seconds for its first after reading a file. */
const THINKING_MS = 300;
const READING_MS = 5000;

const repeat = (editors, times: number) =>
  Array.from({ length: times }, () => editors.flatMap((next) => next())).flat();
const megabytes = (bytes: number) => `${Math.round(bytes / 2 ** 20)} MB`;
const ratio = (slow: number, fast: number) => `${(slow / fast).toFixed(1)}×`;

export async function run(): Promise<Row[]> {
  const [peer, tsc, ours] = [await withCodeLens(), await coldTsc(), await onRxjs()];
  const versus = (name: string, key: "body" | "signature", times: number): Row => ({
    name,
    measured: milliseconds(ours[key]),
    against: `code-lens ${milliseconds(peer[key])}: ${ratio(peer[key], ours[key])}; cold tsc ${milliseconds(tsc)}: ${ratio(tsc, ours[key])}`,
    target: `${times}× code-lens`,
    met: peer[key] / ours[key] >= times,
  });
  return [
    versus("rxjs, an edit inside a function body", "body", 20),
    { name: "the same edits with no check at all", measured: milliseconds(ours.unchecked) },
    versus("rxjs, a signature change with eight importers", "signature", 5),
    { name: "type errors in those bodies that were told", measured: ours.caught, against: `code-lens ${peer.caught}` },
    {
      name: "broken importers named in that result",
      measured: `${ours.named} of 8`,
      against: `code-lens ${peer.named} of 8`,
      target: "all",
      met: ours.named === 8,
    },
    {
      name: "rxjs, the session's first edit, 5 s after a read",
      measured: milliseconds(ours.first),
      against: `code-lens ${milliseconds(peer.first)}`,
    },
    { name: "rxjs, the first edit of a file that was not read", measured: milliseconds(ours.unread) },
    {
      name: "memory added by the checks on rxjs",
      measured: `${megabytes(ours.checkBytes)}; the index ${megabytes(ours.indexBytes)} more`,
      against: `code-lens ${megabytes(peer.bytes)}`,
      target: "under 250 MB",
      met: ours.checkBytes < 250 * 2 ** 20,
    },
    await onOther(
      "effect, an edit inside a function body",
      effectProject(),
      breakAndMend(
        "src/Duration.ts",
        "let millis = 0",
        (n) => `let millis = "${n}"`,
        (n) => `let millis = ${n}`,
      ),
      /error ts/,
    ),
    await onOther(
      "django, a Python edit (Pyright and Ruff)",
      djangoProject(),
      breakAndMend(
        "django/utils/text.py",
        "str(value)\n    if allow_unicode",
        (n) => `str(valu) * ${n}\n    if allow_unicode`,
        (n) => `str(value) * ${n}\n    if allow_unicode`,
      ),
      /"valu" is not defined/,
    ),
  ];
}

/** Plays tool calls in one prompt. Each is timed from the model's answer to its next request. */
async function play(pi: RpcPi, model: ScriptedModel, calls, thinkingMs = THINKING_MS) {
  const first = model.requests.length;
  model.script(...calls.map((call, index) => () => sleep(index === 0 ? 0 : thinkingMs, call)));
  await pi.prompt("edit");
  const rounds = calls.map((_, index) => {
    const [asked, next] = model.requests.slice(first + index);
    return { ms: next.receivedAt - asked.answeredAt, text: textOf(next.messages.at(-1)) };
  });
  for (const { text } of rounds) assert.doesNotMatch(text, /Could not find/);
  // A long history would be timed along with the check.
  await pi.send({ type: "new_session" });
  return rounds;
}

async function rxjsEdits(pi: RpcPi, model: ScriptedModel, editors, times: number) {
  const [opening, ...others] = editors.bodies.map((next) => next());
  const [, first] = await play(pi, model, [read(opening[0].args.path), ...opening], READING_MS);
  const unread = (await play(pi, model, others.flat())).filter((_, index) => index % 2 === 0);
  const body = await play(pi, model, repeat(editors.bodies, times));
  const signature = (await play(pi, model, repeat([editors.signature], 2 * times))).filter(
    (_, index) => index % 2 === 0,
  );
  const breaking = body.filter((_, index) => index % 2 === 0);
  const caught = `${breaking.filter(({ text }) => /error/i.test(text)).length} of ${breaking.length}`;
  const named = new Set(
    signature
      .at(-1)
      .text.match(/src\/[\w/]+\.ts/g)
      .filter((path) => !path.includes("arrRemove")),
  );
  const middle = (rounds) => median(rounds.map(({ ms }) => ms));
  return {
    first: first.ms,
    unread: middle(unread),
    body: middle(body),
    signature: middle(signature),
    caught,
    named: named.size,
  };
}

async function withCodeLens() {
  const packages = join(
    npmPackages("code-lens", ["@harms-haus/code-lens@0.3.0", "typescript-language-server@5", "typescript@5.9"]),
    "node_modules",
  );
  const [home, cwd] = [scratchFolder(), rxjsProject()];
  const model = await ScriptedModel.serve(home);
  const env = {
    CODE_LENS_CLIENT: join(packages, "@harms-haus", "code-lens", "dist", "lib-client.js"),
    PATH: [join(cwd, "node_modules", ".bin"), join(packages, ".bin"), process.env.PATH].join(delimiter),
    // Its language server would fetch type packages.
    npm_config_offline: "true",
  };
  const pi = await RpcPi.start({
    cwd,
    home,
    env,
    args: ["-e", join(import.meta.dirname, "support", "code-lens-extension.js")],
  });
  // Its daemon should outlive the new sessions, as our hub does.
  pi.send = (
    (send) => (command) =>
      command.type === "new_session" ? undefined : send(command)
  )(pi.send.bind(pi));
  try {
    const times = await rxjsEdits(pi, model, rxjsEditors(), 1);
    const [daemon] = readdirSync(join(home, ".code-lens")).map((name) =>
      JSON.parse(readFileSync(join(home, ".code-lens", name), "utf8")),
    );
    return { ...times, bytes: totalBytes(residentBytes(daemon.pid)) };
  } finally {
    await pi.close();
    model.close();
  }
}

async function coldTsc() {
  const cwd = rxjsProject();
  const command = [
    process.execPath,
    "-e",
    "process.on('exit', () => (process.exitCode = 0)); require('typescript/lib/tsc.js')",
  ];
  const runs = [];
  for (let round = 0; round < 3; round++) runs.push((await measureCommand(command, cwd, process.env)).ms);
  return median(runs);
}

/** A window on `cwd` in which the user has `openFile` open, and a Pi beside it. */
async function inEditor<T>(
  cwd: string,
  openFile: string,
  work: (start: (args?: string[]) => Promise<RpcPi>, model: ScriptedModel, hostPid: number) => Promise<T>,
) {
  const home = scratchFolder();
  const model = await ScriptedModel.serve(home);
  const workbench = await openWorkbench(cwd, home);
  let pi: RpcPi;
  try {
    await workbench.openFile(openFile);
    await sleep(2 * READING_MS);
    const start = async (args = THIS_PACKAGE) => {
      await pi?.close();
      pi = await RpcPi.start({ cwd, home, args });
      if (args === THIS_PACKAGE) await pi.untilStatus(/● IDE/);
      return pi;
    };
    return await work(start, model, lockfilesIn(home)[0].pid);
  } finally {
    await pi?.close();
    await workbench.close();
    model.close();
    if (process.env.BENCH_LOGS) console.log(readFileSync(join(home, ".pi", "hub", "logs", "latency.log"), "utf8"));
  }
}

function onRxjs() {
  return inEditor(rxjsProject(), "src/internal/Observable.ts", async (start, model, hostPid) => {
    const editors = rxjsEditors();
    // The editor's own tsserver grows with edits too, so the same ones are first made by a Pi without Pi Hub.
    const unchecked = await play(
      await start(["--no-extensions"]),
      model,
      repeat([...editors.bodies, editors.signature], 5),
    );
    const before = residentBytes(hostPid);
    const times = await rxjsEdits(await start(), model, editors, 5);
    const after = residentBytes(hostPid);
    const isIndex = (pid: number) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("source-child");
    const indexBytes = totalBytes(new Map([...after].filter(([pid]) => isIndex(pid))));
    if (process.env.BENCH_LOGS)
      for (const [pid, bytes] of after)
        console.log(
          megabytes(before.get(pid) ?? 0),
          megabytes(bytes),
          readFileSync(`/proc/${pid}/cmdline`, "utf8").slice(0, 260),
        );
    return {
      ...times,
      unchecked: median(unchecked.map(({ ms }) => ms)),
      indexBytes,
      checkBytes: totalBytes(after) - totalBytes(before) - indexBytes,
    };
  });
}

function onOther(name: string, cwd: string, editor, expected: RegExp): Promise<Row> {
  const edits = editor();
  const { path } = edits[0].args;
  return inEditor(cwd, path, async (start, model) => {
    const pi = await start();
    const [, first] = await play(pi, model, [read(path), ...edits], READING_MS);
    const rounds = await play(pi, model, repeat([editor], 8));
    assert.match(rounds.at(-2).text, expected);
    return {
      name,
      measured: `${milliseconds(median(rounds.map(({ ms }) => ms)))}; the first ${milliseconds(first.ms)}`,
    };
  });
}
