import { symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { agentDir } from "../../../src/platform/state.ts";
import { closing } from "../../support/cleanup.ts";
import { startHttpMcp, startMcp } from "../../support/mcp.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { serveFolders } from "../../support/window.ts";

/** A project whose every answer gives away its `name`. */
export function projectNamed(name: string, folder = name) {
  const root = join(scratchFolder(), folder);
  writeFiles(root, { "src/a.ts": `export function whoAmI() {\n  return "${name}";\n}\n` });
  return root;
}

/** In the worktree, `../out.ts` and the link `src/l.ts` lead outside. */
export function repoWithWorktree() {
  const repo = projectNamed("main");
  const worktree = join(repo, ".wt", "x");
  writeFiles(worktree, {
    ".git": `gitdir: ${join(repo, ".git", "worktrees", "x")}\n`,
    "src/a.ts": 'export function whoAmI() {\n  return "worktree";\n}\n',
    "../out.ts": "export function outsider() {}\n",
  });
  symlinkSync(join(worktree, "..", "out.ts"), join(worktree, "src", "l.ts"));
  return { repo, worktree };
}

/** Each gives a client that works on `root`. */
export const TRANSPORTS = {
  stdio: (root: string, options = {}) => closing(startMcp(root, process.env, undefined, options)),
  HTTP: async (root: string, options = {}) =>
    closing((await closing(startHttpMcp(scratchFolder()))).connect({ "x-pi-hub-project": root }, options)),
};

export const WHO = { path: "src/a.ts", startLine: 2, endLine: 2 };

/** The name of the project that answered, or the code of the refusal. */
export function nameIn(data) {
  return data.error?.code ?? /"(.*)"/.exec(data.content)[1];
}

export async function whoAnswers(client) {
  return nameIn((await client.call("source_span", WHO)).data);
}

export function setMcpSettings(mcp: object) {
  writeFiles(agentDir(), { "pi-hub.json": JSON.stringify({ mcp }) });
}

/** One request, with headers that `fetch` would not send. An undefined header is left out. */
export async function send(server, body: object | string | undefined, headers = {}, method = "POST") {
  const all = {
    authorization: server.authorization,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...headers,
  };
  const sent = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  const response = await new Promise((resolve, reject) => {
    request(server.url, { method, headers: sent, agent: false }, resolve)
      .on("error", reject)
      .end(Buffer.from(typeof body === "object" ? JSON.stringify({ jsonrpc: "2.0", id: 1, ...body }) : (body ?? "")));
  });
  const text = await readText(response);
  const json = /^(?:data: )?(\{.*)$/m.exec(text)?.[1];
  return {
    status: response.statusCode,
    id: response.headers["mcp-session-id"],
    text,
    message: json && JSON.parse(json),
  };
}

export function initialize(server, params = {}, headers = {}) {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "raw", version: "7" } };
  return send(server, { method: "initialize", params: { ...hello, ...params } }, headers);
}

/** A tool's structured answer, or the HTTP status if there is none. */
export async function callRaw(server, headers: object, name = "source_span", args: object = WHO, _meta?: object) {
  const { status, message } = await send(
    server,
    { method: "tools/call", params: { name, arguments: args, _meta } },
    headers,
  );
  return message.result?.structuredContent ?? { error: { code: status } };
}

/** A window whose language server answers only when the test says so. Gives the list of the checks that it is asked for. */
export async function windowWithSilentServer(root: string) {
  const checks = [];
  const check = (changes, { signal }) =>
    new Promise((resolve, reject) => {
      const observations = changes.map(({ path }) => ({ path, now: [], earlier: [] }));
      checks.push({ signal, answer: () => resolve({ observations }) });
      signal.addEventListener("abort", reject);
    });
  const lane = { row: "lsp", name: "silent server", warm: async () => {}, check };
  await closing(
    serveFolders([root], { editor: { laneFor: async () => lane, savedAt() {}, hasUnsavedChanges: () => false } }),
  );
  return checks;
}
