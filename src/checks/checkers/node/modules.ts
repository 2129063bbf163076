import { Session } from "node:inspector";
import module, { createRequire } from "node:module";
import { isAbsolute, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** Loads the package in `folder`, or one of its entry points, by the name that it gives itself. */
export function loadPackage<T>(folder: string, entry = ""): T {
  const require = createRequire(join(folder, "package.json"));
  const { name, exports } = require("./package.json") as { name: string; exports?: unknown };
  return require((exports ? name : folder) + entry) as T;
}

/** Node would write its compile cache at exit, but this process gets killed. Node 20 has no such cache. */
export function saveCompileCache(): void {
  Reflect.get(module, "flushCompileCache")?.();
}

/** The files outside `node_modules` that this process has loaded as code or JSON. */
export function projectModules(): string[] {
  const files = Object.keys(createRequire(import.meta.url).cache);
  // Only the inspector can list ES modules. It names every script at once when it is enabled.
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    files.push(url.startsWith("file:") ? fileURLToPath(url) : url);
  });
  session.post("Debugger.enable");
  session.disconnect();
  const ofProject = (file: string): boolean =>
    isAbsolute(file) && !file.includes(`${sep}node_modules${sep}`) && file !== process.argv[1];
  return [...new Set(files)].filter(ofProject);
}
