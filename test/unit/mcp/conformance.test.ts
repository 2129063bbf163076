// The official conformance suite, against `pi-hub mcp --http`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { ROOT } from "../../../scripts/toolbox.mjs";
import { closing } from "../../support/cleanup.ts";
import { startHttpMcp } from "../../support/mcp.ts";
import { scratchFolder, useScratchHome } from "../../support/scratch.ts";
import { projectNamed, windowWithSilentServer } from "./support.ts";

const SUITE = join(ROOT, "node_modules", "@modelcontextprotocol", "conformance", "dist", "index.js");

/** The others test prompts, resources, logging, sampling, elicitation, tasks and content that is not text. */
const IN_BOTH = [
  "tools-list",
  "tools-call-simple-text",
  "tools-call-error",
  "tools-call-with-progress",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];
const SCENARIOS = {
  "2025-11-25": [...IN_BOTH, "server-initialize", "server-session-lifecycle", "ping"],
  "2026-07-28": [...IN_BOTH, "server-stateless", "http-header-validation", "caching"],
};
/** Checks of those same features, within the scenarios above. */
const NOT_SERVED =
  /^Not testable: server does not list the diagnostic tool|^(prompts|resources)\/\S+ returned JSON-RPC error -32601/;

/** The suite calls tools by fixed names. These are ours that succeed, fail and take long. */
const STAND_INS = {
  test_simple_text: { name: "source_status", arguments: {} },
  test_error_handling: { name: "source_read", arguments: { path: "missing.ts" } },
  test_tool_with_progress: { name: "diagnostics", arguments: { paths: ["src/a.ts"] } },
};

/** The suite cannot send headers, so this adds the token and the project. Answers pass through untouched. */
async function startRelay(server, project: string, onProgress: () => void) {
  const relay = createServer(async (incoming, outgoing) => {
    let body = await text(incoming);
    const { "content-length": _, ...headers } = incoming.headers;
    const standIn = STAND_INS[/"name":"(test_\w+)"/.exec(body)?.[1]];
    if (standIn) {
      const message = JSON.parse(body);
      body = JSON.stringify({ ...message, params: { ...message.params, ...standIn } });
      if (headers["mcp-name"]) headers["mcp-name"] = standIn.name;
    }
    Object.assign(headers, { authorization: server.authorization, "x-pi-hub-project": project });
    const forwarded = request(server.url, { method: incoming.method, headers }, (answer) => {
      answer.on("data", (chunk) => chunk.includes("notifications/progress") && onProgress());
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    forwarded.on("error", () => outgoing.destroy()).end(body);
    outgoing.on("close", () => forwarded.destroy());
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${relay.address().port}/mcp`, close: () => relay.close().closeAllConnections() };
}

suite("MCP conformance", () => {
  for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
    test(`every scenario of ${revision} that applies passes`, async () => {
      useScratchHome();
      const project = projectNamed("shop");
      const checks = await windowWithSilentServer(project);
      const server = await closing(startHttpMcp(project));
      let reports = 0;
      const relay = await closing(startRelay(server, project, () => ++reports >= 3 && checks[0]?.answer()));
      const output = scratchFolder();
      const options = ["--url", relay.url, "--suite", "all", "--spec-version", revision, "--output-dir", output];
      await execa(process.execPath, [SUITE, "server", ...options], { cwd: output, reject: false });
      for (const scenario of scenarios) {
        const folder = readdirSync(output).find((name) => new RegExp(`^server-${scenario}-\\d`).test(name));
        const results = JSON.parse(readFileSync(join(output, folder, "checks.json"), "utf8"));
        const failures = results.filter(
          ({ status, errorMessage }) => status === "FAILURE" && !NOT_SERVED.test(errorMessage),
        );
        assert.deepEqual(failures, [], scenario);
        assert.ok(
          results.some(({ status }) => status === "SUCCESS"),
          scenario,
        );
      }
    });
  }
});
