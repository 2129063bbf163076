import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { homedir } from "node:os";
import { join, parse } from "node:path";
import { pathMatcher } from "../../../src/source/discover/globs.ts";
import { nameRulesOf } from "../../../src/source/discover/spelling.ts";
import { DATABASE_NAME, indexFolder } from "../../../src/source/store/layout.ts";
import { scratchFolder, useScratchHome, writeFiles } from "../../support/scratch.ts";
import { git, manyFiles, openIndex, refusesWith, repository } from "./support.ts";

const withText = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, "x = 1\n"]));

suite("source: what is indexed", () => {
  test("folders are skipped by name, status says so, and a setting brings one back", async () => {
    const files = withText(
      "a.py",
      ".github/b.yml",
      "node_modules/c.js",
      "web/dist/d.js",
      ".next/e.js",
      "py/pyvenv.cfg",
      "py/f.py",
    );
    const { ask, paths, configure } = await openIndex(files);
    assert.deepEqual(await paths(), [".github/b.yml", "a.py"]);
    const status = await ask("status", { path: "web/dist/d.js" });
    assert.equal(status.state, "skipped");
    assert.match(status.text, /in web\/dist: folders named dist are skipped \(index.includeFolders/);
    assert.match(
      (await ask("query", { query: "x", paths: ["web/dist"] })).text,
      /"web\/dist" is not indexed \(folders named/,
    );
    configure({ includeFolders: ["dist"] });
    assert.deepEqual(await paths(), [".github/b.yml", "a.py", "web/dist/d.js"]);
  });

  test("a tracked folder with such a name is source, unless it sits at the top of a package", async () => {
    const root = repository({
      ...withText("src/go/build/a.go", "dist/b.js", "pkg/dist/c.js"),
      "pkg/package.json": "{}",
    });
    const { paths, write } = await openIndex(root);
    write(withText("src/out/d.go"));
    assert.deepEqual(await paths(), ["pkg/package.json", "src/go/build/a.go"]);
    git(root, "add", "src/out");
    assert.deepEqual(await paths(), ["pkg/package.json", "src/go/build/a.go", "src/out/d.go"]);
  });

  test("asking git what it tracks runs no command from the repository's configuration", async () => {
    const root = repository(withText("src/build/a.go"));
    const marker = join(scratchFolder(), "ran");
    git(root, "config", "core.fsmonitor", `echo > "${marker}"`);
    assert.deepEqual(await (await openIndex(root)).paths(), ["src/build/a.go"]);
    assert.ok(!existsSync(marker));
  });

  test("gitignore holds at every level, also from above the root, and a linked worktree is left out", async () => {
    const root = repository({
      ".gitignore": "\uFEFF*.log\r\ncache/\r\n",
      "web/.gitignore": "gen/*\n!gen/keep.ts\n!cache/\n",
      ...withText("web/gen/keep.ts", "web/gen/drop.ts", "web/a.log", "web/cache/b.ts", "web/cache/c.log", "cache/d.ts"),
    });
    writeFiles(root, { ".git/info/exclude": "mine.ts\n", ...withText("web/mine.ts") });
    git(root, "worktree", "add", ".wt/x");
    const inWeb = [".gitignore", "cache/b.ts", "gen/keep.ts"];
    const all = [".gitignore", ...inWeb.map((path) => `web/${path}`)];
    assert.deepEqual(await (await openIndex(root)).paths(), all);
    assert.deepEqual(await (await openIndex(join(root, ".wt/x"))).paths(), all);
    const web = await openIndex(join(root, "web"));
    assert.deepEqual(await web.paths(), inWeb);
    writeFiles(root, { ".gitignore": "" });
    assert.deepEqual(await web.paths(), [".gitignore", "a.log", "cache/b.ts", "cache/c.log", "gen/keep.ts"]);
  });

  test("global excludes do not count, submodules are indexed, and a setting turns gitignore off", async () => {
    writeFiles(useScratchHome(), { ".config/git/ignore": "global.ts\n" });
    const root = repository({ ".gitignore": "*.py\n", ...withText("a.py", "global.ts") });
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", repository(withText("b.py")), "sub");
    const { paths, configure } = await openIndex(root);
    assert.deepEqual(await paths(), [".gitignore", ".gitmodules", "global.ts", "sub/b.py"]);
    configure({ respectGitignore: false });
    assert.ok((await paths()).includes("a.py"));
  });

  test("a root that its checkout ignores is indexed, and outside a checkout gitignore means nothing", async () => {
    const root = repository({ ".gitignore": "*\n", ...withText("notes/a.py") });
    assert.deepEqual(await (await openIndex(join(root, "notes"))).paths(), ["a.py"]);
    assert.deepEqual(await (await openIndex({ ".gitignore": "*.py", ...withText("a.py") })).paths(), [
      ".gitignore",
      "a.py",
    ]);
  });

  test("exclusions take plain paths, globs and other spellings", () => {
    const cases = [
      ["docs", ["docs", "docs/a/b.md"], ["docs2/a.md", "src/docs/a.md"]],
      [".\\app\\(old)", ["app/(old)/a.ts"], ["app/old/a.ts"]],
      ["./gen/", ["gen/a.ts"], ["general.ts"]],
      ["src/*.{a,b}", ["src/x.a"], ["src/deep/x.a"]],
      ["*.snap", ["x.snap", "deep/.x.snap"], ["x.snapshot"]],
      ["../**", [], ["a.ts", "../a.ts"]],
    ];
    for (const [pattern, excluded, kept] of cases) {
      assert.deepEqual([...excluded, ...kept].filter(pathMatcher([pattern])), excluded, pattern);
    }
  });

  test("exclusions compare names as the system does", () => {
    const excludedOn = (platform) => {
      const matches = pathMatcher(["Gen\\Out", "*.Snap", "caf\u00e9", "th\u00e9/*"], nameRulesOf(platform));
      return ["gen/out/a.ts", "lib/a.snap", "cafe\u0301/a.ts", "the\u0301/a.ts"].map((path) => !!matches(path));
    };
    assert.deepEqual(excludedOn("linux"), [false, false, false, false]);
    assert.deepEqual(excludedOn("win32"), [true, true, false, false]);
    assert.deepEqual(excludedOn("darwin"), [true, true, true, true]);
  });

  test("new exclusions from .codelens drop their files and analyse nothing again", async () => {
    const { paths, write, index } = await openIndex({ ...manyFiles(40), ...withText("a/x.py", "b/x.py", "c/x.py") });
    await paths();
    write({
      ".codelens/config.json": '{"index": {"exclude_paths": ["a"], "exclude": ["b/"]}, "exclude_paths": ["./c"]}',
    });
    const { state, done, files } = await index.overview();
    assert.deepEqual([state, done, files.length], ["ready", 40, 40]);
  });

  test("secrets are in no answer and no database", async () => {
    const { root, ask, find } = await openIndex({ ".env.local": "KEY=abc123", "deploy/id_rsa": "abc123", "a.ts": "" });
    await ask("index");
    assert.deepEqual(await find("abc123"), []);
    assert.ok(!readFileSync(join(indexFolder(root), DATABASE_NAME)).includes(".env.local"));
    await refusesWith("invalid_params", ask("read", { path: ".env.local" }), /looks secret/);
    await refusesWith(
      "invalid_params",
      ask("span", { path: "deploy/id_rsa", startLine: 1, endLine: 1 }),
      /looks secret/,
    );
  });

  test("a huge bundle, a video, minified code and a binary are listed with their reasons", async () => {
    const { root, ask, paths } = await openIndex({
      "a.ts": 'import "./clip.mp4"; import "./bundle.js";',
      "bundle.js": "f();".repeat(1_300_000),
      "small.min.js": "f();".repeat(20_000),
      "data.bin": Buffer.from([1, 0, 2]),
      "clip.mp4": "",
    });
    truncateSync(join(root, "clip.mp4"), 240e6);
    assert.deepEqual(await paths(), ["a.ts"]);
    const { skipped, text } = await ask("status");
    assert.deepEqual(Object.fromEntries(skipped.map(({ path, reason }) => [path, reason])), {
      "bundle.js": "larger than 2048 KiB (index.maxFileBytes)",
      "clip.mp4": "binary",
      "data.bin": "binary",
      "small.min.js": "minified",
    });
    assert.match(text, /binary: clip.mp4, data.bin/);
    await refusesWith("invalid_params", ask("span", { path: "clip.mp4", startLine: 1, endLine: 1 }), /larger than/);
  });

  test("no path reaches outside the root, by .. or by a link", async () => {
    const outer = scratchFolder({
      "out.ts": "const outsider = 1;",
      "lib/b.ts": "const outsider = 2;",
      "root/src/a.ts": "",
    });
    const { root, ask, find } = await openIndex(join(outer, "root"));
    symlinkSync(join(outer, "out.ts"), join(root, "src/l.ts"));
    symlinkSync(join(outer, "lib"), join(root, "lib"), "junction");
    assert.deepEqual(await find("outsider"), []);
    for (const path of ["../out.ts", "src/l.ts", "lib/b.ts", join(outer, "out.ts")]) {
      for (const method of ["read", "span", "index", "status"]) {
        await refusesWith("outside_workspace", ask(method, { path, startLine: 1, endLine: 1 }));
      }
      await refusesWith("outside_workspace", find("outsider", { paths: [path] }));
    }
    await refusesWith("outside_workspace", find("outsider", { paths: ["../*.ts"] }));
  });

  test("the home folder and a file system's root are not scanned, but one file can be read", async () => {
    writeFiles(useScratchHome(), { "notes/a.py": "def plan(): pass\n" });
    const home = await openIndex(homedir());
    assert.match((await home.ask("status")).text, /not indexed: it is the home folder/);
    await refusesWith("limit_exceeded", home.find("plan"), /home folder/);
    assert.equal(await home.index.markChanges(), undefined);
    assert.deepEqual((await home.ask("read", { path: "notes/a.py" })).capsule.keySymbols, ["plan"]);
    const { state, reason, total } = await (await openIndex(parse(homedir()).root)).index.overview();
    assert.deepEqual([state, reason, total], ["refused", "it is the root of a file system", 0]);
  });

  test("a tree above the file limit is refused until the limit is raised", async () => {
    const { find, configure } = await openIndex(manyFiles(11), { maxFiles: 10 });
    await refusesWith("limit_exceeded", find("item3"), /more than 10 files/);
    configure({ maxFiles: 11 });
    assert.equal((await find("item3"))[0], "many/f3.py item3");
  });
});
