// Pi transpiles an extension's entry, which would take seconds for a whole bundle. So the entry, dist/pi.ts, is a few
// lines that take the modules which Pi supplies and hand them to dist/pi-half.cjs, which Node loads as it is.
// The entry is TypeScript by name because Pi imports an ES module natively, which would load a second copy of Pi.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buildCached } from "./cached.mjs";
import { NODE_BUNDLE } from "./node-bundle.mjs";

const SUPPLIED = ["@earendil-works/pi-coding-agent", "@earendil-works/pi-tui", "typebox", "typebox/value"];

const ENTRY = `import { createRequire } from "node:module";
${SUPPLIED.map((name, index) => `import * as supplied${index} from "${name}";`).join("\n")}

const supplied = { ${SUPPLIED.map((name, index) => `"${name}": supplied${index}`).join(", ")} };
const load = createRequire(import.meta.url);
// So that /reload after an update runs the new code.
for (const file of ["./pi-half.cjs", "./pi-half.code.cjs"]) delete load.cache[load.resolve(file)];
export default load("./pi-half.cjs")((name) => supplied[name] ?? load(name)).default;
`;

export async function buildPiHalf(dist) {
  const { typebox: _, ...alias } = NODE_BUNDLE.alias;
  await buildCached(
    { "pi-half": "src/pi/extension.ts" },
    {
      external: [...NODE_BUNDLE.external, ...SUPPLIED],
      alias,
      // The brackets make V8 compile the function at once, in place of scanning it first and compiling it later.
      banner: { js: 'module.exports=(function(require){"use strict";const module={};' },
      footer: { js: "return module.exports});" },
    },
  );
  await writeFile(join(dist, "pi.ts"), ENTRY);
}
