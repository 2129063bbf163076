import { VERSION } from "../install.ts";
import { refusal } from "../protocol/refusal.ts";
import type { SESSION_METHODS } from "../protocol/session-methods.ts";
import { withholdSecret } from "../protocol/withhold.ts";
import { describeSelection } from "./selection-answer.ts";
import type { HandlersOf } from "./session.ts";

export const SESSION_HANDLERS: HandlersOf<typeof SESSION_METHODS> = {
  "session/describe"(_params, { client: { hub, project, connection } }) {
    const { host } = hub;
    const others = hub.sessions().filter((other) => other.project === project && other.connection !== connection);
    return {
      root: project.root,
      editor: hub.selection && `${host.name} ${host.version}`,
      hubVersion: VERSION,
      trust: host.trustOf(project.root),
      others: others.map(({ program }) => program),
    };
  },
  "session/selection"({ told }, { client }) {
    const { hub, project } = client;
    const selection =
      hub.selection?.shared() ?? (told && withholdSecret(told, project.settings.current.ide.secretPatterns));
    if (!selection) throw refusal("unavailable", `The selection needs an editor that has ${project.root} open.`);
    return describeSelection(selection, client);
  },
};
