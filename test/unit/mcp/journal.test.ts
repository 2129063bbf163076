import assert from "node:assert/strict";
import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { JOURNAL_AGE_MS, Journal, MAX_JOURNALED } from "../../../src/mcp/http/journal.ts";
import { keptToken } from "../../../src/mcp/http/token.ts";
import { statePath } from "../../../src/platform/state.ts";
import { useScratchHome } from "../../support/scratch.ts";

suite("what the HTTP server keeps on disk", () => {
  const files = () => readdirSync(statePath("mcp", "sessions")).map((name) => statePath("mcp", "sessions", name));
  const age = (file, ms) => utimesSync(file, new Date(), new Date(Date.now() - ms));
  setup(useScratchHome);

  test("a session is forgotten seven days after its last use", async () => {
    const journal = new Journal();
    await journal.write("a", { project: "/a" });
    age(files()[0], JOURNAL_AGE_MS - 3_600_000);
    await journal.prune();
    assert.equal(journal.read("a").project, "/a");
    age(files()[0], JOURNAL_AGE_MS + 5000);
    assert.equal(journal.read("a"), undefined);
    await journal.prune();
    assert.deepEqual(files(), []);
  });

  test("beyond the limit, the session that was used longest ago goes", async () => {
    const journal = new Journal();
    await journal.write("oldest", { project: "/a" });
    age(files()[0], 60_000);
    for (let at = 1; at < MAX_JOURNALED; at++) writeFileSync(statePath("mcp", "sessions", `${at}.json`), "{}");
    await journal.write("newest", { project: "/b" });
    assert.deepEqual(
      [files().length, journal.read("oldest"), journal.read("newest").project],
      [MAX_JOURNALED, undefined, "/b"],
    );
  });

  test("the last of many bindings is the one kept, and a damaged entry is none", async () => {
    const journal = new Journal();
    await Promise.all(["/a", "/b", "/c"].map((project) => journal.write("id", { project })));
    assert.equal(journal.read("id").project, "/c");
    for (const text of ['{"version":1,"proj', '{"version":2,"project":"/a"}', '{"version":1,"project":5}']) {
      writeFileSync(files()[0], text);
      assert.equal(journal.read("id"), undefined);
    }
  });

  test("any id keeps its own entry, and any file is an entry of text or none", () => {
    const text = fc.string({ unit: "binary" });
    const json = fc.record(
      { version: fc.constant(1), project: fc.jsonValue(), client: fc.jsonValue() },
      { requiredKeys: [] },
    );
    const content = fc.oneof(fc.uint8Array(), fc.json(), json.map(JSON.stringify));
    const journal = new Journal();
    return fc.assert(
      fc.asyncProperty(fc.oneof(text, fc.constant("../token")), text, content, async (id, project, bytes) => {
        await journal.write(id, { project });
        assert.deepEqual([journal.read(id).project, journal.read(`${id}.`), files().length], [project, undefined, 1]);
        writeFileSync(files()[0], bytes);
        assert.equal(typeof (journal.read(id)?.project ?? ""), "string");
        await journal.remove(id);
      }),
      { numRuns: 50 },
    );
  });

  test("servers agree on one token, which survives an editor's line break but is never empty", async () => {
    const [first, second] = await Promise.all([keptToken(), keptToken()]);
    assert.deepEqual(first, second);
    writeFileSync(first.file, `\uFEFF${first.token}\r\n`);
    assert.deepEqual(await keptToken(), first);
    writeFileSync(first.file, "");
    assert.equal((await keptToken()).token.length, first.token.length);
  });
});
