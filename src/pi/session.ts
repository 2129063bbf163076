import { type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { VERSION } from "../install.ts";
import { canonicalPath } from "../platform/paths.ts";
import { standaloneRoot, windowRoot } from "../platform/roots.ts";
import { ellipsize, printable } from "../platform/text.ts";
import { HubClient } from "../protocol/client.ts";
import type { Endpoint } from "../protocol/discovery.ts";
import { EVENT_TYPES, type IdeEvent, type Reference } from "../protocol/ide.ts";
import type { Window } from "../protocol/window-link.ts";
import { withholdSecret } from "../protocol/withhold.ts";
import { SettingsStore } from "../settings/store.ts";
import { Attachments } from "./context/attachments.ts";
import { footerText } from "./footer.ts";
import { adoptChildren } from "./lineage.ts";

const STATUS_KEY = "pi-hub";

/** One Pi session's side of the link, from `session_start` to `session_shutdown`, after which its `ctx` throws. */
export class PiSession {
  readonly cwd: string;
  readonly hub: HubClient;
  readonly attachments: Attachments;
  readonly #ctx: ExtensionContext;
  readonly #interactive: boolean;
  readonly #watchers = new Set<() => void>();
  readonly #told = new Set<string>();
  #project: { root: string; settings: SettingsStore };
  #selection: Reference | undefined;
  #closed = false;

  constructor(ctx: ExtensionContext, name: string | undefined) {
    this.#ctx = ctx;
    this.#interactive = ctx.mode === "tui" || ctx.mode === "rpc";
    this.cwd = ctx.cwd;
    this.attachments = new Attachments(ctx.cwd);
    this.#project = this.#projectAt(standaloneRoot(canonicalPath(ctx.cwd)));
    this.hub = new HubClient({
      cwd: ctx.cwd,
      mode: ctx.mode,
      agentDir: getAgentDir(),
      session: {
        id: ctx.sessionManager.getSessionId(),
        name,
        parents: adoptChildren(ctx.sessionManager.getSessionId()),
      },
      subscriptions: this.#interactive ? EVENT_TYPES : [],
      mayConnect: (endpoint, occasion) => this.#mayConnect(endpoint, occasion),
      onWindow: (window) => this.#onWindow(window),
      onEvent: (event) => this.#onEvent(event),
      onNotice: (message) => this.tell(message),
      onNotification: (method, params) => this.#showRaw(method, params),
    });
    this.hub.report({ isWorking: !ctx.isIdle() });
    this.#changed();
  }

  get settings(): SettingsStore {
    return this.#project.settings;
  }

  /** Another editor sends the text of any file, so secrets are withheld on this side too. */
  get selection(): Reference | undefined {
    return this.#selection && withholdSecret(this.#selection, this.settings.current.ide.secretPatterns);
  }

  /** Calls `watcher` when the window or the selection changes, until the returned function is called. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Warns the user of something once. */
  tell(message: string): void {
    if (this.#closed || this.#told.has(message)) return;
    this.#told.add(message);
    if (this.#interactive) this.#ctx.ui.notify(`Pi Hub: ${printable(message)}`, "warning");
    else console.error(`Pi Hub: ${printable(message)}`);
  }

  close(): Promise<void> {
    if (this.#interactive) this.#ctx.ui.setStatus(STATUS_KEY, undefined);
    this.#closed = true;
    return this.hub.close();
  }

  #projectAt(root: string): { root: string; settings: SettingsStore } {
    return { root, settings: new SettingsStore({ agentDir: getAgentDir(), root }, (problem) => this.tell(problem)) };
  }

  #adoptRootOf(endpoint: Endpoint): void {
    const root = windowRoot([endpoint.root], canonicalPath(this.cwd)) ?? endpoint.root;
    if (root !== this.#project.root) this.#project = this.#projectAt(root);
  }

  /** The workspace settings that decide this are those of the window in question. */
  #mayConnect(endpoint: Endpoint, occasion: "startup" | "reconnect"): boolean {
    if (!this.hub.link.window) this.#adoptRootOf(endpoint);
    const { autoConnectOnStartup, autoReconnect } = this.settings.current.ide;
    return occasion === "startup" ? autoConnectOnStartup : autoReconnect;
  }

  #onWindow(window: Window | undefined): void {
    if (window) this.#adoptRootOf(window.endpoint);
    const hubVersion = window?.info.capabilities?.hub ?? VERSION;
    if (hubVersion !== VERSION)
      this.tell(
        `The editor has version ${hubVersion} and Pi has ${VERSION}. What both know works; update the older one, then /reload.`,
      );
    this.#selection = undefined;
    this.#changed();
  }

  #onEvent(event: IdeEvent): void {
    if (this.#closed || !this.#interactive) return;
    if (event.type === "selection") {
      this.#selection = event;
      this.#changed();
      return;
    }
    const added = this.attachments.add(event);
    if (added.length === 0) return;
    if (this.#ctx.mode === "tui") this.#paste(added);
    // In RPC mode a paste replaces the input, so it repeats the markers that are waiting.
    else this.#ctx.ui.pasteToEditor(`${this.attachments.waiting.map(({ marker }) => marker).join(" ")} `);
  }

  /** One at a time, as Pi folds a long paste into a placeholder. */
  #paste(markers: string[]): void {
    const { ui } = this.#ctx;
    if (/\S$/.test(ui.getEditorText())) ui.pasteToEditor(" ");
    for (const marker of markers) ui.pasteToEditor(`${marker} `);
    // A paste that no key caused does not redraw the screen; a status does.
    this.#changed();
  }

  #showRaw(method: string, params: unknown): void {
    if (this.#closed || !this.#interactive || !this.settings.current.ide.debugNotifications) return;
    this.#ctx.ui.notify(printable(ellipsize(`${method} ${JSON.stringify(params)}`, 2000)), "info");
  }

  #changed(): void {
    if (this.#closed || !this.#interactive) return;
    const theme = this.#ctx.mode === "tui" ? this.#ctx.ui.theme : undefined;
    this.#ctx.ui.setStatus(STATUS_KEY, footerText(this.hub.link.window, this.selection, this.cwd, theme));
    for (const watcher of this.#watchers) watcher();
  }
}
