import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/toolbox.mjs";
import { writeFiles } from "./scratch.ts";

/** This build, as an editor would have unpacked it under another version. */
export function installedExtension(editorDir: string, version: string) {
  const folder = join(editorDir, `pi-hub.pi-hub-${version}`);
  cpSync(join(ROOT, "dist"), join(folder, "dist"), { recursive: true });
  writeFiles(folder, {
    "dist/build.json": JSON.stringify({ version, hash: version.replaceAll(".", "_"), builtAt: 1 }),
  });
  return folder;
}
