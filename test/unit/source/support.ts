import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { refusalData } from "../../../src/protocol/refusal.ts";
import { SettingsStore } from "../../../src/settings/store.ts";
import { IndexedFile } from "../../../src/source/indexed-file.ts";
import { analyse } from "../../../src/source/parse/analyse.ts";
import { Snapshot } from "../../../src/source/snapshot.ts";
import { SourceIndex } from "../../../src/source/source-index.ts";
import { closing } from "../../support/cleanup.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

/** The Ruby grammar's scanner fails an assertion on this, which aborts the WASM. */
export const ABORTS_THE_PARSER = `x(<<${"A".repeat(300)},\n`.repeat(20);
/** Each unclosed comment is scanned to the end of the file, which takes minutes. */
export const STALLS_THE_PARSER = "/* x\n".repeat(150_000);

/** A real index, with its child process, of `root` or of a new folder that holds these files. */
export async function openIndex(filesOrRoot: string | object, settings = {}) {
  const root = typeof filesOrRoot === "string" ? filesOrRoot : scratchFolder(filesOrRoot);
  const agentDir = scratchFolder();
  const configure = (index) => writeFiles(agentDir, { "pi-hub.json": JSON.stringify({ index }) });
  configure(settings);
  const notices = [];
  const notify = (message) => notices.push(message);
  const index = new SourceIndex({ root, settings: new SettingsStore({ agentDir, root }, notify), notify });
  const ask = (method, params = {}, cwd = root) => index.answer(`source/${method}`, params, { cwd, sessionId: "s" });
  return closing({
    root,
    index,
    notices,
    configure,
    ask,
    write: (files) => writeFiles(root, files),
    /** Where a query leads, as `path symbol`. */
    async find(query, params = {}) {
      const { evidence } = await ask("query", { query, ...params });
      return evidence.map(({ path, symbol = "" }) => `${path} ${symbol}`.trim());
    },
    /** The paths in the complete index. */
    async paths() {
      await ask("query", { query: "anything" });
      return (await index.overview()).files.map(({ path }) => path);
    },
    close: () => index.dispose(),
  });
}

/** One file's analysis, made in this process. */
export async function analysed(path: string, content: string | Uint8Array) {
  return new IndexedFile(path, await analyse(path, new Snapshot(Buffer.from(content))));
}

export function refusesWith(code: string, request: Promise<unknown>, message = /./) {
  return assert.rejects(request, (error) => {
    assert.equal(refusalData(error)?.code, code, error.message);
    assert.match(error.message, message);
    return true;
  });
}

export function git(cwd: string, ...args: string[]) {
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], { cwd, stdio: "pipe" });
}

/** A repository with `files` committed, but for those that it ignores. */
export function repository(files) {
  const root = scratchFolder(files);
  git(root, "init", "--initial-branch=main");
  git(root, "add", ".");
  git(root, "commit", "--allow-empty", "--message=first");
  return root;
}

export function manyFiles(count: number, folder = "many") {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/f${n}.py`, `def item${n}(): pass\n`]));
}
