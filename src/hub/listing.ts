import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { replaceFileSync } from "../platform/atomic-file.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../platform/state.ts";
import { clearStaleLockfiles, describeServer, type Lockfile, lockFolder } from "../protocol/lockfile.ts";

type Identity = Pick<Lockfile, "port" | "token" | "ide" | "window">;

/** A server's lockfile, from its first write until it is withdrawn or the process exits. */
export class Listing {
  readonly #identity: Identity;
  readonly #folder = lockFolder();
  readonly #file: string;
  readonly #stopWatchingExit: () => void;

  constructor(identity: Identity) {
    this.#identity = identity;
    this.#file = join(this.#folder, `${identity.port}.lock`);
    // On a signal too, as when the editor's server is stopped.
    this.#stopWatchingExit = onExit(() => rmSync(this.#file, { force: true }));
  }

  /** Synchronous, as each asynchronous step would queue behind the other extensions that are starting. */
  publish(workspaces: string[]): void {
    mkdirSync(this.#folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    const text = JSON.stringify(describeServer({ ...this.#identity, workspaces }));
    replaceFileSync(this.#file, text, OWNER_ONLY_FILE);
    // Only now, since a dead server may have had our port, and so our file's name.
    clearStaleLockfiles(this.#folder).catch(() => {});
  }

  withdraw(): void {
    this.#stopWatchingExit();
    rmSync(this.#file, { force: true });
  }
}
