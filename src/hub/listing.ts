import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { replaceFileSync } from "../platform/atomic-file.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../platform/state.ts";
import { clearStaleLockfiles, describeServer, type Lockfile, lockFolder } from "../protocol/lockfile.ts";

const RETRY_MS = 2000;

type Identity = Pick<Lockfile, "port" | "token" | "ide" | "window">;

/** A server's lockfile, from its first write until it is withdrawn or the process exits. */
export class Listing {
  readonly #identity: Identity;
  readonly #folder = lockFolder();
  readonly #file: string;
  readonly #stopWatchingExit: () => void;
  #retry: NodeJS.Timeout | undefined;

  constructor(identity: Identity) {
    this.#identity = identity;
    this.#file = join(this.#folder, `${identity.port}.lock`);
    // On a signal too, as when the editor's server is stopped.
    this.#stopWatchingExit = onExit(() => rmSync(this.#file, { force: true }));
  }

  /** If it throws, as on a full disk, it goes on trying without a word. */
  publish(workspaces: string[]): void {
    clearInterval(this.#retry);
    const retry = async (): Promise<void> => this.#write(workspaces);
    this.#retry = setInterval(() => retry().catch(() => {}), RETRY_MS).unref();
    this.#write(workspaces);
  }

  withdraw(): void {
    clearInterval(this.#retry);
    this.#stopWatchingExit();
    rmSync(this.#file, { force: true });
  }

  /** Synchronous, as each asynchronous step would queue behind the other extensions that are starting. */
  #write(workspaces: string[]): void {
    mkdirSync(this.#folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    const text = JSON.stringify(describeServer({ ...this.#identity, workspaces }));
    replaceFileSync(this.#file, text, OWNER_ONLY_FILE);
    clearInterval(this.#retry);
    // Only now, since a dead server may have had our port, and so our file's name.
    clearStaleLockfiles(this.#folder).catch(() => {});
  }
}
