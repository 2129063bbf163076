import { createRequire } from "node:module";
import { distFile } from "../install.ts";
import type * as mcpServer from "../mcp/server.ts";
import { errorMessage, plural } from "../platform/text.ts";
import { refusalData } from "../protocol/refusal.ts";
import { clean, KEPT_BACKUPS } from "../source/store/layout.ts";
import { TOOLS } from "../tools/all.ts";
import { runTool } from "../tools/tool.ts";
import { type Command, EXIT, type Invocation, UsageError } from "./command.ts";

const indexCommand: Command = {
  name: "index",
  usage: "[path] [--force]",
  summary: "Build the source index, and return when it is complete and saved.",
  options: { force: { type: "boolean" } },
  async run(invocation) {
    const { positionals, values, hub, signal } = invocation;
    const [path] = atMost(1, positionals);
    const build = (isFirst: boolean) => hub().call("source/index", { path, force: isFirst && !!values.force }, signal);
    const status = await whenReady(build);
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
    print(invocation, await whenReady(() => hub().call("source/query", params, signal)));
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

const mcpCommand: Command = {
  name: "mcp",
  usage: "",
  summary: "Serve every tool to an MCP client on stdio.",
  async run({ positionals, hub, signal }) {
    atMost(0, positionals);
    // The index builds while the SDK loads and the client gets ready.
    await hub()
      .call("source/start", {}, signal)
      .catch((error) => console.error(`pi-hub mcp: ${errorMessage(error)}`));
    const { serveTools }: typeof mcpServer = createRequire(import.meta.url)(distFile("mcp-server.cjs"));
    await serveTools(TOOLS, (tool, params, cancelled) => runTool(tool, hub(), params, cancelled), signal);
    return EXIT.ok;
  },
};

export const SOURCE_COMMANDS: Command[] = [indexCommand, queryCommand, cleanCommand, mcpCommand];

/** A command has nothing else to do, so it asks again for as long as the index is being built. */
async function whenReady<T>(ask: (isFirst: boolean) => Promise<T>): Promise<T> {
  for (let isFirst = true; ; isFirst = false) {
    const asked = Date.now();
    try {
      return await ask(isFirst);
    } catch (error) {
      const { code, retry_after_ms = 0 } = refusalData(error) ?? {};
      if (code !== "index_not_ready") throw error;
      console.error(`pi-hub: ${errorMessage(error).replace(/ Try again.*/, "")}`);
      await new Promise((resolve) => setTimeout(resolve, Math.max(0, asked + retry_after_ms - Date.now())));
    }
  }
}

function print<T extends { text: string }>({ json }: Invocation, answer: T): void {
  console.log(json ? JSON.stringify(answer) : answer.text);
}

function atMost(count: number, positionals: string[]): string[] {
  if (positionals.length > count) throw new UsageError(`unexpected argument "${positionals[count]}"`);
  return positionals;
}

function wholeNumber({ values }: Invocation, option: string, minimum: number): number | undefined {
  const value = values[option];
  if (value === undefined) return undefined;
  if (/^\d{1,9}$/.test(String(value)) && Number(value) >= minimum) return Number(value);
  throw new UsageError(`--${option} takes a whole number from ${minimum}, not "${value}"`);
}
