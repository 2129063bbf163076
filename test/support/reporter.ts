import { Runner, reporters } from "mocha";

/** Mocha's spec report, closed by one line with the counts. */
export default class CountingReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once(Runner.constants.EVENT_RUN_END, () => {
      console.log(`${runner.stats.passes} passed, ${runner.stats.failures} failed`);
    });
  }
}
