import { lstat, readdir, rm, utimes } from "node:fs/promises";
import { join } from "node:path";
import { fdir } from "fdir";
import { makePrivateFolder, stateKey, statePath } from "../../platform/state.ts";

const HOUR_MS = 3_600_000;
const MAX_AGE_MS = 14 * 24 * HOUR_MS;
const MAX_BYTES = 4 * 1024 ** 3;

let nextPruning = 0;

/**
 * Where a tool keeps its caches and build output for one configuration, outside the project. It may be
 * missing, as on a full disk: most tools do without it, and the others fail with their own words.
 */
export async function cacheFolder(tool: string, config: string): Promise<string> {
  const folder = statePath("tool-cache", `${tool}-${stateKey(config)}`);
  await makePrivateFolder(folder)
    .then(() => utimes(folder, new Date(), new Date()))
    .catch(() => {});
  if (Date.now() > nextPruning) {
    nextPruning = Date.now() + HOUR_MS;
    // Another hub may be pruning too, and a failure costs only disk space until the next time.
    pruneCaches().catch(() => {});
  }
  return folder;
}

/** Removes the caches that are old, or least recently used beyond `maxBytes`. One used in the last hour stays. */
export async function pruneCaches(maxBytes = MAX_BYTES): Promise<void> {
  const parent = statePath("tool-cache");
  const folders = (await readdir(parent)).map((name) => join(parent, name));
  const caches = await Promise.all(
    folders.map(async (folder) => ({ folder, age: Date.now() - (await lstat(folder)).mtimeMs })),
  );
  let total = 0;
  for (const { folder, age } of caches.sort((a, b) => a.age - b.age)) {
    for (const file of await new fdir().withFullPaths().crawl(folder).withPromise())
      total += (await lstat(file).catch(() => undefined))?.size ?? 0;
    if (age > MAX_AGE_MS || (age > HOUR_MS && total > maxBytes)) await rm(folder, { recursive: true, force: true });
  }
}
