// Records each real linter's output again: npm test -- test/unit/checks/checkers/record-linters.ts
import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { LINTERS } from "../../../../src/checks/checkers/linters/table.ts";
import { INSTALL_DIR } from "../../../../src/install.ts";
import { LINTER_CASES } from "./linter-cases.ts";
import { disposeProjects, openProject } from "./support.ts";

suite("recording", () => {
  teardown(disposeProjects);

  for (const linter of LINTERS)
    test(linter.name, async () => {
      const { files, file, texts, ignored, packages } = LINTER_CASES[linter.name];
      const project = openProject(files, packages);
      const runs = Object.entries(texts).map(([kind, [text]]) => [kind, file, text]);
      if (ignored) runs.push(["ignored", ignored, texts.problems[0]]);
      const recorded = {};
      const { parse } = linter;
      for (const [kind, name, text] of runs) {
        linter.parse = (output, input) => {
          const stderr = output.stderr.replace(/^flake8\S* +MainProcess(?!.*(excluded|a total of)).*\n?/gm, "");
          recorded[kind] ??= { ...output, stderr };
          return parse(output, input);
        };
        project.write({ [name]: text });
        await project.check(linter.name, name);
      }
      const json = JSON.stringify(recorded, null, 2)
        .replaceAll(project.root, "/project")
        .replaceAll(homedir(), "/home");
      writeFileSync(join(INSTALL_DIR, "test", "fixtures", "linters", `${linter.name}.json`), `${json}\n`);
    });
});
