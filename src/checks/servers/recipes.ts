/** How to serve one language where no extension does. */
export interface Recipe {
  language: string;
  /** VS Code's ids for it. */
  languageIds: string[];
  /** File extensions with their dot, and whole file names, in lower case. */
  files: string[];
  /** The only command lines that ever run, best first. Each speaks LSP on stdin and stdout. */
  servers: { command: string; args: string[] }[];
  /** The extensions that already serve it, in lower case. */
  servedBy: string[];
}

/** For a project on TypeScript 7, which has no tsserver. */
export const NATIVE_TYPESCRIPT: Recipe = recipe(
  "TypeScript 7",
  "typescript typescriptreact javascript javascriptreact",
  ".ts .mts .cts .tsx .js .mjs .cjs .jsx",
  ["tsc --lsp --stdio"],
  "typescriptteam.native-preview",
);

export const RECIPES: Recipe[] = [
  recipe(
    "TypeScript",
    "typescript typescriptreact",
    ".ts .mts .cts .tsx",
    ["typescript-language-server --stdio"],
    "vscode.typescript-language-features",
  ),
  recipe(
    "JavaScript",
    "javascript javascriptreact",
    ".js .mjs .cjs .jsx",
    ["typescript-language-server --stdio"],
    "vscode.typescript-language-features",
  ),
  recipe(
    "Python",
    "python",
    ".py .pyi",
    ["pyright-langserver --stdio", "basedpyright-langserver --stdio", "pylsp"],
    "ms-python.vscode-pylance ms-pyright.pyright detachhead.basedpyright anysphere.cursorpyright meta.pyrefly astral-sh.ty",
  ),
  recipe("Go", "go", ".go", ["gopls"], "golang.go"),
  recipe(
    "C and C++",
    "c cpp objective-c objective-cpp cuda-cpp",
    ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu",
    ["clangd"],
    "llvm-vs-code-extensions.vscode-clangd ms-vscode.cpptools",
  ),
  recipe("Rust", "rust", ".rs", ["rust-analyzer"], "rust-lang.rust-analyzer"),
  recipe("Java", "java", ".java", ["jdtls"], "redhat.java oracle.oracle-java"),
  recipe("Kotlin", "kotlin", ".kt .kts", ["kotlin-language-server"], "fwcd.kotlin jetbrains.kotlin"),
  recipe("Scala", "scala", ".scala .sc", ["metals"], "scalameta.metals"),
  recipe("C#", "csharp", ".cs", ["csharp-ls"], "ms-dotnettools.csharp"),
  recipe("F#", "fsharp", ".fs .fsi .fsx", ["fsautocomplete --adaptive-lsp-server-enabled"], "ionide.ionide-fsharp"),
  recipe("Swift", "swift", ".swift", ["sourcekit-lsp"], "swiftlang.swift-vscode sswg.swift-lang"),
  recipe("Dart", "dart", ".dart", ["dart language-server --protocol=lsp"], "dart-code.dart-code"),
  recipe(
    "Ruby",
    "ruby",
    ".rb .rake .gemspec",
    ["solargraph stdio", "ruby-lsp"],
    "shopify.ruby-lsp castwide.solargraph",
  ),
  recipe(
    "PHP",
    "php",
    ".php",
    ["intelephense --stdio", "phpactor language-server"],
    "bmewburn.vscode-intelephense-client devsense.phptools-vscode",
  ),
  recipe("Lua", "lua", ".lua", ["lua-language-server"], "sumneko.lua"),
  recipe("Shell", "shellscript", ".sh .bash", ["bash-language-server start"], "mads-hartmann.bash-ide-vscode"),
  recipe("Zig", "zig", ".zig .zon", ["zls"], "ziglang.vscode-zig"),
  recipe("Haskell", "haskell", ".hs", ["haskell-language-server-wrapper --lsp"], "haskell.haskell"),
  recipe("OCaml", "ocaml ocaml.interface", ".ml .mli", ["ocamllsp"], "ocamllabs.ocaml-platform"),
  recipe("Elixir", "elixir", ".ex .exs", ["elixir-ls"], "jakebecker.elixir-ls"),
  recipe(
    "Erlang",
    "erlang",
    ".erl .hrl",
    ["elp server"],
    "erlang-language-platform.erlang-language-platform erlang-ls.erlang-ls pgourlain.erlang",
  ),
  recipe("Gleam", "gleam", ".gleam", ["gleam lsp"], "gleam.gleam"),
  recipe("Clojure", "clojure", ".clj .cljs .cljc .edn", ["clojure-lsp"], "betterthantomorrow.calva"),
  recipe("Elm", "elm", ".elm", ["elm-language-server"], "elmtooling.elm-ls-vscode"),
  recipe("PureScript", "purescript", ".purs", ["purescript-language-server --stdio"], "nwolverson.ide-purescript"),
  recipe("Nim", "nim", ".nim .nims", ["nimlangserver"], "nimlang.nimlang"),
  recipe("Crystal", "crystal", ".cr", ["crystalline"], "crystal-lang-tools.crystal-lang"),
  recipe("D", "d", ".d", ["serve-d"], "webfreak.code-d"),
  recipe("Ada", "ada", ".adb .ads", ["ada_language_server"], "adacore.ada"),
  recipe("Fortran", "FortranFreeForm fortran", ".f90 .f95 .f03 .f08", ["fortls"], "fortran-lang.linter-gfortran"),
  recipe("Nix", "nix", ".nix", ["nixd", "nil"], "jnoortheen.nix-ide"),
  recipe("Terraform", "terraform terraform-vars", ".tf .tfvars", ["terraform-ls serve"], "hashicorp.terraform"),
  recipe(
    "Dockerfile",
    "dockerfile",
    "Dockerfile Containerfile .dockerfile",
    ["docker-langserver --stdio"],
    "docker.docker ms-azuretools.vscode-containers ms-azuretools.vscode-docker",
  ),
  recipe("CMake", "cmake", "CMakeLists.txt .cmake", ["cmake-language-server"], "kylinideteam.cmake-intellisence"),
  recipe("Protocol Buffers", "proto proto3", ".proto", ["buf lsp serve"], "bufbuild.vscode-buf"),
  recipe("Prisma", "prisma", ".prisma", ["prisma-language-server --stdio"], "prisma.prisma"),
  recipe("Svelte", "svelte", ".svelte", ["svelteserver --stdio"], "svelte.svelte-vscode"),
  recipe("HTML", "html", ".html .htm", ["vscode-html-language-server --stdio"], "vscode.html-language-features"),
  recipe(
    "CSS",
    "css scss less",
    ".css .scss .less",
    ["vscode-css-language-server --stdio"],
    "vscode.css-language-features",
  ),
  recipe(
    "JSON",
    "json jsonc",
    ".json .jsonc",
    ["vscode-json-language-server --stdio"],
    "vscode.json-language-features",
  ),
  recipe("YAML", "yaml dockercompose", ".yaml .yml", ["yaml-language-server --stdio"], "redhat.vscode-yaml"),
  recipe("TOML", "toml", ".toml", ["taplo lsp stdio"], "tamasfe.even-better-toml tombi-toml.tombi"),
  recipe("XML", "xml xsl", ".xml .xsd .xsl", ["lemminx"], "redhat.vscode-xml"),
  recipe("Markdown", "markdown", ".md", ["marksman server"], "vscode.markdown-language-features"),
  recipe("LaTeX", "latex bibtex", ".tex .bib", ["texlab"], "james-yu.latex-workshop efoerster.texlab"),
  recipe("Typst", "typst", ".typ", ["tinymist"], "myriad-dreamin.tinymist"),
];

/** Each list is written with spaces between its items. */
function recipe(language: string, languageIds: string, files: string, commands: string[], servedBy: string): Recipe {
  const servers = commands.map((line) => line.split(" ")).map(([command = "", ...args]) => ({ command, args }));
  return {
    language,
    languageIds: languageIds.split(" "),
    files: files.toLowerCase().split(" "),
    servers,
    servedBy: servedBy.split(" "),
  };
}
