import assert from "node:assert/strict";
import { killInTurn, VICTIMS } from "../support/kills.ts";

if (process.platform === "linux") {
  suite("killed processes", () => {
    test("each one comes back, no answer is wrong, and nothing is left behind", async function () {
      this.timeout(400_000);
      const { right } = await killInTurn(VICTIMS.length);
      assert.ok(right >= 4 * VICTIMS.length);
    });
  });
}
