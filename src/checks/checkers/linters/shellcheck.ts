import { Type } from "typebox";
import { type Linter, parseJson, severity } from "./linter.ts";

const Comment = Type.Object({
  file: Type.String(),
  line: Type.Integer(),
  column: Type.Integer(),
  level: Type.String(),
  code: Type.Integer(),
  message: Type.String(),
});
const ShellcheckReport = Type.Object({ comments: Type.Array(Comment) });

export const shellcheck: Linter = {
  name: "shellcheck",
  files: /\.(sh|bash|dash|ksh|bats)$/i,
  configs: [".shellcheckrc", "shellcheckrc"],
  program: { system: "shellcheck" },
  input: "stdin",
  // Stdin has no name, so the config and sourced files are found from the working directory, and the dialect is given.
  runsBesideFile: true,
  args({ paths: [path] }) {
    const dialect = /\.(bash|dash|ksh|bats)$/.exec(path.toLowerCase())?.[1];
    return ["--format=json1", ...(dialect ? [`--shell=${dialect}`] : []), "-"];
  },
  problemExitCodes: [1],
  parse: ({ stdout }) => ({
    problems: parseJson(ShellcheckReport, stdout).comments.map(({ file, line, column, level, code, message }) => ({
      path: file === "-" ? undefined : file,
      line,
      column,
      unit: "character",
      severity: severity(level === "error"),
      code: `SC${code}`,
      message,
    })),
  }),
};
