import { biome } from "./biome.ts";
import { clippy } from "./clippy.ts";
import type { Linter } from "./linter.ts";
import { flake8, mypy, pylint, ruff } from "./python.ts";
import { rubocop } from "./rubocop.ts";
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
