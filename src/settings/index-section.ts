import { Type } from "typebox";
import { count, flag, list } from "./fields.ts";

const MIB = 1024 * 1024;

export const IndexSection = Type.Object({
  analysisPolicy: Type.Enum(["auto", "on-demand"], {
    default: "auto",
    description: "When the index is built: `auto` in the background, `on-demand` when a request needs it.",
  }),
  analysisConcurrency: count(2, "How many threads parse files.", 1, 16),
  capsuleTokenBudget: count(600, "The tokens for a file's capsule in `source_read`.", 0),
  hydrationTokenBudget: count(
    2500,
    "The tokens for source lines. All three budgets scale with a call's `maxTokens`.",
    0,
  ),
  metadataTokenBudget: count(500, "The tokens for saying what was found and why.", 0),
  maxEvidenceDepth: count(3, "How many relations a query follows from its matches.", 0, 10),
  maxEvidenceRegions: count(8, "The most places in a query's answer.", 1, 100),
  exclude: list([], "Paths and globs to leave out of the index.", { layers: "union" }),
  includeFolders: list([], "Names, paths or globs of folders to index although their name is skipped.", {
    layers: "union",
  }),
  respectGitignore: flag(true, "Leave out what git ignores."),
  watchFiles: flag(true, "Follow changes through the system's events. Off compares the disk before each answer."),
  maxFiles: count(100_000, "A root with more files than this is not indexed.", 1, 2_000_000),
  maxFileBytes: count(2 * MIB, "Larger files are not indexed.", 1, 16 * MIB),
  parseTimeoutMs: count(10_000, "When the parser is given up on, and the file gets generic regions.", 1, 600_000),
  readyWaitMs: count(20_000, "The longest that a request waits for an index that is being built.", 0),
  memoryWaitMs: count(120_000, "The longest that a build waits while memory is short. 0 never waits.", 0),
});
