import { stateKey } from "../../platform/state.ts";
import { refusal } from "../../protocol/refusal.ts";
import type { Settings } from "../../settings/schema.ts";
import { failureAnswer, type ToolAnswer } from "../../tools/tool.ts";
import type { ProjectAccess } from "../project-link.ts";
import type { Binding } from "../tools.ts";
import { PROJECT_HEADERS, projectFolder } from "./project-name.ts";
import type { Projects } from "./projects.ts";
import type { Session, Sessions } from "./sessions.ts";

/** What all requests to one server share. */
export interface Shared {
  sessions: Sessions;
  projects: Projects;
  /** The folder that the server started in. */
  defaultProject: string;
  settings(): Settings["mcp"];
}

/** The project of one request: its header's, else its session's. */
export class HttpBinding implements Binding {
  readonly shared: Shared;
  readonly session: Session;
  /** As the client wrote it. */
  readonly header: string | undefined;

  constructor(shared: Shared, session: Session, header: string | undefined) {
    this.shared = shared;
    this.session = session;
    this.header = header;
  }

  get scope(): "session" | "request" {
    return this.session.id === undefined ? "request" : "session";
  }

  /** A header that names no folder is refused. It never gives way to an earlier binding. */
  async project(): Promise<string | undefined> {
    if (this.header !== undefined) return this.bind(this.header);
    return this.session.project === undefined ? undefined : this.#folderOf(this.session.project);
  }

  async bind(written: string): Promise<string> {
    const folder = await this.#folderOf(written);
    if (this.header !== undefined && this.header !== written && folder !== (await this.#folderOf(this.header))) {
      throw refusal("invalid_params", `This client's header binds it to ${this.header}, and a header always wins.`);
    }
    await this.shared.sessions.bind(this.session, folder);
    return folder;
  }

  async use(purpose: "read" | "change", work: (project: ProjectAccess) => Promise<ToolAnswer>): Promise<ToolAnswer> {
    const folder = await this.project();
    if (folder !== undefined) return this.on(folder, work);
    const { defaultProject, settings } = this.shared;
    if (!settings()[purpose === "read" ? "allowUnboundReads" : "allowUnboundChanges"]) throw this.required();
    const note = `This session is bound to no project, so this is about the server's default, ${defaultProject}.`;
    const answer = await this.on(defaultProject, (project) => work(project).catch(failureAnswer));
    return {
      ...answer,
      text: `${answer.text}\n${note}`,
      structured: { ...answer.structured, project_binding: { bound: false } },
    };
  }

  on<T>(folder: string, work: (project: ProjectAccess) => Promise<T>): Promise<T> {
    return this.shared.projects.use(folder, this.session.id && stateKey(this.session.id), work);
  }

  required(): Error {
    const hint =
      this.scope === "session"
        ? `Call activate_project with the absolute path of yours as project, or send it in the header ${PROJECT_HEADERS[0]}.`
        : `It has no session, so send the absolute path of yours in the header ${PROJECT_HEADERS[0]} with each request.`;
    return refusal("project_binding_required", `This ${this.scope} is bound to no project (-32003). ${hint}`);
  }

  /** The path of a loaded project is known to be canonical, which saves most calls a trip to the disk. */
  #folderOf(written: string): string | Promise<string> {
    return this.shared.projects.isLoaded(written) ? written : projectFolder(written);
  }
}
