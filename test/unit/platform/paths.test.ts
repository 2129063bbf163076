import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join, posix, win32 } from "node:path";
import { canonicalPath, deepestHolder, displayPath, isWithin } from "../../../src/platform/paths.ts";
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

  test("a harmless name that links to one counts too", () => {
    const folder = scratchFolder({ ".ssh/config": "" });
    symlinkSync(join(folder, ".ssh"), join(folder, "notes"), "junction");
    assert.ok(looksSecret(join(folder, "notes", "config"), []));
  });
});
