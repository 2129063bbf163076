import { Type } from "typebox";
import { BACKENDS } from "../protocol/refactor-methods.ts";

export const RefactorSection = Type.Object({
  backend: Type.Enum(BACKENDS, {
    default: "auto",
    description: "What works out a refactoring. auto is the editor's language server where it can, else tree-sitter.",
  }),
});
