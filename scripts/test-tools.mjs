import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { condaPackages, hasMicromamba, npm, npmPackages, prependPath, provision, ROOT } from "./toolbox.mjs";

const CONDA_TOOLS = ["ruff=0.16", "flake8", "pylint", "mypy", "shellcheck", "staticcheck", "gopls", "go-nocgo"];
/** The older releases that projects still use, each under a name of its own. */
const OLDER_RELEASES = ["prettier@2", "eslint@8", "eslint@9", "typescript@6", "typescript@7.0"];

/**
 * Installs the linters and language servers that the tests run, and puts them on PATH. Clippy comes from the machine's
 * Rust, and the rest from its packages: on Debian, `clangd`, `rubocop` and `ruby-bundler`.
 */
export function installTestTools() {
  npmPackages(
    "older-releases",
    OLDER_RELEASES.map((release) => `${release.replace("@", "-")}@npm:${release}`),
  );
  npmPackages("typed-linting", ["typescript-eslint@8", "eslint@9", "typescript@5.9"]);
  for (const name of ["pyright", "typescript"]) installGlobally(name);
  // The tests move to a scratch home, where rustup would not find its toolchains.
  const rustup = join(homedir(), ".rustup");
  if (existsSync(rustup)) process.env.RUSTUP_HOME ??= rustup;
  if (hasMicromamba()) {
    const folder = condaPackages("checkers", CONDA_TOOLS);
    prependPath(join(folder, "bin"), join(folder, "Scripts"), join(folder, "Library", "bin"));
  }
}

/** As a user would have it, since no language server is ever started from a `node_modules/.bin`. */
function installGlobally(name) {
  const { version } = JSON.parse(readFileSync(join(ROOT, "node_modules", name, "package.json"), "utf8"));
  const release = `${name}@${version}`;
  const folder = provision(name, release, (prefix) => npm(["install", "--global", "--prefix", prefix, release]));
  prependPath(process.platform === "win32" ? folder : join(folder, "bin"));
}
