import { posix } from "node:path";

/** File names and extensions by language. Any other file is `text`. */
const LANGUAGES = {
  typescript: ".ts .mts .cts",
  tsx: ".tsx",
  javascript: ".js .jsx .mjs .cjs",
  python: ".py .pyi .pyw",
  csharp: ".cs .csx",
  json: ".json .jsonc",
  go: ".go",
  rust: ".rs",
  java: ".java",
  c: ".c",
  cpp: ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .inl .ipp .cu .cuh",
  ruby: ".rb .rake .gemspec .ru gemfile rakefile",
  php: ".php .phtml",
  bash: ".sh .bash .bats .bashrc .bash_profile",
  css: ".css",
  markdown: ".md .mdx .markdown",
  yaml: ".yaml .yml",
  toml: ".toml",
  notebook: ".ipynb",
} as const;

export type Language = keyof typeof LANGUAGES | "text";

const BY_NAME = new Map(
  Object.entries(LANGUAGES).flatMap(([language, names]) =>
    names.split(" ").map((name) => [name, language as Language]),
  ),
);

const INTERPRETERS: Record<string, Language> = {
  sh: "bash",
  bash: "bash",
  python: "python",
  node: "javascript",
  ruby: "ruby",
  php: "php",
};

/** The language of a file, by its name or else by its `#!` line. */
export function languageOf(path: string, text = ""): Language {
  const name = posix.basename(path).toLowerCase();
  const interpreter = /^#!.*?\b(sh|bash|python|node|ruby|php)[\d.]*\b/.exec(text.slice(0, 200))?.[1];
  return BY_NAME.get(posix.extname(name) || name) ?? INTERPRETERS[interpreter ?? ""] ?? "text";
}
