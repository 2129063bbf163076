import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { errorMessage } from "../../platform/text.ts";
import type { PiSession } from "../session.ts";
import { choicesOf, explanation } from "./choices.ts";
import { pickChoice } from "./picker.ts";
import { editSettings } from "./settings-dialog.ts";

export function registerIdeCommand(pi: ExtensionAPI, currentSession: () => PiSession): void {
  pi.registerCommand("ide", {
    description: "Pick or drop the editor connection, and change what it shares",
    async handler(_args, ctx) {
      const session = currentSession();
      const { link } = session.hub;
      const discovery = await link.discover();
      const choices = choicesOf(discovery, link.window);
      const choice = await pickChoice(ctx, session, choices, explanation(discovery, session.cwd));
      if (choice?.kind === "disconnect") link.drop();
      if (choice?.kind === "settings") await editSettings(ctx, session.settings, choice.scope);
      if (choice?.kind === "connect") {
        await link.pick(choice.endpoint).catch((error) => {
          ctx.ui.notify(`Connecting failed: ${errorMessage(error)}`, "error");
        });
      }
    },
  });
}
