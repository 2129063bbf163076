import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { canonicalPath, displayPath, isWithin } from "../../platform/paths.ts";
import { ellipsize, errorMessage, printable } from "../../platform/text.ts";
import { refusal } from "../../protocol/refusal.ts";
import type { Asker } from "../api.ts";
import { globMatcher, isAtOrBelow, isGlob } from "../discover/globs.ts";
import { SECRET } from "../discover/rules.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { Lines } from "../lines.ts";
import type { LiveIndex } from "../live-index.ts";
import { Snapshot } from "../snapshot.ts";
import { statsOf } from "../stamp.ts";
import type { Sightings } from "./sightings.ts";

/** A file's analysis together with the very text that it was made from. */
export interface OpenFile {
  file: IndexedFile;
  lines: Lines;
}

export const LIMITS = { pathLength: 4096, paths: 200, queryLength: 10_000, readBytes: 16 * 1024 * 1024 };
const MAX_OPEN_ATTEMPTS = 3;

/** One client's request: it turns the client's paths into the index's and back, and keeps them inside the root. */
export class Request {
  readonly index: LiveIndex;
  readonly signal: AbortSignal;
  readonly #asker: Asker;
  readonly #sightings: Sightings;

  constructor(index: LiveIndex, asker: Asker, sightings: Sightings, signal: AbortSignal) {
    this.index = index;
    this.signal = signal;
    this.#asker = asker;
    this.#sightings = sightings;
  }

  /** The root-relative path of the file or folder that the client means. The root itself is the empty path. */
  locate(written: string): string {
    const path = this.#inRoot(written);
    if (!statsOf(join(this.index.root, path))) throw refusal("not_found", `${quote(written)} does not exist.`);
    return path;
  }

  isFolder(path: string): boolean {
    return statsOf(join(this.index.root, path))?.isDirectory() ?? false;
  }

  /** A root-relative path as the client writes it. */
  show(path: string): string {
    const { root } = this.index;
    return this.#asker.cwd === root ? path || "." : displayPath(this.#asker.cwd, join(root, path));
  }

  /** Tests root-relative paths against files, folders and globs. With none, all pass. */
  scope(patterns: string[] = []): (path: string) => boolean {
    if (patterns.length > LIMITS.paths) throw refusal("limit_exceeded", `At most ${LIMITS.paths} paths can be given.`);
    const tests = patterns.map((written): ((path: string) => boolean) => {
      if (this.#isPlain(written)) {
        const folder = this.locate(written);
        return (path) => isAtOrBelow(folder, path);
      }
      const segments = this.#checked(written).replaceAll("\\", "/").replace(/\/$/, "").split("/");
      const fixed = segments.splice(0, segments.findIndex(isGlob));
      const folder = this.#inRoot(fixed.map((segment) => `${segment}/`).join(""));
      const glob = fixed.length === 0 && segments.length === 1 ? `**/${segments[0]}` : segments.join("/");
      const matches = globMatcher([glob, `${glob}/**/*`]);
      return (path) => isAtOrBelow(folder, path) && matches(folder === "" ? path : path.slice(folder.length + 1));
    });
    return (path) => tests.length === 0 || tests.some((test) => test(path));
  }

  /** For each of `patterns` that names something which the rules leave out, why. */
  ruledOut(patterns: string[] = []): string[] {
    return patterns.flatMap((written) => {
      const reason = this.#isPlain(written) && this.index.reasonAgainst(this.#inRoot(written));
      return reason ? [`${quote(written)} is not indexed (${printable(reason)})`] : [];
    });
  }

  /** The text of one file, whether or not it is indexed. A secret or a binary is refused. */
  snapshot(path: string, maxBytes: number): Snapshot {
    const file = join(this.index.root, path);
    const refuse = (reason: string): Error =>
      refusal("invalid_params", `${quote(this.show(path))} is not read: ${reason}.`);
    if (this.index.rules.isSecret(file)) throw refuse(`it ${SECRET}`);
    let snapshot: Snapshot;
    try {
      snapshot = Snapshot.read(file, maxBytes);
    } catch (error) {
      throw refuse(errorMessage(error));
    }
    if (snapshot.isBinary) throw refuse("it is binary");
    return snapshot;
  }

  /** One file as it is now. This never waits for a build. */
  async open(written: string): Promise<OpenFile> {
    const path = this.locate(written);
    for (let attempt = 0; attempt < MAX_OPEN_ATTEMPTS; attempt++) {
      const { hash, lines } = this.snapshot(path, this.index.settings.maxFileBytes);
      const known = this.index.catalog.files.get(path);
      const file = known?.analysis.hash === hash ? known : await this.index.analyseNow(path);
      if (typeof file === "string") {
        throw refusal("invalid_params", `${quote(written)} is not analysed: ${file}. source_span reads its lines.`);
      }
      if (file.analysis.hash === hash) return { file, lines };
    }
    throw refusal("unavailable", `${quote(written)} keeps changing. Try again.`);
  }

  /** Notes that the client is shown line numbers of this content, and gives the hash that it was shown before. */
  noteShown(path: string, hash: string): string | undefined {
    return this.#sightings.note(this.#asker.sessionId, path, hash);
  }

  /** A real name such as `[id].ts` may look like a glob. */
  #isPlain(written: string): boolean {
    return !isGlob(written) || statsOf(resolve(this.#asker.cwd, written)) !== undefined;
  }

  #inRoot(written: string): string {
    const { root } = this.index;
    const absolute = canonicalPath(resolve(this.#asker.cwd, this.#checked(written).replace(/^~(?=[\\/])/, homedir)));
    if (!isWithin(root, absolute)) throw refusal("outside_workspace", `${quote(written)} is outside ${root}.`);
    return absolute === root ? "" : displayPath(root, absolute);
  }

  #checked(written: string): string {
    if (written.length <= LIMITS.pathLength && !written.includes("\0")) return written;
    throw refusal("invalid_params", `${quote(written)} is not a path.`);
  }
}

function quote(path: string): string {
  return `"${printable(ellipsize(path, 200))}"`;
}
