import { type ParseArgsConfig, parseArgs } from "node:util";
import { errorMessage } from "../platform/text.ts";
import type { HubClient } from "../protocol/client.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2, interrupted: 130 } as const;

const COMMON_OPTIONS = {
  help: { type: "boolean", short: "h" },
  json: { type: "boolean" },
  trust: { type: "boolean" },
} as const;

export interface Invocation {
  positionals: string[];
  values: Record<string, string | boolean | (string | boolean)[] | undefined>;
  json: boolean;
  /** Aborts on Ctrl+C, or when the process is asked to end. */
  signal: AbortSignal;
  /** The hub for the current directory. It starts on first use and ends with the command. */
  hub(): HubClient;
}

/** A subcommand of `pi-hub`. All of them take `--help`, `--json` and `--trust`. */
export interface Command {
  name: string;
  /** What follows the name, such as `[files…] [--keep N]`. */
  usage: string;
  summary: string;
  options?: ParseArgsConfig["options"];
  /** Resolves with the exit code. */
  run(invocation: Invocation): Promise<number>;
}

/** The user's words were wrong. The command's usage is printed after the message. */
export class UsageError extends Error {}

export function parseWords(command: Command, args: string[]): Pick<Invocation, "values" | "positionals"> {
  try {
    return parseArgs({ args, options: { ...COMMON_OPTIONS, ...command.options }, allowPositionals: true });
  } catch (error) {
    throw new UsageError(errorMessage(error));
  }
}

export function print<T extends { text: string }>({ json }: Invocation, answer: T): void {
  console.log(json ? JSON.stringify(answer) : answer.text);
}

export function atMost(count: number, positionals: string[]): string[] {
  if (positionals.length > count) throw new UsageError(`unexpected argument "${positionals[count]}"`);
  return positionals;
}

export function wholeNumber({ values }: Invocation, option: string, minimum: number): number | undefined {
  const value = values[option];
  if (value === undefined) return undefined;
  if (/^\d+$/.test(String(value)) && Number.isSafeInteger(Number(value)) && Number(value) >= minimum)
    return Number(value);
  throw new UsageError(`--${option} takes a whole number from ${minimum}, not "${value}"`);
}
