import { LRUCache } from "lru-cache";
import { findOnPath, pathFolders } from "../../platform/executables.ts";
import { displayPath } from "../../platform/paths.ts";
import { type Content, contentOf, MAX_CHECKED_BYTES } from "./change.ts";

const KEPT_BYTES = 8 * 1024 * 1024;
/** What an entry costs beside its content. */
const ENTRY_BYTES = 1024;
const GIT_TIMEOUT_MS = 1000;

/** Finds what a file held before a script changed it, of which only the hash is known. */
export class PastContents {
  readonly #root: string;
  readonly #seen = new LRUCache<string, Uint8Array>({
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ length }) => length + ENTRY_BYTES,
  });

  constructor(root: string) {
    this.#root = root;
  }

  remember(content: Content | null | undefined): void {
    // A copy, as a small buffer would keep alive the pool that it was cut from.
    if (content && !this.#seen.get(content.hash)) this.#seen.set(content.hash, new Uint8Array(content.bytes));
  }

  /** From what the agent has read or written, else from the last commit. A repository can make git run programs. */
  async find(path: string, hash: string, mayRunGit: boolean): Promise<Content | undefined> {
    const seen = this.#seen.get(hash);
    if (seen) return contentOf(seen);
    return mayRunGit ? this.#committed(path, hash) : undefined;
  }

  async #committed(path: string, hash: string): Promise<Content | undefined> {
    const [git] = findOnPath("git", pathFolders());
    if (!git) return undefined;
    const { execa } = await import("execa");
    // With filters, the bytes have the line endings of a checkout.
    const { stdout, failed } = await execa(git, ["cat-file", "--filters", `HEAD:./${displayPath(this.#root, path)}`], {
      cwd: this.#root,
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer: MAX_CHECKED_BYTES,
      timeout: GIT_TIMEOUT_MS,
      reject: false,
    });
    const content = failed ? undefined : contentOf(stdout);
    return content?.hash === hash ? content : undefined;
  }
}
