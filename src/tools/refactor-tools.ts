import { REFACTOR_METHODS } from "../protocol/refactor-methods.ts";
import { forwarding, type Tool } from "./tool.ts";

type Method = keyof typeof REFACTOR_METHODS;

export const REFACTOR_TOOLS: Tool[] = [
  { ...refactorTool("refactor/rename", "Rename", "Rename a symbol and all its uses."), group: undefined },
  refactorTool(
    "refactor/extractFunction",
    "Extract function",
    "Move whole statements into a new function. Any refactor tool with preview returns a diff; pass its previewId to apply.",
  ),
  refactorTool("refactor/inlineFunction", "Inline function", "Replace a function's calls by its body and remove it."),
  refactorTool(
    "refactor/moveToFile",
    "Move symbol",
    "Move a top-level symbol to a new or existing file; mends imports.",
  ),
  refactorTool(
    "refactor/changeSignature",
    "Change signature",
    "Give a function's whole new parameter list, in order; updates every call. Omitted ones are removed.",
  ),
  refactorTool("refactor/moveFile", "Move file", "Move or rename a file; mends imports."),
  refactorTool("refactor/quickFix", "Quick fix", "Apply the editor's quick fix for a problem on a line."),
];

/** The tool `refactor_move_file` is the hub's method `refactor/moveFile`. */
function refactorTool(method: Method, label: string, description: string): Tool {
  return {
    name: method.replace("/", "_").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    label,
    description,
    readOnly: false,
    group: "refactor",
    ...forwarding(REFACTOR_METHODS, method),
  };
}
