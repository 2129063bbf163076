import { chmod, readFile } from "node:fs/promises";
import { makePrivateFolder, OWNER_ONLY_FILE, statePath, writePrivateFile } from "../../platform/state.ts";
import { decodeText } from "../../platform/text.ts";
import { newToken } from "../../platform/tokens.ts";

const MIN_TOKEN_LENGTH = 32;

/** The bearer token, which is made once and kept, so that clients outlast a restart. */
export async function keptToken(): Promise<{ token: string; file: string }> {
  const file = statePath("mcp", "token");
  await makePrivateFolder(statePath("mcp"));
  const read = async (): Promise<string | undefined> => {
    const text = decodeText(await readFile(file).catch(() => Buffer.of())).trim();
    return text.length >= MIN_TOKEN_LENGTH ? text : undefined;
  };
  const token = (await read()) ?? (await create(file, read));
  await chmod(file, OWNER_ONLY_FILE);
  return { token, file };
}

/** Two servers that start together must agree. */
async function create(file: string, read: () => Promise<string | undefined>): Promise<string> {
  const { lock } = await import("proper-lockfile");
  const release = await lock(file, { realpath: false, retries: { retries: 30, minTimeout: 20, maxTimeout: 500 } });
  try {
    const token = (await read()) ?? newToken();
    await writePrivateFile(file, token);
    return token;
  } finally {
    await release();
  }
}
