import { type Static, type TObject, type TOptional, type TProperties, Type } from "typebox";
import { Report } from "./check-methods.ts";

export const BACKENDS = ["auto", "lsp", "tree-sitter"] as const;

const Text = Type.String();
const Line = Type.Integer();

export type Parameter = Static<typeof Parameter>;
const Parameter = Type.Object({
  name: Text,
  from: Type.Optional(Type.String({ description: "Old name, or #2 for a destructured second one" })),
  type: Type.Optional(Text),
  default: Type.Optional(Text),
  value: Type.Optional(Type.String({ description: "What existing calls pass for a new one" })),
});

export type RefactorOptions = Static<TObject<typeof OPTIONS>>;
const OPTIONS = {
  preview: Type.Optional(Type.Boolean()),
  /** Applies only if the edit is still the one that this preview showed. */
  previewId: Type.Optional(Text),
  backend: Type.Optional(Type.Enum(BACKENDS)),
};

/** `line` is needed only where the name is ambiguous. */
const SYMBOL: { path: typeof Text; symbol: typeof Text; line: TOptional<typeof Line> } = {
  path: Text,
  symbol: Text,
  line: Type.Optional(Line),
};

export type RefactorResult = Static<typeof RefactorResult>;
const RefactorResult = Type.Object({
  text: Text,
  root: Text,
  backend: Type.Enum(["lsp", "tree-sitter"]),
  applied: Type.Boolean(),
  files: Type.Array(
    Type.Object({ path: Text, change: Type.Enum(["changed", "created", "moved"]), to: Type.Optional(Text) }),
  ),
  notes: Type.Array(Text),
  previewId: Type.Optional(Text),
  diff: Type.Optional(Text),
  checks: Type.Optional(Report),
});

function method<P extends TProperties>(
  properties: P,
): { params: TObject<P & typeof OPTIONS>; result: typeof RefactorResult } {
  return { params: Type.Object({ ...properties, ...OPTIONS }), result: RefactorResult };
}

export const REFACTOR_METHODS = {
  "refactor/rename": method({ ...SYMBOL, name: Text }),
  "refactor/extractFunction": method({ path: Text, startLine: Line, endLine: Line, name: Text }),
  "refactor/inlineFunction": method(SYMBOL),
  "refactor/moveToFile": method({ ...SYMBOL, to: Text }),
  "refactor/changeSignature": method({ ...SYMBOL, parameters: Type.Array(Parameter, { maxItems: 255 }) }),
  "refactor/moveFile": method({ path: Text, to: Text }),
  "refactor/quickFix": method({
    path: Text,
    line: Line,
    fix: Type.Optional(Type.String({ description: "Part of its title" })),
  }),
};
