import { isAbsolute } from "node:path";
import { Emitter, type Event, type MessageConnection } from "vscode-jsonrpc/node";
import type { Asker } from "../checks/checks.ts";
import { VERSION } from "../install.ts";
import { logEvent } from "../log/log.ts";
import { remembered } from "../platform/collections.ts";
import { canonicalPath } from "../platform/paths.ts";
import type { Report } from "../protocol/check-methods.ts";
import { type Hello, type HelloResult, PROTOCOL_VERSION, type SessionInfo } from "../protocol/ide.ts";
import { METHODS } from "../protocol/methods.ts";
import { refusal } from "../protocol/refusal.ts";
import { askerOf } from "./check-handlers.ts";
import type { HubHost } from "./host.ts";
import { Project } from "./project.ts";
import { route } from "./router.ts";
import type { SelectionFeed } from "./selection-feed.ts";
import type { Client } from "./session.ts";

export interface CheckReported {
  asker: Asker;
  report: Report;
}

/** The core: who is connected, and the project that each one works on. */
export class Hub {
  readonly host: HubHost;
  /** Set by the feed of a hub that runs in an editor. */
  selection: SelectionFeed | undefined;
  readonly #clients = new Set<Client>();
  readonly #projects = new Map<string, Project>();
  readonly #joined = new Emitter<Client>();
  readonly #clientsChanged = new Emitter<void>();
  readonly #activityChanged = new Emitter<void>();
  readonly #workChanged = new Emitter<void>();
  readonly #requested = new Emitter<void>();
  readonly #reported = new Emitter<CheckReported>();
  /** A client's `lastRequest` has changed. */
  readonly onRequest: Event<void> = this.#requested.event;
  /** In any project, a check had something to say. */
  readonly onReport: Event<CheckReported> = this.#reported.event;
  readonly onActivityChange: Event<void> = this.#activityChanged.event;
  /** In any project, the changes to review or the problems that they brought. */
  readonly onWorkChange: Event<void> = this.#workChanged.event;
  readonly onJoin: Event<Client> = this.#joined.event;
  readonly onClientsChange: Event<void> = this.#clientsChanged.event;

  constructor(host: HubHost) {
    this.host = host;
  }

  get clients(): Client[] {
    return [...this.#clients];
  }

  /** One connection for each session; with `subscription`, only of the sessions that take such events. */
  sessions(subscription?: string): Client[] {
    const eligible = this.clients.filter((client) => !subscription || client.subscriptions.has(subscription));
    return [...new Map(eligible.map((client) => [client.sessionId, client])).values()];
  }

  /** The projects of the served folders, and of the worktrees that sessions run in. */
  get projects(): Project[] {
    return [...new Set([...this.host.folders(), ...this.#projects.keys()])].map((root) => this.project(root));
  }

  project(root: string): Project {
    return remembered(this.#projects, root, () => {
      const project = new Project(root, this.host);
      for (const event of [project.review.onChange, project.checks.board.onChange])
        event(() => this.#workChanged.fire());
      project.checks.onReport((reported) => this.#reported.fire(reported));
      return project;
    });
  }

  /** Serves a connection that is not yet listening. */
  accept(connection: MessageConnection): void {
    route(connection, {
      admit: (hello) => this.#admit(connection, hello),
      update: (client, info) => this.#update(client, info),
      noteRequest: (client, method) => {
        client.lastRequest = { method, at: Date.now() };
        this.#requested.fire();
      },
    });
  }

  /** Lets go of the clients whose root changed or left. They connect again, here or elsewhere. */
  foldersChanged(): void {
    for (const client of this.#clients) {
      if (this.host.rootOf(client.cwd) !== client.project.root) client.connection.dispose();
    }
    this.#releaseUnusedProjects();
  }

  async dispose(): Promise<void> {
    const projects = [...this.#projects.values()];
    this.#projects.clear();
    for (const client of this.#clients) client.connection.dispose();
    await Promise.all(projects.map((project) => project.dispose()));
  }

  #admit(connection: MessageConnection, hello: Hello): { client: Client; result: HelloResult } {
    if (hello.version !== PROTOCOL_VERSION) {
      throw refusal("incompatible", `This hub speaks protocol version ${PROTOCOL_VERSION}, not ${hello.version}.`);
    }
    const cwd = canonicalPath(hello.workspace);
    const root = isAbsolute(hello.workspace) ? this.host.rootOf(cwd) : undefined;
    if (root === undefined) throw refusal("outside_workspace", `${hello.workspace} is not open in this window.`);
    const client: Client = {
      hub: this,
      connection,
      sessionId: hello.session.id,
      parentSessions: hello.session.parents ?? [],
      sessionName: hello.session.name,
      activity: hello.session.activity,
      program: hello.client,
      subscriptions: new Set(hello.connection.subscriptions),
      cwd,
      project: this.project(root),
      guests: new Map(),
    };
    this.#clients.add(client);
    connection.onDispose(() => this.#leave(client));
    logEvent("client_connected", { clientPid: hello.client.pid, mode: hello.client.mode, project: root });
    // A single command builds only what it asks for.
    if (hello.client.mode !== "cli") client.project.index.start();
    this.#joined.fire(client);
    this.#clientsChanged.fire();
    const ide = { name: this.host.name, version: this.host.version };
    const capabilities = { hub: VERSION, root, methods: Object.keys(METHODS) };
    return { client, result: { version: PROTOCOL_VERSION, ide, capabilities } };
  }

  #update({ sessionId }: Client, { name, activity }: SessionInfo): void {
    const own = this.clients.filter((client) => client.sessionId === sessionId);
    const isRenamed = own.some(({ sessionName }) => sessionName !== name);
    for (const client of own) Object.assign(client, { sessionName: name, activity: activity ?? client.activity });
    if (isRenamed) this.#clientsChanged.fire();
    this.#activityChanged.fire();
  }

  #leave(client: Client): void {
    this.#clients.delete(client);
    logEvent("client_disconnected", { clientPid: client.program.pid });
    const isGone = !this.clients.some(
      ({ sessionId, project }) => sessionId === client.sessionId && project === client.project,
    );
    if (isGone) client.project.checks.leave(askerOf(client));
    for (const guest of client.guests.values()) client.project.checks.leave(askerOf(guest));
    this.#releaseUnusedProjects();
    this.#clientsChanged.fire();
  }

  /** A served folder stays warm between sessions; a worktree lasts as long as its sessions. */
  #releaseUnusedProjects(): void {
    const wanted = new Set([...this.host.folders(), ...this.clients.map((client) => client.project.root)]);
    for (const [root, project] of this.#projects) {
      if (wanted.has(root)) continue;
      this.#projects.delete(root);
      void project.dispose();
    }
  }
}
