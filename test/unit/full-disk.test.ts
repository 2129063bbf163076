// Runs `full-disk.inside.ts` where it sees a real, small filesystem: a tmpfs in a mount namespace of its own.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../scripts/toolbox.mjs";
import { scratchFolder } from "../support/scratch.ts";

const disk = scratchFolder();
const WITH_DISK = ["-rm", "sh", "-c", 'mount -t tmpfs -o size=2m tmpfs "$0" && exec "$@"', disk];

if (spawnSync("unshare", [...WITH_DISK, "true"]).status !== 0)
  console.log("The tests of a full disk were left out, as this machine lets us mount none.");
else
  test("a full disk loses no text, is named once, and is got over", async () => {
    const mocha = [join(ROOT, "node_modules/mocha/bin/mocha.js"), join(import.meta.dirname, "full-disk.inside.ts")];
    await execa("unshare", [...WITH_DISK, process.execPath, ...mocha], { cwd: ROOT, env: { TEST_SMALL_DISK: disk } });
  });
