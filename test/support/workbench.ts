// A real editor with a scratch home and profile, driven as a user would: through its window.
import { join } from "node:path";
import { _electron, chromium, type Page } from "playwright-core";
import { installExtension, profileArguments, QUIET_SETTINGS, startCodeServer } from "../../scripts/editors.mjs";
import { VSIX } from "../../scripts/toolbox.mjs";
import { homeEnvironment, scratchFolder, writeFiles } from "./scratch.ts";

const TEST_SETTINGS = {
  ...QUIET_SETTINGS,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "editor.minimap.enabled": false,
  "editor.autoClosingBrackets": "never",
  "editor.autoIndent": "none",
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.initialHint": false,
  "window.menuStyle": "custom",
};

const BROWSER_FLAGS = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"];
const VIEWPORT = { width: 1600, height: 900 };

export function testEditor() {
  if (!process.env.TEST_EDITOR) throw new Error("Run this through `npm test` or `npm run bench`.");
  return JSON.parse(process.env.TEST_EDITOR);
}

export function scratchProfile(home: string, settings = {}) {
  const folder = scratchFolder();
  // The editor takes its environment from a login shell, which starts with the system's PATH.
  const path = `export PATH='${process.env.PATH}'\n`;
  writeFiles(home, { ".profile": path, ".zprofile": path });
  const args = profileArguments(testEditor(), folder, { ...TEST_SETTINGS, ...settings });
  return { folder, args, env: homeEnvironment(home) };
}

/** code-server and a browser, with no window open yet. */
export async function startServerAndBrowser({ args, env }) {
  const editor = testEditor();
  const [server, browser] = await Promise.all([
    startCodeServer(editor, [...args, "--auth", "none", "--disable-workspace-trust"], env),
    chromium.launch({ executablePath: editor.browser, args: BROWSER_FLAGS, env }),
  ]);
  const page = await (await browser.newContext({ viewport: VIEWPORT })).newPage();
  const close = async () => {
    await browser.close();
    await server.stop();
  };
  return { origin: server.origin as string, page, close };
}

/** Installs the packaged extension and opens `folder`. `helper` is the folder of one more extension to run. */
export async function openWorkbench(folder: string, home: string, settings = {}, helper?: string) {
  const editor = testEditor();
  const profile = scratchProfile(home, settings);
  await installExtension(editor, profile.args, VSIX, profile.env);
  let window: { page: Page; close(): Promise<void> };
  if (editor.kind === "server") {
    const started = await startServerAndBrowser(profile);
    const payload = helper
      ? [["extensionDevelopmentPath", `vscode-remote://${new URL(started.origin).host}${helper}`]]
      : [];
    const kind = folder.endsWith(".code-workspace") ? "workspace" : "folder";
    await started.page.goto(
      `${started.origin}/?${new URLSearchParams({ [kind]: folder, payload: JSON.stringify(payload) })}`,
    );
    window = started;
  } else {
    const args = [...profile.args, "--disable-workspace-trust", "--no-sandbox", folder];
    if (helper) args.push(`--extensionDevelopmentPath=${helper}`);
    const app = await _electron.launch({ executablePath: editor.executable, args, env: profile.env });
    window = { page: await app.firstWindow(), close: () => app.close() };
  }
  const workbench = new Workbench(window.page, window.close, join(profile.folder, "extensions"));
  window.page.setDefaultTimeout(45_000);
  await workbench.statusItem.waitFor();
  return workbench;
}

export class Workbench {
  readonly page: Page;
  readonly close: () => Promise<void>;
  readonly extensionsDir: string;

  constructor(page: Page, close: () => Promise<void>, extensionsDir: string) {
    this.page = page;
    this.close = close;
    this.extensionsDir = extensionsDir;
  }

  get statusItem() {
    return this.page.locator('[id="pi-hub.pi-hub.piHub.sessions"]');
  }

  get panel() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  get terminal() {
    return this.page.locator(".terminal-wrapper.active .xterm-rows");
  }

  /** Runs a command from the palette by its title. */
  async run(title: string) {
    await this.#quickInput(`>${title}`);
    await this.pick(title);
  }

  async pick(label: string) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  async openFile(name: string) {
    await this.#quickInput(name);
    const base = name.split("/").at(-1);
    await this.pick(base);
    await this.page.locator(".tab.active", { hasText: base }).waitFor();
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
  }

  /** Selects whole lines, counted from 1, with the keyboard. */
  async selectLines(first: number, last: number) {
    await this.#quickInput(`:${first}:1`);
    await this.page.keyboard.press("Enter");
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    for (let line = first; line <= last; line++) await this.page.keyboard.press("Shift+ArrowDown");
  }

  /** Drags the edge of a panel that is on the right. */
  async widenPanel(pixels: number) {
    const { x, y } = await this.page.locator(".part.panel").boundingBox();
    await this.page.mouse.move(x, y + 300);
    await this.page.mouse.down();
    await this.page.mouse.move(x - pixels, y + 300);
    await this.page.mouse.up();
  }

  /** Saves a picture if TEST_SCREENSHOTS names a folder. */
  async screenshot(name: string) {
    const folder = process.env.TEST_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, "-").slice(0, 40)}.png`) });
  }

  async #quickInput(text: string) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
  }
}
