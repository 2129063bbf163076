import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "../toolbox.mjs";

/** Writes the licence of every package that is installed without `--include=dev`, which covers all that is bundled. */
export async function writeLicenses(dist) {
  const { packages } = JSON.parse(await readFile(join(ROOT, "package-lock.json"), "utf8"));
  const bundled = Object.entries(packages).filter(
    ([path, { dev, optional, devOptional, peer }]) => path && !(dev || optional || devOptional || peer),
  );
  const notices = await Promise.all(
    bundled.map(async ([path, { version, license }]) => {
      const folder = join(ROOT, path);
      const files = (await readdir(folder).catch(() => [])).filter((name) =>
        /^(licen[cs]e|copying|notice|third.?party)/i.test(name),
      );
      const texts = await Promise.all(files.map((name) => readFile(join(folder, name), "utf8")));
      return [`${"=".repeat(80)}\n${path.split("node_modules/").at(-1)} ${version} (${license})`, ...texts].join(
        "\n\n",
      );
    }),
  );
  await writeFile(join(dist, "licenses.txt"), notices.join("\n"));
}
