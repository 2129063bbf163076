import { plural } from "../platform/text.ts";
import { clean, KEPT_BACKUPS } from "../source/store/layout.ts";
import { whenReady } from "../tools/waiting.ts";
import { atMost, type Command, EXIT, type Invocation, print, UsageError, wholeNumber } from "./command.ts";
import { showingProgress } from "./progress.ts";

const indexCommand: Command = {
  name: "index",
  usage: "[path] [--force]",
  summary: "Build the source index, and return when it is complete and saved.",
  options: { force: { type: "boolean" } },
  async run(invocation) {
    const { positionals, values, hub, signal } = invocation;
    const [path] = atMost(1, positionals);
    const build = (isFirst: boolean) => hub().call("source/index", { path, force: isFirst && !!values.force }, signal);
    const status = await patiently(invocation, "Indexing", build);
    print(invocation, status);
    return status.reason ? EXIT.failed : EXIT.ok;
  },
};

const queryCommand: Command = {
  name: "query",
  usage: "<words…> [--path P]… [--max-tokens N] [--max-depth N]",
  summary: "Find code by name or description.",
  options: {
    path: { type: "string", multiple: true },
    "max-tokens": { type: "string" },
    "max-depth": { type: "string" },
  },
  async run(invocation) {
    const { positionals, values, hub, signal } = invocation;
    if (positionals.join("").trim() === "") throw new UsageError("say what to look for");
    const params = {
      query: positionals.join(" "),
      paths: values.path as string[] | undefined,
      maxTokens: wholeNumber(invocation, "max-tokens", 1),
      maxDepth: wholeNumber(invocation, "max-depth", 0),
    };
    print(invocation, await patiently(invocation, "Searching", () => hub().call("source/query", params, signal)));
    return EXIT.ok;
  },
};

const cleanCommand: Command = {
  name: "clean",
  usage: "[--keep N] [--dry-run]",
  summary: "Remove old index backups, and the indexes of projects that are gone.",
  options: { keep: { type: "string" }, "dry-run": { type: "boolean" } },
  async run(invocation) {
    atMost(0, invocation.positionals);
    const dryRun = invocation.values["dry-run"] === true;
    const removed = clean(wholeNumber(invocation, "keep", 0) ?? KEPT_BACKUPS, dryRun);
    const bytes = removed.reduce((sum, leftover) => sum + leftover.bytes, 0);
    const total = `${dryRun ? "Would remove" : "Removed"} ${plural(removed.length, "item")}, ${Math.ceil(bytes / 1024)} KiB.`;
    const text = [...removed.map(({ path, reason }) => `${path} (${reason})`), total].join("\n");
    print(invocation, { text, dryRun, removed, bytes });
    return EXIT.ok;
  },
};

export const SOURCE_COMMANDS: Command[] = [indexCommand, queryCommand, cleanCommand];

/** A command has nothing else to do, so it waits for as long as the index is being built. */
function patiently<T>({ hub, signal }: Invocation, label: string, ask: (isFirst: boolean) => Promise<T>): Promise<T> {
  return showingProgress({ label, hub: hub() }, whenReady(ask, signal));
}
