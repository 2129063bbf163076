import { ScriptedModel, type Step, textOf } from "../support/model.ts";
import { RpcPi } from "../support/pi.ts";
import { scratchFolder } from "../support/scratch.ts";
import { lockfilesIn } from "../support/wire.ts";
import { openWorkbench } from "../support/workbench.ts";
import { METER_EXTENSION, Meter } from "./meter.ts";

/** A window on `cwd` with the panel, the Pi Changes view and `openFile` in sight, and a Pi beside it. */
export async function openDesk(cwd: string, openFile: string) {
  const home = scratchFolder();
  const model = await ScriptedModel.serve(home);
  const workbench = await openWorkbench(cwd, home, { "piHub.registerWithPi": false }, METER_EXTENSION);
  await workbench.openFile(openFile);
  await workbench.run("Pi: Show Panel");
  const pi = await RpcPi.start({ cwd, home });
  await pi.untilStatus(/● IDE/);
  return {
    pi,
    workbench,
    meter: new Meter(home),
    hostPid: lockfilesIn(home)[0].pid,
    /** Plays tool calls in one prompt, and returns what the model was told after each. */
    async play(prompt: string, ...calls: Step[]): Promise<string[]> {
      model.script(...calls);
      await pi.prompt(prompt);
      pi.events.length = 0;
      const requests = model.requests.splice(0).slice(1, calls.length + 1);
      return requests.map(({ messages }) => textOf(messages.findLast(({ role }) => role === "tool")));
    },
    async close() {
      await pi.close();
      await workbench.close();
      model.close();
    },
  };
}
