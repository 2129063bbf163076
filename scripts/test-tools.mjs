import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { condaPackages, hasMicromamba, npmPackages, prependPath, ROOT } from "./toolbox.mjs";

const CONDA_TOOLS = ["ruff=0.16", "flake8", "pylint", "mypy", "shellcheck", "gopls", "go-nocgo"];
/** The older releases that projects still use, each under a name of its own. */
const OLDER_RELEASES = ["prettier@2", "eslint@8", "eslint@9", "typescript@6", "typescript@7.0"];

/**
 * Installs the linters and language servers that the tests run, and puts them on PATH. Clippy comes from the machine's
 * Rust, and the rest from its packages: on Debian, `clangd`, `rubocop` and `go-staticcheck`.
 */
export function installTestTools() {
  npmPackages(
    "older-releases",
    OLDER_RELEASES.map((release) => `${release.replace("@", "-")}@npm:${release}`),
  );
  process.env.PATH += delimiter + join(ROOT, "node_modules", ".bin");
  // The tests move to a scratch home, where rustup would not find its toolchains.
  const rustup = join(homedir(), ".rustup");
  if (existsSync(rustup)) process.env.RUSTUP_HOME ??= rustup;
  if (hasMicromamba()) {
    const folder = condaPackages("linters", CONDA_TOOLS);
    prependPath(join(folder, "bin"), join(folder, "Scripts"), join(folder, "Library", "bin"));
  }
}
