// tsserver finds a plugin only in the extension's node_modules, and vsce packs only those that a manifest depends on.
// So the VSIX is packed from a staged copy, whose one dependency is a pointer to the plugin in dist/.
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createVSIX, listFiles, PackageManager } from "@vscode/vsce";
import { ROOT, STAGE, VSIX } from "./toolbox.mjs";

export async function writeVsix() {
  await rm(STAGE, { recursive: true, force: true });
  const files = await listFiles({ cwd: ROOT, packageManager: PackageManager.None });
  await Promise.all(files.map((file) => cp(join(ROOT, file), join(STAGE, file))));

  const { bundleDependencies, devDependencies, peerDependencies, peerDependenciesMeta, scripts, ...manifest } =
    JSON.parse(await readFile(join(ROOT, "package.json"), "utf8"));
  const { version } = manifest;
  const [{ name }] = manifest.contributes.typescriptServerPlugins;
  const plugin = join(STAGE, "node_modules", name);
  await mkdir(plugin, { recursive: true });
  await writeFile(join(plugin, "package.json"), JSON.stringify({ name, version }));
  await writeFile(join(plugin, "index.js"), 'module.exports = require("../../dist/tsserver-plugin.cjs").default;\n');
  const staged = {
    ...manifest,
    scripts: { "vscode:uninstall": scripts["vscode:uninstall"] },
    dependencies: { [name]: version },
  };
  await writeFile(join(STAGE, "package.json"), JSON.stringify(staged, null, 2));
  await writeFile(join(STAGE, ".vscodeignore"), "");

  await createVSIX({
    cwd: STAGE,
    packagePath: VSIX,
    useYarn: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}
