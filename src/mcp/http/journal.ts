import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { readdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";
import { statePath, writePrivateFile } from "../../platform/state.ts";

export const MAX_JOURNALED = 2048;
export const JOURNAL_AGE_MS = 7 * 24 * 60 * 60_000;

export type ClientInfo = Static<typeof ClientInfo>;
export const ClientInfo = Type.Object({ name: Type.String(), version: Type.String() });

/** All that is kept of a session. Trust is no part of it. */
export type Entry = Static<typeof Entry>;
const Entry = Type.Object({ project: Type.Optional(Type.String()), client: Type.Optional(ClientInfo) });
const StoredEntry = Type.Object({ version: Type.Literal(1), ...Entry.properties });

/** One owner-only file for each session. A file's age counts from the session's last use. */
export class Journal {
  readonly #folder = statePath("mcp", "sessions");
  #changes: Promise<unknown> = Promise.resolve();

  read(id: string): Entry | undefined {
    try {
      const file = this.#fileOf(id);
      const json: unknown = JSON.parse(readFileSync(file, "utf8"));
      const isCurrent = Check(StoredEntry, json) && Date.now() - statSync(file).mtimeMs < JOURNAL_AGE_MS;
      return isCurrent ? { project: json.project, client: json.client } : undefined;
    } catch {
      return undefined;
    }
  }

  write(id: string, { project, client }: Entry): Promise<void> {
    return this.#inTurn(async () => {
      // Should the write fail, the session must not come back with its earlier project.
      await rm(this.#fileOf(id), { force: true });
      await writePrivateFile(this.#fileOf(id), JSON.stringify({ version: 1, project, client }));
      if ((await readdir(this.#folder)).length > MAX_JOURNALED) await this.#prune();
    });
  }

  touch(id: string): void {
    const now = new Date();
    utimes(this.#fileOf(id), now, now).catch(() => {});
  }

  remove(id: string): Promise<void> {
    return this.#inTurn(() => rm(this.#fileOf(id), { force: true }));
  }

  prune(): Promise<void> {
    return this.#inTurn(() => this.#prune());
  }

  async #prune(): Promise<void> {
    const files = (await readdir(this.#folder).catch(() => [])).map((name) => join(this.#folder, name));
    const dated = await Promise.all(
      files.map(async (file) => ({ file, usedAt: (await stat(file).catch(() => undefined))?.mtimeMs ?? 0 })),
    );
    const unwanted = dated
      .sort((a, b) => b.usedAt - a.usedAt)
      .filter(({ usedAt }, rank) => rank >= MAX_JOURNALED || Date.now() - usedAt >= JOURNAL_AGE_MS);
    await Promise.all(unwanted.map(({ file }) => rm(file, { force: true })));
  }

  /** An id is the client's text, so only its hash names a file. */
  #fileOf(id: string): string {
    return join(this.#folder, `${createHash("sha256").update(id).digest("hex")}.json`);
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#changes.then(change);
    this.#changes = done.catch(() => {});
    return done;
  }
}
