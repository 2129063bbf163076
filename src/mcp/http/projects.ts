import { logEvent } from "../../log/log.ts";
import type { Settings } from "../../settings/schema.ts";
import { type ProjectAccess, ProjectLink } from "../project-link.ts";

interface Loaded {
  link: ProjectLink;
  calls: number;
  idle?: NodeJS.Timeout;
}

/** The projects in use. Each has its own window or child process, so none can stall or end another. */
export class Projects {
  readonly #settings: () => Settings["mcp"];
  readonly #trustedFolder: string | undefined;
  /** The longest idle first. */
  readonly #loaded = new Map<string, Loaded>();

  constructor(settings: () => Settings["mcp"], trustedFolder: string | undefined) {
    this.#settings = settings;
    this.#trustedFolder = trustedFolder;
  }

  isLoaded(folder: string): boolean {
    return this.#loaded.has(folder);
  }

  /** `folder` is canonical. The project stays loaded while `work` runs. */
  use<T>(folder: string, guest: string | undefined, work: (project: ProjectAccess) => Promise<T>): Promise<T> {
    return this.#holding(folder, (link) => work(link.access(guest)));
  }

  warmUp(folder: string): Promise<void> {
    return this.#holding(folder, (link) => link.warmUp());
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.#loaded.keys()].map((folder) => this.#unload(folder)));
  }

  async #holding<T>(folder: string, work: (link: ProjectLink) => Promise<T>): Promise<T> {
    const loaded = this.#loaded.get(folder) ?? this.#load(folder);
    this.#loaded.delete(folder);
    this.#loaded.set(folder, loaded);
    clearTimeout(loaded.idle);
    loaded.calls++;
    try {
      return await work(loaded.link);
    } finally {
      if (--loaded.calls === 0) this.#rest(folder, loaded);
    }
  }

  #load(folder: string): Loaded {
    logEvent("mcp_project_loaded", { project: folder });
    return { link: new ProjectLink({ cwd: folder, trusted: folder === this.#trustedFolder }), calls: 0 };
  }

  #rest(folder: string, loaded: Loaded): void {
    const { projectIdleMs, maxProjects } = this.#settings();
    loaded.idle = setTimeout(() => this.#unload(folder), projectIdleMs).unref();
    for (const [other, { calls }] of this.#loaded) {
      if (this.#loaded.size <= maxProjects) break;
      if (calls === 0 && other !== folder) void this.#unload(other);
    }
  }

  async #unload(folder: string): Promise<void> {
    const loaded = this.#loaded.get(folder);
    this.#loaded.delete(folder);
    clearTimeout(loaded?.idle);
    logEvent("mcp_project_unloaded", { project: folder });
    await loaded?.link.close();
  }
}
