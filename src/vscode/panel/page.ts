import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import type * as vscode from "vscode";
import { distFile } from "../../install.ts";

/**
 * Loads the panel's page. Its script, styles and font are inline, as each fetch would be a round trip to a remote host.
 * Nothing that it shows is written into this markup: all of that arrives as messages.
 */
export async function loadPage(webview: vscode.Webview): Promise<void> {
  const [script, styles] = await Promise.all(
    ["main.js", "main.css"].map((name) => readFile(distFile("panel", name), "utf8")),
  );
  const nonce = randomBytes(16).toString("base64");
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; font-src data:`;
  webview.options = { enableScripts: true, localResourceRoots: [] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pi Hub</title>
<style nonce="${nonce}">${styles}</style>
</head>
<body><script nonce="${nonce}">${script}</script></body>
</html>`;
}
