import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Listing } from "../../src/hub/listing.ts";
import { writePrivateFile } from "../../src/platform/state.ts";
import { contentHash } from "../../src/platform/text.ts";
import { writeAll } from "../../src/platform/write-all.ts";
import { Review } from "../../src/review/review.ts";
import { SettingsStore } from "../../src/settings/store.ts";
import { closing } from "../support/cleanup.ts";
import { eventually } from "../support/eventually.ts";
import { NO_DEBUGGER } from "../support/lint-configs.ts";
import { ScriptedModel, write } from "../support/model.ts";
import { RpcPi } from "../support/pi.ts";
import { projectWithTools } from "../support/project-tools.ts";
import { useScratchHome, writeFiles } from "../support/scratch.ts";
import { lockfilesIn } from "../support/wire.ts";
import { disposeProjects, openProject } from "./checks/checkers/support.ts";

const disk = process.env.TEST_SMALL_DISK;
const ballast = join(disk, "ballast");
const LARGE = "x".repeat(100_000);

/** With a little room left, a write does not fail but comes back short. */
function fillDisk(bytesLeft: number) {
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(ballast, Buffer.alloc(bavail * bsize - bytesLeft));
}

function contentsOf(folder: string) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

suite("a full disk", () => {
  let folder;
  setup(() => {
    rmSync(ballast, { force: true });
    folder = mkdtempSync(join(disk, "f"));
  });

  for (const bytesLeft of [0, 16_384, 131_072])
    test(`a write of several files changes none with ${bytesLeft} bytes left, and all once there is room`, async () => {
      const before = { shrinks: LARGE, grows: "the user's text", goes: "more of it" };
      writeFiles(folder, before);
      const writes = Object.entries({ shrinks: "", goes: null, grows: LARGE, "new/file": LARGE }).map(
        ([name, text]) => ({
          path: join(folder, name),
          bytes: text === null ? null : Buffer.from(text),
          expected: name in before ? contentHash(before[name]) : null,
        }),
      );
      fillDisk(bytesLeft);
      await assert.rejects(writeAll(writes), /ENOSPC.*No file was changed/);
      assert.deepEqual(contentsOf(folder), before);
      rmSync(ballast);
      await writeAll(writes);
      assert.deepEqual(contentsOf(join(folder, "new")), { file: LARGE });
      rmSync(join(folder, "new"), { recursive: true });
      assert.deepEqual(contentsOf(folder), { shrinks: "", grows: LARGE });
    });

  test("a state file and a settings file keep their content", async () => {
    const before = { state: "earlier", "pi-hub.json": `{} // ${LARGE}` };
    writeFiles(folder, before);
    fillDisk(16_384);
    await assert.rejects(writePrivateFile(join(folder, "state"), LARGE), /ENOSPC/);
    await assert.rejects(new SettingsStore({ agentDir: folder }).update("user", "checks", "tsc", false), /ENOSPC/);
    assert.deepEqual(contentsOf(folder), before);
  });

  test("a lockfile that could not be written appears once there is room", async () => {
    useScratchHome();
    process.env.HOME = folder;
    const listing = new Listing({ port: 1, token: "t" });
    await closing({ close: () => listing.withdraw() });
    fillDisk(0);
    assert.throws(() => listing.publish([folder]), /ENOSPC/);
    rmSync(ballast);
    await eventually(() => assert.deepEqual(lockfilesIn(folder)[0].workspaces, [folder]));
  });

  for (const compiler of ["typescript-api", "typescript"])
    test(`as the place for caches, it does not stop the compiler in ${compiler}`, async () => {
      process.env.PI_HUB_DIR = folder;
      await closing({ close: disposeProjects });
      const project = openProject({ "tsconfig.json": "{}", "a.ts": "missing;" }, { typescript: compiler });
      fillDisk(0);
      assert.deepEqual(await project.report("tsc", "a.ts"), ["a.ts:1:1 2304"]);
    });

  test("as the state folder, it costs Pi only undo, is named once, and is used again when there is room", async () => {
    const home = useScratchHome();
    const files = { ...NO_DEBUGGER, "a.js": "export function findMe() {}\n", ".pi-lens.json": '{"waitMs": 60000}' };
    const cwd = projectWithTools(files);
    const model = await closing(ScriptedModel.serve(home));
    process.env.PI_HUB_DIR = folder;
    fillDisk(0);
    const pi = await closing(RpcPi.start({ cwd, home, env: { PI_HUB_TRUST: "1", PI_HUB_DIR: folder } }));
    const mainJob = async (name: string) => {
      model.script({ tool: "source_query", args: { query: "findMe" } }, write(name, "debugger;"));
      await pi.prompt("go");
      const [found, checked] = model.texts("tool").slice(-2);
      assert.match(found, /export function findMe/);
      assert.match(checked, /1 new problem/);
    };
    for (const name of ["b.js", "c.js", "d.js"]) await mainJob(name);
    // The next prompt asks for the review's news, which waits for the records.
    await pi.prompt("rest");
    rmSync(ballast);
    await mainJob("e.js");
    const recorded = () =>
      new Review(cwd, () => false).store.all().flatMap(({ steps }) => steps.map(({ path }) => path));
    await eventually(() => assert.deepEqual(recorded(), ["e.js"]));
    const notices = pi.uiRequests("notify").map(({ message }) => message);
    assert.equal(notices.length, 1, notices.join("\n"));
    assert.match(notices[0], /cannot be undone.*no space left/);
  });
});
