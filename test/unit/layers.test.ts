import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../scripts/toolbox.mjs";
import { scratchFolder } from "../support/scratch.ts";

suite("import direction", () => {
  test("the linter refuses each import that points the wrong way, and only those", async () => {
    const imports = {
      "src/protocol/wrong.ts": "../hub/hub.ts",
      "src/source/wrong.ts": "../checks/checkers/checker.ts",
      "src/checks/deep/wrong.ts": "vscode",
      "src/hub/wrong.ts": "../vscode/extension.ts",
      "src/tools/wrong.ts": "@earendil-works/pi-tui",
      "src/pi/wrong.ts": "vscode",
      "src/checks/right.ts": "../source/source-index.ts",
      "src/vscode/right.ts": "vscode",
    };
    const cwd = scratchFolder({
      ...Object.fromEntries(Object.entries(imports).map(([file, module]) => [file, `import "${module}";\n`])),
      "biome.json": readFileSync(join(ROOT, "biome.json")),
    });
    const biome = join(ROOT, "node_modules", "@biomejs", "biome", "bin", "biome");
    const { stdout } = await execa(
      process.execPath,
      [biome, "lint", "--vcs-enabled=false", "--reporter=github", "src"],
      {
        cwd,
        reject: false,
      },
    );
    const refused = [...stdout.matchAll(/noRestrictedImports,file=[^,]*?(src[^,]+)/g)].map(([, file]) =>
      file.replaceAll("\\", "/"),
    );
    assert.deepEqual(
      refused.sort(),
      Object.keys(imports)
        .filter((file) => file.includes("wrong"))
        .sort(),
    );
  });
});
