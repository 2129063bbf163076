import { randomBytes } from "node:crypto";
import * as vscode from "vscode";

/** Loads the panel's page. Nothing that it shows is written into this markup: all of it arrives as messages. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri): void {
  const folder = vscode.Uri.joinPath(extensionUri, "dist", "panel");
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const nonce = randomBytes(16).toString("base64");
  const policy = `default-src 'none'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pi Hub</title>
<link rel="stylesheet" href="${asset("codicon.css")}">
<link rel="stylesheet" href="${asset("main.css")}">
</head>
<body><script nonce="${nonce}" src="${asset("main.js")}"></script></body>
</html>`;
}
