import assert from "node:assert/strict";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { CheckerResult } from "../../../../src/checks/checkers/checker.ts";
import { ProjectTools } from "../../../../src/checks/checkers/project-tools.ts";
import { INSTALL_DIR } from "../../../../src/install.ts";
import { displayPath } from "../../../../src/platform/paths.ts";
import { decodeText } from "../../../../src/platform/text.ts";
import { SettingsStore } from "../../../../src/settings/store.ts";
import { linkPackage } from "../../../support/project-tools.ts";
import { scratchFolder, writeFiles } from "../../../support/scratch.ts";

const opened: ProjectTools[] = [];

export function disposeProjects() {
  for (const tools of opened.splice(0)) tools.dispose();
}

/** `packages` maps a name to one of this repository's packages, or to an older release such as `eslint-8`. */
export function openProject(files: Record<string, string>, packages: Record<string, string> = {}) {
  const root = scratchFolder(files);
  for (const [name, ours] of Object.entries(packages)) {
    const home = /-\d/.test(ours) ? join(INSTALL_DIR, ".tools", "older-releases") : INSTALL_DIR;
    linkPackage(root, name, realpathSync(join(home, "node_modules", ours)));
  }
  const agentDir = scratchFolder();
  const tools = new ProjectTools({ root, settings: new SettingsStore({ root, agentDir }) });
  opened.push(tools);

  const checker = (tool: string, file: string) => tools.checkersFor(join(root, file)).find(({ name }) => name === tool);
  const check = (tool: string, file: string, text?: string, signal = new AbortController().signal) => {
    const path = join(root, file);
    const found = checker(tool, file);
    assert.ok(found, `${tool} applies to ${file}`);
    return found.check([{ path, text: text ?? decodeText(readFileSync(path)) }], signal);
  };
  const summarize = ({ findings, ignored }: CheckerResult) => [
    ...findings.map(({ path, line, column, code }) => `${displayPath(root, path)}:${line}:${column} ${code}`),
    ...ignored.map((path) => `${displayPath(root, path)} ignored`),
  ];
  return {
    root,
    agentDir,
    tools,
    checker,
    check,
    summarize,
    /** The result as lines like `src/a.ts:1:5 code` and `src/b.ts ignored`. */
    report: async (tool: string, file: string, text?: string) => summarize(await check(tool, file, text)),
    /** The same for one check of several files. */
    async reportAll(tool: string, texts: Record<string, string>) {
      const files = Object.entries(texts).map(([file, text]) => ({ path: join(root, file), text }));
      return summarize(await checker(tool, Object.keys(texts)[0]).check(files, new AbortController().signal));
    },
    write: (more: Record<string, string>) => writeFiles(root, more),
    listing: () => listing(root),
  };
}

function listing(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? [path, ...listing(path)] : [path];
  });
}
