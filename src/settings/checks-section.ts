import { Type } from "typebox";
import { count, duration, flag, list } from "./fields.ts";

export const ChecksSection = Type.Object({
  lsp: flag(true, "Report the diagnostics of the editor's language servers."),
  prettier: flag(true, "Run the project's Prettier."),
  linters: flag(true, "Run the linters that the project configures."),
  tsc: flag(true, "Run the project's TypeScript compiler."),
  includePatterns: list([], "Globs of the files to check. Empty means all."),
  excludePatterns: list(["node_modules/**", ".git/**", "dist/**", "build/**"], "Globs of the files never to check."),
  waitMs: duration(2000, "The longest that a tool result waits. Slower checks are delivered late.", 0),
  lspDelayMs: duration(1000, "The most that a silent language server is given.", 0),
  maxConcurrency: count(4, "How many of the project's tools run at once.", 1, 64),
  prettierTimeoutMs: duration(15_000, "When Prettier is given up on."),
  linterTimeoutMs: duration(15_000, "When a linter is given up on."),
  tscTimeoutMs: duration(
    30_000,
    "When the TypeScript compiler, or a language server that is starting, is given up on.",
  ),
  maxTokens: count(1000, "The token budget of one report.", 100),
  bashDetection: flag(true, "Check the files that shell commands change."),
  alwaysReport: flag(true, "Add one line to a clean result. Off adds nothing."),
  prewarm: flag(true, "Start a file's checkers and language server when the agent reads it."),
  piLensRenderer: flag(false, "Show each check as a coloured panel in Pi's terminal."),
  extraPath: list([], "More absolute folders to look in for language servers and linters.", { layers: "user" }),
});
