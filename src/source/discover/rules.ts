import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, join, posix } from "node:path";
import { canonicalPath } from "../../platform/paths.ts";
import { isLinkedWorktree } from "../../platform/roots.ts";
import { secretMatcher } from "../../platform/secrets.ts";
import { statePath } from "../../platform/state.ts";
import type { IndexSettings } from "../api.ts";
import { tooLarge } from "../snapshot.ts";
import { pathMatcher } from "./globs.ts";

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const VERSION_CONTROL = words(".git .hg .svn .jj .bzr");
const NEVER_SOURCE = words(`
  .idea .vscode .vs .vscode-test .history .codegraph .codelens node_modules bower_components __pycache__ .venv .tox .nox
  .cache .mypy_cache .pytest_cache .ruff_cache .gradle .pnpm-store .yarn .terraform .nyc_output
  .next .vercel .turbo .svelte-kit .nuxt .astro .parcel-cache`);
/** Names that mostly mean output, but that people also give to folders of source. */
export const MOSTLY_OUTPUT = words("target dist build out generated vendor venv");
/** Beside one of these, such a name does mean output. */
const MANIFESTS = words("package.json Cargo.toml go.mod pom.xml build.gradle pyproject.toml composer.json Gemfile");
const BINARY_EXTENSIONS = words(`
  .png .jpg .jpeg .gif .webp .avif .ico .icns .bmp .tif .tiff .psd .pdf .mp3 .mp4 .m4a .mov .avi .mkv .webm .wav .ogg .flac
  .woff .woff2 .ttf .otf .eot .zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .war .whl .vsix .docx .xlsx .pptx
  .exe .dll .so .dylib .a .o .class .pyc .wasm .node .mo .sqlite .sqlite3 .parquet .npy .onnx .safetensors`);

export const SECRET = "looks secret (ide.secretPatterns)";

/** What is left out by its name, place or size. Each answer is the reason, for a person to read. */
export class Rules {
  /** Equal for settings that leave out the same files. */
  readonly signature: string;
  readonly settings: IndexSettings;
  readonly isSecret: (absolutePath: string) => boolean;
  readonly againstRoot: string | undefined;
  readonly #root: string;
  readonly #stateFolder = canonicalPath(statePath());
  readonly #excludedBy: (path: string) => string | undefined;
  readonly #includedBy: (path: string) => string | undefined;

  constructor(root: string, settings: IndexSettings) {
    this.signature = Rules.signatureOf(settings);
    this.settings = settings;
    this.isSecret = secretMatcher(settings.secretPatterns);
    this.againstRoot = againstRoot(root);
    this.#root = root;
    this.#excludedBy = pathMatcher(settings.exclude);
    this.#includedBy = pathMatcher(settings.includeFolders.flatMap((name) => [name, `**/${name}`]));
  }

  static signatureOf(settings: IndexSettings): string {
    const { exclude, includeFolders, secretPatterns, respectGitignore, watchFiles, maxFiles, maxFileBytes } = settings;
    return JSON.stringify([
      exclude,
      includeFolders,
      secretPatterns,
      respectGitignore,
      watchFiles,
      maxFiles,
      maxFileBytes,
    ]);
  }

  againstFolder(path: string, folder: string, isTracked: () => boolean): string | undefined {
    const name = posix.basename(path);
    if (VERSION_CONTROL.has(name)) return "version control";
    if (folder === this.#stateFolder) return "Pi Hub's own state";
    const excluded = this.#exclusion(path);
    if (excluded || this.#includedBy(path)) return excluded;
    const isSource = (): boolean => isTracked() && ![...MANIFESTS].some((file) => existsSync(join(folder, "..", file)));
    const isSkipped = NEVER_SOURCE.has(name) || (MOSTLY_OUTPUT.has(name) && !isSource());
    return isSkipped ? `folders named ${name} are skipped (index.includeFolders brings one back)` : undefined;
  }

  /** For a folder below the root, by the names in it. */
  againstListing(path: string, folder: string, names: ReadonlySet<string>): string | undefined {
    if (names.has(".git") && isLinkedWorktree(folder)) return "a linked worktree";
    return names.has("pyvenv.cfg") && !this.#includedBy(path) ? "a virtual environment" : undefined;
  }

  againstFileName(path: string): string | undefined {
    if (posix.basename(path) === ".git") return "version control";
    if (BINARY_EXTENSIONS.has(extname(path).toLowerCase())) return "binary";
    return this.isSecret(`${this.#root}/${path}`) ? SECRET : this.#exclusion(path);
  }

  againstSize(bytes: number): string | undefined {
    const { maxFileBytes } = this.settings;
    return bytes > maxFileBytes ? `${tooLarge(maxFileBytes)} (index.maxFileBytes)` : undefined;
  }

  #exclusion(path: string): string | undefined {
    const pattern = this.#excludedBy(path);
    return pattern && `excluded by "${pattern}" (index.exclude)`;
  }
}

function againstRoot(root: string): string | undefined {
  if (dirname(root) === root) return "it is the root of a file system";
  return root === canonicalPath(homedir()) ? "it is the home folder" : undefined;
}
