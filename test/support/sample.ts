import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/toolbox.mjs";
import { scratchFolder } from "./scratch.ts";

/** A copy of the project that `npm start` opens. */
export function sampleProject() {
  const folder = join(scratchFolder(), "shop");
  cpSync(join(ROOT, "test", "fixtures", "sample"), folder, { recursive: true });
  return folder;
}
