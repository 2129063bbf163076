// Gives an installed extension paths that outlast upgrades: one for Pi, and the `pi-hub` command.
// It imports no editor API, as uninstalling runs without one.

import { existsSync } from "node:fs";
import { cp, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { lock } from "proper-lockfile";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";
import { copiesFolder, isCopyHeld } from "../../platform/copies.ts";
import { makePrivateFolder, piManifest, stateKey, statePath, writePrivateFile } from "../../platform/state.ts";
import { batchScript, commandLinePath, entryPath, entryScript, shellScript } from "./command-line.ts";

const OWNER_ONLY_PROGRAM = 0o700;

/** What `esbuild.mjs` writes to `dist/build.json`. */
type Build = Static<typeof Build>;
const Build = Type.Object({ version: Type.String(), hash: Type.String({ pattern: "^\\w+$" }), builtAt: Type.Number() });

/** One editor that has the extension. */
type Installation = Static<typeof Installation>;
const Installation = Type.Object({
  format: Type.Literal(1),
  extensionDir: Type.String(),
  /** Absent while this editor does not register with Pi. */
  agentDir: Type.Optional(Type.String()),
  /** The editor's own Node. */
  runtime: Type.String(),
  build: Build,
});

/** Installs the command, and with `agentDir` registers with Pi too. Resolves true if Pi knew of no copy before. */
export async function register(
  extensionDir: string,
  agentDir: string | undefined,
  runtime = process.execPath,
): Promise<boolean> {
  const build: Build = JSON.parse(await readFile(join(extensionDir, "dist", "build.json"), "utf8"));
  const installation: Installation = { format: 1, extensionDir, agentDir, runtime, build };
  return exclusively(async () => {
    const isNew = agentDir !== undefined && !existsSync(piManifest(agentDir));
    const before = await readInstallation(recordOf(extensionDir));
    await ensureCopy(installation);
    await writeIfChanged(recordOf(extensionDir), JSON.stringify(installation));
    await settle(agentDir, before?.agentDir);
    return isNew;
  });
}

/** Takes back one editor's registration. With the last one, Pi forgets the extension and the command goes. */
export async function unregister(extensionDir: string): Promise<void> {
  const record = recordOf(extensionDir);
  if (!existsSync(record)) return;
  await exclusively(async () => {
    const installation = await readInstallation(record);
    // After an upgrade the record belongs to the new version, and outlives the old one's removal.
    if (installation && installation.extensionDir !== extensionDir && existsSync(installation.extensionDir)) return;
    await rm(record, { force: true });
    if (installation) await settle(installation.agentDir);
  });
}

/** Brings the launchers, Pi's manifest and the copies in line with the editors that are left. */
async function settle(...agentDirs: (string | undefined)[]): Promise<void> {
  const installations = (await liveInstallations()).sort((a, b) => newestFirst(a.build, b.build));
  const hash = installations[0]?.build.hash;
  const runtimes = [...new Set(installations.map(({ runtime }) => runtime))];
  const launcher = statePath("launcher.ts");
  if (hash) {
    await writeIfChanged(launcher, `export { default } from "./copies/${hash}/dist/pi.ts";\n`);
    await writeIfChanged(entryPath(), entryScript(hash));
    const script = process.platform === "win32" ? batchScript(runtimes) : shellScript(runtimes);
    await writeIfChanged(commandLinePath(), script, OWNER_ONLY_PROGRAM);
  }
  const manifest = `${JSON.stringify({ name: "pi-hub", private: true, pi: { extensions: [launcher] } }, null, 2)}\n`;
  for (const agentDir of agentDirs.filter((folder) => folder !== undefined)) {
    const isWanted = installations.some((installation) => installation.agentDir === agentDir);
    if (isWanted) await writeIfChanged(piManifest(agentDir), manifest);
    else await rm(dirname(piManifest(agentDir)), { recursive: true, force: true });
  }
  if (!hash) await Promise.all([launcher, entryPath(), commandLinePath()].map((file) => rm(file, { force: true })));
  for (const name of await readdir(copiesFolder()).catch(() => [])) {
    const copy = join(copiesFolder(), name);
    const wanted = installations.some(({ build }) => build.hash === name) || (await isCopyHeld(copy));
    if (!wanted) await rm(copy, { recursive: true, force: true });
  }
}

/** A record whose extension is gone was left by an editor that was itself deleted, and no longer counts. */
async function liveInstallations(): Promise<Installation[]> {
  const names = await readdir(statePath("editors")).catch(() => []);
  const records = await Promise.all(names.map((name) => readInstallation(statePath("editors", name))));
  return records.flatMap((record) =>
    record && existsSync(record.extensionDir) && existsSync(join(copiesFolder(), record.build.hash)) ? [record] : [],
  );
}

async function readInstallation(file: string): Promise<Installation | undefined> {
  const json: unknown = await readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  return Check(Installation, json) ? json : undefined;
}

async function ensureCopy({ extensionDir, build }: Installation): Promise<void> {
  const copy = join(copiesFolder(), build.hash);
  if (existsSync(copy)) return;
  const partial = `${copy}.partial`;
  await makePrivateFolder(partial);
  await cp(join(extensionDir, "dist"), join(partial, "dist"), { recursive: true });
  await writePrivateFile(join(partial, "package.json"), JSON.stringify({ type: "module", version: build.version }));
  await rename(partial, copy);
}

function newestFirst(a: Build, b: Build): number {
  return b.version.localeCompare(a.version, "en", { numeric: true }) || b.builtAt - a.builtAt;
}

/** All versions in one editor share a record, as they share a parent folder. */
function recordOf(extensionDir: string): string {
  return statePath("editors", `${stateKey(dirname(extensionDir))}.json`);
}

async function writeIfChanged(file: string, text: string, mode?: number): Promise<void> {
  if ((await readFile(file, "utf8").catch(() => undefined)) !== text) await writePrivateFile(file, text, mode);
}

/** Several windows activate at once when an editor starts. */
async function exclusively<T>(work: () => Promise<T>): Promise<T> {
  await makePrivateFolder(statePath("editors"));
  const retries = { retries: 60, minTimeout: 50, maxTimeout: 500 };
  const release = await lock(statePath("editors"), { retries, onCompromised: () => {} });
  try {
    return await work();
  } finally {
    await release();
  }
}
