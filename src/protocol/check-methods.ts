import { type Static, Type } from "typebox";
import { Finding } from "./findings.ts";
import { ClientPath } from "./ide.ts";

const Paths = Type.Array(ClientPath, { maxItems: 10_000 });
const EndedCall = Type.Object({ id: Type.String(), paths: Type.Optional(Paths) });
const Nothing = Type.Object({});

export const CHECK_ROWS = ["lsp", "prettier", "linters", "tsc"] as const;
export type RowName = (typeof CHECK_ROWS)[number];

export type Row = Static<typeof Row>;
const Row = Type.Object({
  name: Type.Enum(CHECK_ROWS),
  status: Type.Enum(["clean", "issues", "error", "skipped", "pending"]),
  detail: Type.String(),
});

export type ReportedFinding = Static<typeof ReportedFinding>;
export const ReportedFinding = Type.Object({
  ...Finding.properties,
  /** Empty for a file that looks secret. */
  sourceLine: Type.String(),
  /** `unknown` where there was no baseline to compare with. */
  age: Type.Enum(["new", "unknown", "old"]),
});

export type Report = Static<typeof Report>;
export const Report = Type.Object({
  /** What the model is told. Empty if there is nothing to say. */
  text: Type.String(),
  verdict: Type.Enum(["clean", "issues", "incomplete"]),
  durationMs: Type.Number(),
  fileCount: Type.Integer(),
  rows: Type.Array(Row),
  /** Capped. The counts are not. */
  findings: Type.Array(ReportedFinding),
  counts: Type.Object({
    errors: Type.Integer(),
    warnings: Type.Integer(),
    fixed: Type.Integer(),
    existing: Type.Integer(),
  }),
  /** Checks are still running, and `checks/late` will have their findings. */
  pending: Type.Boolean(),
  /** Nothing was checked yet: the client should ask its user whether this folder's tools may run, then call again. */
  askTrust: Type.Optional(Type.String()),
});

export const CHECK_METHODS = {
  /** The agent has read a file, so it may edit it soon. */
  "checks/warm": { params: Type.Object({ path: ClientPath }), result: Nothing },
  /** Records how things are before a tool call that may change files. */
  "checks/begin": {
    params: Type.Object({
      id: Type.String({ maxLength: 1000 }),
      paths: Type.Optional(Paths),
      /** A bash command line, which may name more files. */
      command: Type.Optional(Type.String()),
      /** The call may change any file, so the disk is watched while it runs. */
      anyFile: Type.Optional(Type.Boolean()),
    }),
    result: Nothing,
  },
  /** Records what a tool call changed, when its check has to wait for other calls. */
  "checks/end": { params: EndedCall, result: Nothing },
  /** With `calls`, what those tool calls broke. Without, every problem in `files`, or in the project. */
  fullCheck: {
    params: Type.Object({
      calls: Type.Optional(Type.Array(EndedCall)),
      files: Type.Optional(Paths),
      canAskTrust: Type.Optional(Type.Boolean()),
      maxFindings: Type.Optional(Type.Integer({ minimum: 1, maximum: 50_000 })),
      maxTokens: Type.Optional(Type.Integer({ minimum: 100 })),
    }),
    result: Report,
  },
  /** The findings of checks that were pending: those that are `ready`, all of them after a `wait`, or none. */
  "checks/late": { params: Type.Object({ mode: Type.Enum(["ready", "wait", "cancel"]) }), result: Report },
};
