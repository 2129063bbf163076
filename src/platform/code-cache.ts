// Node's own compile cache is absent from Node 20, and holds only what is compiled before a script runs, which is
// little of a bundle. This one is taken after a run, and so holds every function that the run needed.
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";

const WARM_AFTER_MS = 5000;

/**
 * Runs a CommonJS bundle in `dist`, and gives its exports. The bundle may not use `import()`. Each `use` of it has a
 * cache of its own. Where the cache cannot be written, starts are only slower.
 */
export function loadCached(bundle: string, use = "any"): unknown {
  // A Pi that is compiled to a binary has no V8.
  if (process.versions.bun) return createRequire(bundle)(bundle);
  const { size, mtimeMs } = statSync(bundle);
  const tag = cachedDataVersionTag();
  // Beside the code, the cache is as trusted as the code is, and goes when it goes.
  const loaded = join(dirname(bundle), "..", "node_modules", ".cache", "pi-hub", `${size}-${mtimeMs}-${tag}`);
  const warm = `${loaded}-${use}`;
  const warmData = read(warm);
  const cachedData = warmData ?? read(loaded);
  const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(bundle, "utf8")}\n})`;
  const script = new Script(source, { filename: bundle, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, createRequire(bundle), bundle, dirname(bundle));

  if (!cachedData || script.cachedDataRejected) write(loaded, script);
  if (!warmData || script.cachedDataRejected) {
    const save = (): void => {
      clearTimeout(timer);
      process.off("exit", save);
      // A parser thread changes V8's flags, and no later start could use what is saved after that.
      const isUsable = cachedDataVersionTag() === tag;
      // An installation that was removed must not come back.
      if (isUsable && existsSync(bundle)) write(warm, script);
    };
    const timer = setTimeout(save, WARM_AFTER_MS).unref();
    process.on("exit", save);
  }
  return module.exports;
}

function read(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

/** V8 checks a cache's header alone, so the file must never be there in part. */
function write(file: string, script: Script): void {
  const partial = `${file}.${process.pid}`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    accessSync(dirname(file), constants.W_OK);
    try {
      writeFileSync(partial, script.createCachedData(), { flush: true });
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
  } catch {
    // The installation is read-only, or the disk is full.
  }
}
