import { type Static, Type } from "typebox";
import { VERSION } from "../../install.ts";
import { errorMessage, plural } from "../../platform/text.ts";
import { refusalData } from "../../protocol/refusal.ts";
import { untilAborted } from "../../protocol/rpc.ts";
import { SessionDescription } from "../../protocol/session-methods.ts";
import { whenReady } from "../../tools/waiting.ts";
import type { ProjectAccess } from "../project-link.ts";
import type { McpTool } from "../tools.ts";
import type { HttpBinding } from "./binding.ts";
import { ClientInfo } from "./journal.ts";
import { PROJECT_HEADERS } from "./project-name.ts";

const RETRY_AFTER_MS = 5000;
const Scope = Type.Enum(["session", "request"]);

type Activation = Static<typeof Activation>;
const Activation = Type.Object({
  project: Type.String(),
  binding_scope: Scope,
  activated: Type.Boolean(),
  binding_status: Type.Enum(["ready", "building", "not_indexed"]),
  retry_after_ms: Type.Optional(Type.Integer()),
  message: Type.String(),
});

const activateProject: McpTool<HttpBinding> = {
  name: "activate_project",
  label: "Activate project",
  description: "Bind this session to the project you work in, and get its index ready. Call it before the other tools.",
  parameters: Type.Object({
    project: Type.Optional(Type.String({ description: "The folder's absolute path; default: the one bound already" })),
  }),
  result: Activation,
  readOnly: true,
  async run({ binding, params, signal, track }) {
    const project = await (typeof params.project === "string" ? binding.bind(params.project) : binding.project());
    if (project === undefined) throw binding.required();
    const budget = AbortSignal.timeout(binding.shared.settings().bindBudgetMs);
    const prepared = await binding.on(project, (access) => track(access, prepare(access, budget, signal)));
    const bound =
      binding.scope === "session" || binding.header !== undefined
        ? `Bound to ${project}.`
        : `Bound to ${project} for this request alone. Send the header ${PROJECT_HEADERS[0]} with each request.`;
    const message = `${bound} ${prepared.message}`;
    const structured: Activation = { project, binding_scope: binding.scope, ...prepared, message };
    return { text: message, structured };
  },
};

const currentConfig: McpTool<HttpBinding> = {
  name: "get_current_config",
  label: "Current configuration",
  description: "Which project this session is bound to, whether an editor has it open, and the server's settings.",
  parameters: Type.Object({}),
  result: Type.Object({
    version: Type.String(),
    bound: Type.Boolean(),
    project: Type.Optional(Type.String()),
    binding_scope: Scope,
    client: Type.Optional(ClientInfo),
    hub: Type.Optional(SessionDescription),
    default_project: Type.String(),
    settings: Type.Record(Type.String(), Type.Unknown()),
  }),
  readOnly: true,
  async run({ binding, signal }) {
    const project = await binding.project();
    const structured = {
      version: VERSION,
      bound: project !== undefined,
      project,
      binding_scope: binding.scope,
      client: binding.session.client,
      hub: project && (await binding.on(project, ({ hub }) => hub.call("session/describe", {}, signal))),
      default_project: binding.shared.defaultProject,
      settings: binding.shared.settings(),
    };
    return { text: JSON.stringify(structured), structured };
  },
};

export const SESSION_TOOLS: McpTool<HttpBinding>[] = [
  activateProject,
  { ...activateProject, name: "prepare_harness_session", description: "Another name for activate_project." },
  currentConfig,
];

async function prepare(
  { hub }: ProjectAccess,
  budget: AbortSignal,
  cancelled: AbortSignal,
): Promise<Omit<Activation, "project" | "binding_scope">> {
  const signal = AbortSignal.any([budget, cancelled]);
  // The request itself is never cancelled, so that the build goes on when nobody waits for it any more.
  const ready = whenReady(() => hub.call("source/index", {}), signal);
  try {
    const { files } = await untilAborted(ready, signal);
    return { activated: true, binding_status: "ready", message: `Its index holds ${plural(files, "file")}.` };
  } catch (error) {
    if (budget.aborted) {
      const message = "Its index is still being built. Call this again shortly, without a project.";
      return { activated: false, binding_status: "building", retry_after_ms: RETRY_AFTER_MS, message };
    }
    if (refusalData(error)?.code !== "limit_exceeded") throw error;
    return { activated: true, binding_status: "not_indexed", message: errorMessage(error) };
  }
}
