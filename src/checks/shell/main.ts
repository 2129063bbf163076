// The child that parses shell commands.
import { Language, Parser } from "web-tree-sitter";
import { distFile } from "../../install.ts";
import { connectToParent } from "../../protocol/child.ts";
import { serve } from "../../protocol/rpc.ts";
import type { ShellApi } from "./shell-parser.ts";
import { writtenFiles } from "./written-files.ts";

async function bashParser(): Promise<Parser> {
  await Parser.init({ locateFile: () => distFile("web-tree-sitter.wasm") });
  return new Parser().setLanguage(await Language.load(distFile("grammars", "tree-sitter-bash.wasm")));
}

const parser = bashParser();
const connection = connectToParent();
serve<ShellApi>(connection, {
  async filesWrittenBy({ command, cwd }) {
    return writtenFiles(await parser, command, cwd);
  },
});
connection.listen();
