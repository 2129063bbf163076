import { biome } from "./biome.ts";
import { clippy } from "./clippy.ts";
import { flake8 } from "./flake8.ts";
import type { Linter } from "./linter.ts";
import { mypy } from "./mypy.ts";
import { pylint } from "./pylint.ts";
import { rubocop } from "./rubocop.ts";
import { ruff } from "./ruff.ts";
import { shellcheck } from "./shellcheck.ts";
import { staticcheck } from "./staticcheck.ts";
import { stylelint } from "./stylelint.ts";

export const LINTERS: Linter[] = [
  biome,
  ruff,
  flake8,
  pylint,
  mypy,
  clippy,
  staticcheck,
  rubocop,
  shellcheck,
  stylelint,
];
