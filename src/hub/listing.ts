import { rmSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { writePrivateFile } from "../platform/state.ts";
import { clearStaleLockfiles, describeServer, type Lockfile, lockFolder } from "../protocol/lockfile.ts";

type Identity = Pick<Lockfile, "port" | "token" | "ide" | "window">;

/** A server's lockfile, from its first write until it is withdrawn or the process exits. */
export class Listing {
  readonly #identity: Identity;
  readonly #file: string;
  readonly #remove = (): void => rmSync(this.#file, { force: true });
  readonly #stopWatchingExit: () => void;
  #writes: Promise<void>;

  constructor(identity: Identity) {
    this.#identity = identity;
    this.#file = join(lockFolder(), `${identity.port}.lock`);
    this.#writes = clearStaleLockfiles(lockFolder());
    // On a signal too, as when the editor's server is stopped.
    this.#stopWatchingExit = onExit(this.#remove);
  }

  publish(workspaces: string[]): Promise<void> {
    return this.#inTurn(() =>
      writePrivateFile(this.#file, JSON.stringify(describeServer({ ...this.#identity, workspaces }))),
    );
  }

  withdraw(): Promise<void> {
    return this.#inTurn(() => {
      this.#stopWatchingExit();
      this.#remove();
    });
  }

  #inTurn(change: () => void | Promise<void>): Promise<void> {
    this.#writes = this.#writes.then(change, change);
    return this.#writes;
  }
}
