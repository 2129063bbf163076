import { Type } from "typebox";
import { ClientPath } from "./ide.ts";

const Paths = Type.Array(Type.String());

export const REVIEW_METHODS = {
  /** Asks the user, in the editor, whether `path` may be given `text`. */
  "review/propose": {
    params: Type.Object({ path: ClientPath, text: Type.String() }),
    result: Type.Object({ approved: Type.Boolean(), reason: Type.Optional(Type.String()) }),
  },
  /** What the user has undone since the session last asked, in words for the model. */
  "review/news": { params: Type.Object({}), result: Type.Object({ text: Type.String() }) },
  /** Puts the files back to before these prompts; without `apply`, only names the files. */
  "review/rewind": {
    params: Type.Object({ prompts: Type.Array(Type.String()), apply: Type.Optional(Type.Boolean()) }),
    result: Type.Object({ files: Paths, conflicts: Paths, left: Paths }),
  },
};
