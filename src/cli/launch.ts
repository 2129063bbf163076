// The entry of dist/cli.cjs. It is kept apart from the commands, so that V8's work on those can be cached.
import { join } from "node:path";
import { loadCached } from "../platform/code-cache.ts";

/** Each runs different code, and is started often enough to be worth a cache of its own. */
const FREQUENT = ["check", "index", "mcp", "query"];

loadCached(
  join(import.meta.dirname, "cli.code.cjs"),
  FREQUENT.find((name) => name === process.argv[2]),
);
