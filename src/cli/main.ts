import { VERSION } from "../install.ts";
import { sampleMemory } from "../log/memory.ts";
import { holdOwnCopy } from "../platform/copies.ts";
import { errorMessage } from "../platform/text.ts";
import { HubClient } from "../protocol/client.ts";
import { refusalData } from "../protocol/refusal.ts";
import { check } from "./check.ts";
import { type Command, EXIT, parseWords, UsageError } from "./command.ts";
import { doctor } from "./doctor.ts";
import { launchHubWithIndex } from "./in-process-hub.ts";
import { mcp } from "./mcp.ts";
import { monitor } from "./monitor.ts";
import { SOURCE_COMMANDS } from "./source-commands.ts";

const COMMANDS: Command[] = [check, ...SOURCE_COMMANDS, mcp, monitor, doctor];

const COMMON_HELP = `Options:
  --json   Print machine-readable output.
  --trust  Allow this folder's tools to run, for this command alone.
  --help   Show this text.`;

const interrupt = new AbortController();
let outputError: NodeJS.ErrnoException | undefined;
process.stdout.on("error", (error) => {
  outputError ??= error;
  interrupt.abort(error);
});

holdOwnCopy();
main(process.argv.slice(2)).then((code) => {
  // An index in this process has watchers and threads, which would keep it alive. The output goes out first.
  process.stdout.write("", () => setImmediate(exit, code));
});

function exit(code: number): never {
  // A reader such as `head` may close the pipe early.
  if (!outputError || outputError.code === "EPIPE") process.exit(code);
  console.error(`pi-hub: the output was not written: ${outputError.message}`);
  process.exit(EXIT.failed);
}

async function main([name, ...args]: string[]): Promise<number> {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (command) return run(command, args);
  if (name === "--version" || name === "--help" || name === "-h") {
    console.log(name === "--version" ? VERSION : overview());
    return EXIT.ok;
  }
  console.error(name === undefined ? overview() : `pi-hub: unknown command "${name}"\n\n${overview()}`);
  return EXIT.usage;
}

async function run(command: Command, args: string[]): Promise<number> {
  const usage = `Usage: pi-hub ${command.name} ${command.usage}`.trim();
  // The first signal asks the command to finish up, and a second does not wait for that.
  const onSignal = (): void =>
    interrupt.signal.aborted ? process.exit(EXIT.interrupted) : interrupt.abort(new Error("interrupted"));
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  let client: HubClient | undefined;
  try {
    const { values, positionals } = parseWords(command, args);
    if (values.help) {
      console.log(`${usage}\n\n${command.summary}\n\n${COMMON_HELP}`);
      return EXIT.ok;
    }
    const hub = (): HubClient => {
      client ??= connect(values.trust === true);
      return client;
    };
    return await command.run({ positionals, values, json: values.json === true, signal: interrupt.signal, hub });
  } catch (error) {
    const misuse = error instanceof UsageError;
    const code = refusalData(error)?.code ?? (misuse ? "usage" : "failed");
    if (args.includes("--json")) console.log(JSON.stringify({ error: { code, message: errorMessage(error) } }));
    else console.error(`pi-hub ${command.name}: ${errorMessage(error)}${misuse ? `\n${usage}` : ""}`);
    return misuse ? EXIT.usage : interrupt.signal.aborted ? EXIT.interrupted : EXIT.failed;
  } finally {
    await client?.close();
  }
}

function connect(trusted: boolean): HubClient {
  sampleMemory("cli", () => ({ project: process.cwd() }));
  return new HubClient({
    cwd: process.cwd(),
    mode: "cli",
    trusted,
    launchHub: launchHubWithIndex,
    onNotice: (message) => console.error(`pi-hub: ${message}`),
  });
}

function overview(): string {
  const rows = COMMANDS.map(({ name, summary }) => `  ${name.padEnd(8)} ${summary}`);
  return `Usage: pi-hub <command> [options]\n\nIt works on the current directory.\n\nCommands:\n${rows.join("\n")}\n\n${COMMON_HELP}`;
}
