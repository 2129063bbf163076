import { unescape as percentDecode } from "node:querystring";
import { type Linter, outputLines, type Problem, severity } from "./linter.ts";

const ANNOTATION = /^::(\w+) title=(.*?),file=(.*),line=(\d+),endLine=\d+,col=(\d+),endColumn=\d+::(.*)$/;

/** On stdin Biome prints no diagnostics, and its JSON changes between releases, so this reads its GitHub format. */
export const biome: Linter = {
  name: "biome",
  files: /\.([cm]?[jt]s|[jt]sx|jsonc?|css|graphql|gql|vue|svelte|astro)$/i,
  configs: ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"],
  program: { npm: "@biomejs/biome" },
  input: "file",
  args: ({ paths }) => ["lint", "--reporter=github", "--colors=off", ...paths],
  bomColumns: 1,
  problemExitCodes: [1],
  parse({ stdout, stderr }) {
    if (stderr.includes("No files were processed")) return { problems: [], ignored: true };
    const problems = outputLines(stdout).map((text): Problem => {
      const [, level, code, path = "", line, column, message] = ANNOTATION.exec(text) ?? [];
      if (message === undefined) throw new Error("not an annotation");
      const position = { path: percentDecode(path), line: Number(line), column: Number(column) };
      return {
        ...position,
        unit: "character",
        severity: severity(level === "error"),
        code,
        message: percentDecode(message),
      };
    });
    return { problems };
  },
};
