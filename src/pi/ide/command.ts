import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { canonicalPath } from "../../platform/paths.ts";
import { standaloneRoot } from "../../platform/roots.ts";
import { errorMessage } from "../../platform/text.ts";
import { rememberTrust } from "../../platform/trust.ts";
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
      const root = standaloneRoot(canonicalPath(session.cwd));
      const discovery = await link.discover();
      const choices = choicesOf(discovery, link.window, root);
      const choice = await pickChoice(ctx, session, choices, explanation(discovery, session.cwd));
      if (choice?.kind === "disconnect") link.drop();
      if (choice?.kind === "trust") await rememberTrust(root, choice.granted);
      if (choice?.kind === "settings") await editSettings(ctx, session.settings, choice.scope);
      if (choice?.kind === "connect") {
        await link.pick(choice.endpoint).catch((error) => {
          ctx.ui.notify(`Connecting failed: ${errorMessage(error)}`, "error");
        });
      }
    },
  });
}
