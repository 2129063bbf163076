// The quick part of `npm run stress`. Each run throws at the first wrong answer; its times and sizes do not count here.
import * as bulk from "../stress/bulk.stress.ts";
import * as kills from "../stress/kills.stress.ts";
import * as soak from "../stress/soak.stress.ts";

if (process.platform === "linux") {
  suite("faults and load", function () {
    this.timeout(400_000);

    test("each killed process comes back, no answer is wrong, and nothing is lost or left behind", () =>
      kills.run(kills.VICTIMS.length));
    test("a run of edits and queries is answered rightly", () => soak.run(50));
    test("so are branch switches and commands that change hundreds of files", () => bulk.run(300));
  });
}
