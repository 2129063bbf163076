import assert from "node:assert/strict";
import { join } from "node:path";
import { Listing } from "../../../src/hub/listing.ts";
import { startServer } from "../../../src/hub/server.ts";
import { closing } from "../../support/cleanup.ts";
import { eventually } from "../../support/eventually.ts";
import { startMcp } from "../../support/mcp.ts";
import { useScratchHome } from "../../support/scratch.ts";
import { serveFolders, span } from "../../support/window.ts";
import { projectNamed } from "./support.ts";

suite("current_selection", () => {
  setup(useScratchHome);

  test("gives nothing that is paused, secret or in another project, and bounds the rest", async () => {
    const [root, other] = [projectNamed("shop"), projectNamed("other")];
    const window = await closing(serveFolders([root, other]));
    const mcp = await closing(startMcp(root));
    await mcp.client.listTools();
    const answerTo = (file, ...spans) => {
      window.select(file, ...spans);
      return mcp.call("current_selection");
    };
    const withheld = async (file) => {
      const answer = await answerTo(file, span("KEY=abc123"));
      assert.doesNotMatch(JSON.stringify(answer), /abc123|other/);
      return answer.data.state;
    };
    assert.equal((await answerTo(null)).data.state, "none");
    assert.equal(await withheld(join(root, ".env.local")), "secret");
    assert.equal(await withheld(join(other, "src", "a.ts")), "elsewhere");

    const many = await answerTo(join(root, "a.ts"), ...Array(50).fill(span("😀".repeat(100_000))));
    assert.deepEqual([many.data.spans.length, many.data.spanCount, many.data.spans[0].truncated], [20, 50, true]);
    assert.ok(many.text.length < 18_000 && many.text.isWellFormed());

    window.feed.paused = true;
    assert.equal(await withheld(join(root, "src", "a.ts")), "paused");
  });

  test("works with an editor that speaks only version 1 of the protocol", async () => {
    const root = projectNamed("shop");
    let editor;
    const server = await closing(
      startServer((connection) => {
        connection.onRequest("hello", () => ({ version: 1 }));
        connection.listen();
        editor = connection;
      }),
    );
    const listing = new Listing({ port: server.port, token: server.token });
    await closing({ close: () => listing.withdraw() });
    listing.publish([root]);
    const mcp = await closing(startMcp(root));
    assert.equal((await mcp.call("current_selection")).data.state, "none");

    const expected = {
      "a.ts": "a.ts 1:1-1:10\nKEY=abc123",
      ".env": ".env 1:1-1:10\nThe text is withheld, because the file looks secret.",
    };
    for (const [name, text] of Object.entries(expected)) {
      await editor.sendNotification("event", {
        type: "selection",
        file: join(root, name),
        spans: [span("KEY=abc123")],
      });
      await eventually(async () => assert.equal((await mcp.call("current_selection")).text, text));
    }
  });
});
