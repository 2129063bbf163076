import { Type } from "typebox";
import { count, flag } from "./fields.ts";

const MINUTE_MS = 60_000;

const FIELDS = {
  port: count(7439, "The port of `pi-hub mcp --http`. 0 takes any free one.", 0, 65_535),
  allowUnboundReads: flag(false, "Answer a session that is bound to no project from the folder the server started in."),
  allowUnboundChanges: flag(
    false,
    "Let a session that is bound to no project change the folder the server started in.",
  ),
  bindBudgetMs: count(20_000, "The longest that `activate_project` waits for an index that is being built."),
  journalSessions: flag(true, "Keep each session's binding on disk, so that it outlasts a restart."),
  sessionIdleMs: count(30 * MINUTE_MS, "When an idle session leaves memory. The journal brings it back."),
  projectIdleMs: count(10 * MINUTE_MS, "When an idle project is unloaded."),
  maxProjects: count(8, "Beyond this many loaded projects, the one that has been idle longest is unloaded.", 1, 256),
};

// One server has many projects, and none of them may set it up for the others.
for (const field of Object.values(FIELDS)) Object.assign(field, { layers: "user" });

export const McpSection = Type.Object(FIELDS);
