// How a client names a project.
import { isUtf8 } from "node:buffer";
import { realpath, stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { ellipsize } from "../../platform/text.ts";
import { refusal } from "../../protocol/refusal.ts";

export const PROJECT_HEADERS = ["x-pi-hub-project", "x-codelens-project"] as const;

export function projectHeader(get: (header: string) => unknown): string | undefined {
  const value = PROJECT_HEADERS.map((name) => get(name)).find(Boolean);
  if (typeof value !== "string") return undefined;
  // A header is bytes. Some clients send a path as UTF-8, and others as Latin-1.
  const bytes = Buffer.from(value, "latin1");
  return isUtf8(bytes) ? bytes.toString() : value;
}

/** The canonical folder that an absolute path or a file URL names. A slow disk holds up this request alone. */
export async function projectFolder(written: unknown): Promise<string> {
  const quoted = ellipsize(JSON.stringify(written), 500);
  const path = typeof written === "string" ? absolutePath(written) : undefined;
  if (path === undefined) throw refusal("invalid_params", `A project is the absolute path of a folder, not ${quoted}.`);
  const [folder, stats] = await Promise.all([realpath(path), stat(path)]).catch(() => []);
  if (folder === undefined || !stats?.isDirectory()) throw refusal("not_found", `The project ${quoted} is no folder.`);
  return folder;
}

/** Nothing, if what `written` names depends on where the server started. On Windows, `\shop` takes its drive. */
export function absolutePath(written: string, windows = process.platform === "win32"): string | undefined {
  try {
    const path = /^file:\//i.test(written) ? fileURLToPath(written, { windows }) : written;
    return (windows ? /^([a-z]:|[\\/])[\\/]/i : /^\//).test(path) ? path : undefined;
  } catch {
    return undefined;
  }
}
