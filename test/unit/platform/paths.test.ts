import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join, posix, win32 } from "node:path";
import { canonicalPath, deepestHolder, displayPath, isWithin, keepMappedDrive } from "../../../src/platform/paths.ts";
import { standaloneRoot, windowRoot } from "../../../src/platform/roots.ts";
import { secretMatcher } from "../../../src/platform/secrets.ts";
import { looksSecret } from "../../../src/protocol/withhold.ts";
import { scratchFolder } from "../../support/scratch.ts";

suite("paths", () => {
  test("a folder holds what lies below it, and not a sibling with a longer name", () => {
    assert.ok(isWithin("/w/app", "/w/app", posix) && isWithin("/w/app", "/w/app/..x/a", posix));
    assert.ok(!isWithin("/w/app", "/w/app-old", posix) && !isWithin("/w/app", "/w/App", posix));
  });

  test("on Windows, case and separators do not matter but the drive does", () => {
    assert.equal(
      deepestHolder(["c:\\app", "C:\\app\\api", "D:\\app\\api\\src"], "C:/App/API/src", win32),
      "C:\\app\\api",
    );
    assert.ok(!isWithin("c:\\app", "C:\\app-old", win32));
    assert.equal(displayPath("c:\\app", "C:\\app\\src\\a.ts", win32), "src/a.ts");
  });

  test("a path through a link is the real one, even before the file exists", () => {
    const folder = scratchFolder({ "real/app/a.ts": "" });
    symlinkSync(join(folder, "real"), join(folder, "link"), "junction");
    assert.equal(canonicalPath(join(folder, "link/app/new/b.ts")), join(folder, "real/app/new/b.ts"));
  });

  test("a link to nothing is the place where a write through it would land, and a loop is itself", () => {
    const folder = scratchFolder({ "real/app/a.ts": "" });
    symlinkSync(join(folder, "real/app"), join(folder, "app"), "junction");
    symlinkSync("../out", join(folder, "app/dangling"));
    symlinkSync("loop", join(folder, "loop"));
    assert.equal(canonicalPath(join(folder, "app/dangling/b.ts")), join(folder, "real/out/b.ts"));
    assert.equal(canonicalPath(join(folder, "loop/b.ts")), join(folder, "loop/b.ts"));
  });

  test("a path that no disk could hold is returned as it is", () => {
    const folder = scratchFolder({ file: "" });
    for (const rest of [`${"a/".repeat(100_000)}a`, "a\0b", "file/a", "x".repeat(5000)])
      assert.equal(canonicalPath(join(folder, rest)), join(folder, rest));
  });

  test("on Windows, a share holds only its own files, and a mapped drive keeps its letter", () => {
    assert.ok(isWithin("\\\\host\\share\\", "\\\\HOST\\share\\a", win32));
    for (const other of ["\\\\host\\share2\\a", "\\\\host2\\share\\a", "C:\\host\\share\\a"])
      assert.ok(!isWithin("\\\\host\\share\\", other, win32));
    const kept = (given: string, real: string) => keepMappedDrive(given, real, () => "\\\\host\\share\\me");
    assert.equal(kept("z:\\app", "\\\\host\\share\\me\\App"), "Z:\\App");
    assert.equal(kept("z:\\", "\\\\host\\share\\me"), "Z:\\");
    assert.equal(kept("z:\\link", "\\\\host\\share\\other"), "\\\\host\\share\\other");
    assert.equal(kept("s:\\app", "C:\\substituted\\app"), "C:\\substituted\\app");
  });

  test("a session's root is its linked worktree, but never a submodule", () => {
    const repo = scratchFolder({
      ".wt/x/.git": "gitdir: /repo/.git/worktrees/x\n",
      "lib/.git": "gitdir: ../.git/modules/lib\n",
    });
    assert.equal(windowRoot([repo], join(repo, ".wt/x/src")), join(repo, ".wt/x"));
    assert.equal(standaloneRoot(join(repo, ".wt/x/src")), join(repo, ".wt/x"));
    assert.equal(windowRoot([repo], join(repo, "lib")), repo);
  });
});

suite("secret-looking files", () => {
  test("they are known by name at any depth, in any case and with either separator", () => {
    const secret = [
      ".env",
      "/a/.env.local",
      "C:\\a\\.ENV",
      "a/prod.env",
      "/a/tls.key",
      "/h/.ssh/config",
      "/h/.aws/credentials",
      "id_ed25519",
      "a/secrets.yaml",
      "a/app.secrets.prod.json",
      "/a/new\nline/.env",
      "\\\\host\\share\\.npmrc",
    ];
    const plain = [
      "src/env.ts",
      "src/secrets.ts",
      "src/credentials.py",
      "keyboard.json",
      "id_rsa.pub",
      "environment.yml",
      "secrets/README.md",
    ];
    const matches = secretMatcher();
    assert.deepEqual(
      secret.filter((path) => !matches(path)),
      [],
    );
    assert.deepEqual(plain.filter(matches), []);
  });

  test("a user's pattern covers a folder however it is written, and in either Unicode form", () => {
    for (const pattern of ["clé", "clé/", "./clé", "/clé/**", "~/clé/*", "clé\\", "cl*", "me/clé"]) {
      const matches = secretMatcher([pattern]);
      for (const path of ["/me/clé/a", "/me/clé/deep/.a".normalize("NFD"), "C:\\me\\CLÉ\\a"])
        assert.ok(matches(path), `${pattern} covers ${path}`);
      assert.ok(!matches("/me/oncle/a"), pattern);
    }
    assert.ok(secretMatcher(["*.mine"])("/me/a.mine") && !secretMatcher(["*.mine"])("/me/a.miner"));
  });

  test("a harmless name that links to one counts too", () => {
    const folder = scratchFolder({ ".ssh/config": "" });
    symlinkSync(join(folder, ".ssh"), join(folder, "notes"), "junction");
    assert.ok(looksSecret(join(folder, "notes", "config"), []));
  });
});
