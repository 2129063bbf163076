import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { readdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { Check } from "typebox/value";
import { fileStamp } from "../platform/stamp.ts";
import { stateKey, statePath, writePrivateFile } from "../platform/state.ts";
import { SessionRecord, type Step } from "./record.ts";

export const KEPT_MS = 14 * 24 * 60 * 60_000;
/** For each project. Past it, the oldest contents go, and their changes can no longer be undone. */
const KEPT_BYTES = 256 * 1024 * 1024;
export const KEPT_STEPS = 5000;
const KEPT_UNDOS = 20;
/** Another hub may have written a blob for a record that it is about to save. */
const UNCLAIMED_GRACE_MS = 60_000;

/** One project's review records on disk: a file for each session, and the contents that they name. */
export class ReviewStore {
  readonly #folder: string;
  readonly #records = new Map<string, { stamp: string; record: SessionRecord }>();

  constructor(root: string) {
    this.#folder = statePath("review", stateKey(root));
  }

  /** Those of other hubs too, as they are now. */
  all(): SessionRecord[] {
    let names: string[] = [];
    try {
      names = readdirSync(this.#folder).filter((name) => name.endsWith(".json"));
    } catch {
      // Nothing has been recorded yet.
    }
    return names.flatMap((name) => this.#read(join(this.#folder, name)) ?? []);
  }

  of(session: string): SessionRecord | undefined {
    return this.#read(this.#fileOf(session));
  }

  async save(record: SessionRecord): Promise<void> {
    record.steps = record.steps.filter(isRecent).slice(-KEPT_STEPS);
    record.undos = record.undos.filter(isRecent).slice(-KEPT_UNDOS);
    const used = new Set(record.steps.map(({ prompt }) => prompt));
    record.prompts = record.prompts.filter(({ id }) => used.has(id));
    const file = this.#fileOf(record.session);
    // If the write fails, the next read must give what the disk holds.
    this.#records.delete(file);
    await writePrivateFile(file, JSON.stringify(record));
    this.#records.set(file, { stamp: fileStamp(file), record });
  }

  async putBlob(bytes: Uint8Array): Promise<string> {
    const name = blobName(bytes);
    const file = join(this.#folder, "blobs", name);
    const now = new Date();
    await utimes(file, now, now).catch(() => writePrivateFile(file, Buffer.from(bytes)));
    return name;
  }

  /** `null` for no file, and nothing if the content is unknown, pruned or damaged. */
  bytesOf(version: Step["before"]): Buffer | null | undefined {
    if (!version) return version === null ? null : undefined;
    try {
      const bytes = readFileSync(join(this.#folder, "blobs", version));
      return blobName(bytes) === version ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  /** Keeps this project within its size, and every project within the age limit. */
  async prune(): Promise<void> {
    const steps = this.all().flatMap(({ steps, undos }) => [...steps, ...undos.flatMap(({ writes }) => writes)]);
    const claimed = new Set(steps.flatMap(({ before, after }) => [before, after]));
    let total = 0;
    for (const { file, name, size, age } of await entriesOf(join(this.#folder, "blobs"))) {
      const isWanted = (claimed.has(name) || age < UNCLAIMED_GRACE_MS) && total + size <= KEPT_BYTES && age < KEPT_MS;
      if (isWanted) total += size;
      else await rm(file, { force: true });
    }
    for (const { file, age } of [
      ...(await entriesOf(this.#folder)).filter(({ name }) => name !== "blobs"),
      ...(await entriesOf(statePath("review"))),
    ]) {
      if (age > KEPT_MS) await rm(file, { recursive: true, force: true });
    }
  }

  #fileOf(session: string): string {
    return join(this.#folder, `${stateKey(session)}.json`);
  }

  #read(file: string): SessionRecord | undefined {
    const stamp = fileStamp(file);
    const known = this.#records.get(file);
    if (known?.stamp === stamp) return known.record;
    this.#records.delete(file);
    try {
      const record: unknown = JSON.parse(readFileSync(file, "utf8"));
      if (!Check(SessionRecord, record)) return undefined;
      this.#records.set(file, { stamp, record });
      return record;
    } catch {
      return undefined;
    }
  }
}

/** In hexadecimal, as some disks do not tell upper case from lower. */
export function blobName(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex").slice(0, 32);
}

function isRecent({ at }: { at: number }): boolean {
  return Date.now() - at < KEPT_MS;
}

/** Newest first. */
async function entriesOf(folder: string): Promise<{ file: string; name: string; size: number; age: number }[]> {
  const entries = await Promise.all(
    (await readdir(folder).catch(() => [])).map(async (name) => {
      const stats = await stat(join(folder, name)).catch(() => undefined);
      return stats ? [{ file: join(folder, name), name, size: stats.size, age: Date.now() - stats.mtimeMs }] : [];
    }),
  );
  return entries.flat().sort((a, b) => a.age - b.age);
}
