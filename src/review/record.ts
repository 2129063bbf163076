// What is stored of one session's changes.
import { type Static, Type } from "typebox";

const Count = Type.Integer({ minimum: 0 });
const BlobName = Type.String({ pattern: "^[0-9a-f]+$" });
/** The blob that holds a file's bytes, or `null` for a file that does not exist. */
const Version = Type.Union([BlobName, Type.Null()]);

/** Lines by index: `removed` lines from `from` in the old version became `added` lines from `to` in the new. */
export type Hunk = Static<typeof Hunk>;
const Hunk = Type.Object({
  from: Count,
  removed: Count,
  to: Count,
  added: Count,
  state: Type.Enum(["pending", "kept", "undone"]),
});

/** One uninterrupted change of one file. Without `before` or `after` it is only listed, and cannot be undone. */
export type Step = Static<typeof Step>;
const Step = Type.Object({
  id: Type.String(),
  prompt: Type.String(),
  /** Relative to the root, with forward slashes. */
  path: Type.String(),
  at: Type.Number(),
  before: Type.Optional(Version),
  after: Type.Optional(Version),
  /** Of the earlier version, to restore a deleted file with. */
  mode: Type.Optional(Count),
  hunks: Type.Array(Hunk),
});

/** What one undo did to the files, so that it can be taken back. */
export type Undo = Static<typeof Undo>;
const Undo = Type.Object({
  id: Type.String(),
  at: Type.Number(),
  writes: Type.Array(Step),
  hunks: Type.Array(Type.Object({ step: Type.String(), index: Count, was: Hunk.properties.state })),
});

export type SessionRecord = Static<typeof SessionRecord>;
export const SessionRecord = Type.Object({
  version: Type.Literal(1),
  session: Type.String(),
  label: Type.String(),
  /** The first words of each prompt, by its id. */
  prompts: Type.Array(Type.Object({ id: Type.String(), title: Type.String() })),
  /** Oldest first. */
  steps: Type.Array(Step),
  undos: Type.Array(Undo),
  /** What the user has undone or redone since the session's last prompt. */
  untold: Type.Array(Type.Object({ path: Type.String(), undo: Type.String(), what: Type.String() })),
});

export function isUndoable({ before, after }: Step): boolean {
  return before !== undefined && after !== undefined;
}
