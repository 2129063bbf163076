import { LRUCache } from "lru-cache";
import { findOnPath, pathFolders } from "../../platform/executables.ts";
import { displayPath } from "../../platform/paths.ts";
import { type Content, contentOf, MAX_CHECKED_BYTES } from "./change.ts";

const KEPT_BYTES = 8 * 1024 * 1024;
const GIT_TIMEOUT_MS = 1000;

/** Finds what a file held before a script changed it, of which only the hash is known. */
export class PastContents {
  readonly #root: string;
  readonly #seen = new LRUCache<string, Content>({
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ bytes }) => bytes.length + 256,
  });

  constructor(root: string) {
    this.#root = root;
  }

  remember(content: Content | null | undefined): void {
    if (content) this.#seen.set(content.hash, content);
  }

  /** From what the agent has read or written, else from the last commit. A repository can make git run programs. */
  async find(path: string, hash: string, mayRunGit: boolean): Promise<Content | undefined> {
    return this.#seen.get(hash) ?? (mayRunGit ? await this.#committed(path, hash) : undefined);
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
