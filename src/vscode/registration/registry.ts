// Makes the Pi half of an installed extension known to Pi. It imports no editor API, as uninstalling runs without one.
import { existsSync } from "node:fs";
import { cp, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { lock } from "proper-lockfile";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";
import { copiesFolder, isCopyHeld } from "../../platform/copies.ts";
import { makePrivateFolder, stateKey, statePath, writePrivateFile } from "../../platform/state.ts";

/** What `esbuild.mjs` writes to `dist/build.json`. */
type Build = Static<typeof Build>;
const Build = Type.Object({ version: Type.String(), hash: Type.String({ pattern: "^\\w+$" }), builtAt: Type.Number() });

/** One editor that has the extension. */
type Installation = Static<typeof Installation>;
const Installation = Type.Object({
  format: Type.Literal(1),
  extensionDir: Type.String(),
  agentDir: Type.String(),
  build: Build,
});

/** Registers the extension in `extensionDir`. Resolves true if Pi did not know of any copy before. */
export async function register(extensionDir: string, agentDir: string): Promise<boolean> {
  const build: Build = JSON.parse(await readFile(join(extensionDir, "dist", "build.json"), "utf8"));
  const installation: Installation = { format: 1, extensionDir, agentDir, build };
  return exclusively(async () => {
    const isNew = !existsSync(manifestIn(agentDir));
    await ensureCopy(installation);
    await writeIfChanged(recordOf(extensionDir), JSON.stringify(installation));
    await settle(agentDir);
    return isNew;
  });
}

/** Takes back one editor's registration. With the last one, Pi forgets the extension. */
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

/** Brings the launcher, Pi's manifest and the copies in line with the editors that are left. */
async function settle(agentDir: string): Promise<void> {
  const installations = await liveInstallations();
  const [newest] = installations.map(({ build }) => build).sort(newestFirst);
  const launcher = statePath("launcher.ts");
  if (newest) await writeIfChanged(launcher, `export { default } from "./copies/${newest.hash}/dist/pi.ts";\n`);
  if (installations.some((installation) => installation.agentDir === agentDir)) {
    const manifest = { name: "pi-hub", private: true, pi: { extensions: [launcher] } };
    await writeIfChanged(manifestIn(agentDir), `${JSON.stringify(manifest, null, 2)}\n`);
  } else {
    await rm(dirname(manifestIn(agentDir)), { recursive: true, force: true });
  }
  if (!newest) await rm(launcher, { force: true });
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

/** Not `extensions/pi-hub`, where a user may keep a clone. */
function manifestIn(agentDir: string): string {
  return join(agentDir, "extensions", "pi-hub-vscode", "package.json");
}

async function writeIfChanged(file: string, text: string): Promise<void> {
  if ((await readFile(file, "utf8").catch(() => undefined)) !== text) await writePrivateFile(file, text);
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
