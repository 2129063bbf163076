import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { findServer, recipeFor, usesTypeScript7 } from "../../../../src/checks/servers/find-server.ts";
import { RECIPES } from "../../../../src/checks/servers/recipes.ts";
import { INSTALL_DIR } from "../../../../src/install.ts";
import { hasTools, projectWithTools } from "../../../support/project-tools.ts";
import { scratchFolder, writeFiles } from "../../../support/scratch.ts";

const SERVER = process.platform === "win32" ? "crystalline.cmd" : "crystalline";

function executable(folder: string, name = SERVER) {
  writeFiles(folder, { [name]: "" });
  chmodSync(join(folder, name), 0o755);
  return join(folder, name);
}

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
  return path;
}

/** A folder whose `tsc` is one of this repository's compilers, as a global install would have it. */
function globalCompiler(name: string) {
  const tsc = realpathSync(join(INSTALL_DIR, name, "bin", "tsc"));
  return dirname(link(tsc, join(scratchFolder(), "tsc")));
}

suite("findServer", () => {
  const { PATH } = process.env;
  teardown(() => {
    process.env.PATH = PATH;
  });

  function lookUp(root: string, folders: string[], extraPath: string[] = []) {
    process.env.PATH = folders.join(delimiter);
    return findServer(join(root, "a.cr"), { roots: [scratchFolder(), root], extraPath });
  }

  test("it gives the real path of a server on PATH or in the user's extra folders", () => {
    const real = executable(scratchFolder(), `real-${SERVER}`);
    const found = link(real, join(scratchFolder(), SERVER));
    const root = scratchFolder();
    for (const { launch } of [lookUp(root, [dirname(found)]), lookUp(root, [], [dirname(found)])])
      assert.deepEqual([launch.command, launch.args, launch.argv0], [real, [], found]);
  });

  const REFUSED = {
    "a folder in the project": (root) => dirname(executable(join(root, "bin"))),
    "any node_modules/.bin": () => dirname(executable(join(scratchFolder(), "node_modules", ".bin"))),
    "a relative folder": () => relative(process.cwd(), dirname(executable(scratchFolder()))),
    "a link to a folder in the project": (root) => link(dirname(executable(root)), join(scratchFolder(), "bin")),
    "a link to a file in the project": (root) => dirname(link(executable(root), join(scratchFolder(), SERVER))),
    "a link in the project that leads out": (root) => link(dirname(executable(scratchFolder())), join(root, "bin")),
    "a chain of links through the project": (root) => {
      const inProject = link(executable(scratchFolder()), join(root, "hop"));
      return dirname(link(inProject, join(scratchFolder(), SERVER)));
    },
    "a link to itself": () => {
      const loop = join(scratchFolder(), "loop");
      return link(loop, loop);
    },
  };
  for (const [name, arrange] of Object.entries(REFUSED))
    test(`it refuses ${name}`, () => {
      const root = scratchFolder();
      const folder = arrange(root);
      assert.equal(lookUp(root, [folder], [folder]).reason, "Crystal needs crystalline, installed outside the project");
      const trusted = executable(scratchFolder());
      assert.equal(lookUp(root, [folder, dirname(trusted)]).launch.command, trusted);
    });

  test("the server's own PATH leaves the project out", () => {
    const root = scratchFolder();
    const trusted = dirname(executable(scratchFolder()));
    const { launch } = lookUp(root, [join(root, "bin"), ".", "", trusted]);
    assert.equal(launch.env.PATH.split(delimiter)[0], trusted);
  });

  test("a TypeScript 7 project gets tsc only if the trusted one is version 7 too", () => {
    const root = projectWithTools({}, { typescript: "typescript" });
    const search = (compiler: string) => {
      process.env.PATH = globalCompiler(compiler);
      return findServer(join(root, "src", "a.ts"), { roots: [root], extraPath: [] });
    };
    assert.deepEqual(search("node_modules/typescript").launch.args, ["--lsp", "--stdio"]);
    const older = search("node_modules/typescript-api");
    assert.ok(older.kind === "missing" || !older.launch.command.includes("typescript-api"));
    assert.equal(usesTypeScript7(join(root, "a.ts")), true);
    assert.equal(recipeFor(join(projectWithTools({}), "a.ts")).language, "TypeScript");
  });

  test("a language is known by the file's name, in any case", () => {
    assert.equal(recipeFor("/p/A.PY").language, "Python");
    assert.equal(recipeFor("/p/a.h").language, "C and C++");
    assert.equal(recipeFor("/p/CMakeLists.txt").language, "CMake");
    assert.deepEqual(findServer("/p/notes.txt", { roots: [], extraPath: [] }), { kind: "unknownLanguage" });
  });

  test("33 or more languages are covered, and none claims another's id or files", () => {
    assert.ok(RECIPES.length >= 33);
    for (const key of ["languageIds", "files"]) {
      const all = RECIPES.flatMap((recipe) => recipe[key]);
      assert.equal(new Set(all).size, all.length);
    }
  });

  for (const [file, command] of Object.entries({
    "a.py": "pyright-langserver",
    "a.go": "gopls",
    "a.c": "clangd",
    "a.ts": "node",
  })) {
    if (!hasTools(command)) continue;
    test(`the recipe for ${file} starts a real server`, async () => {
      const root = projectWithTools({}, { typescript: "typescript" });
      const { launch } = findServer(join(root, file), {
        roots: [root],
        extraPath: [globalCompiler("node_modules/typescript")],
      });
      const options = { cwd: root, env: launch.env, argv0: launch.argv0, stdio: ["pipe", "pipe", "ignore"] };
      const server = spawn(launch.command, launch.args, options);
      const connection = createMessageConnection(server.stdout, server.stdin);
      connection.listen();
      try {
        const params = { processId: process.pid, rootUri: pathToFileURL(root).href, capabilities: {} };
        assert.ok((await connection.sendRequest("initialize", params)).capabilities.textDocumentSync);
      } finally {
        connection.dispose();
        server.kill("SIGKILL");
        await once(server, "exit");
      }
    });
  }
});
