import { resolve } from "node:path";
import type { Asker } from "../checks/checks.ts";
import { mapPaced } from "../platform/pace.ts";
import { canonicalPath } from "../platform/paths.ts";
import type { CHECK_METHODS } from "../protocol/check-methods.ts";
import { type Client, type HandlersOf, sessionLabel } from "./session.ts";

export const CHECK_HANDLERS: HandlersOf<typeof CHECK_METHODS> = {
  async "checks/warm"({ path }, { client }) {
    await client.project.checks.warm(fileOf(client, path));
    return {};
  },
  async "checks/begin"(call, { client, signal }) {
    await client.project.checks.begin(askerOf(client), { ...call, paths: await filesOf(client, call.paths) }, signal);
    return {};
  },
  async "checks/end"({ id, paths }, { client }) {
    await client.project.checks.ledger.end(askerOf(client), { id, paths: await filesOf(client, paths) });
    return {};
  },
  async fullCheck({ calls, files, ...options }, { client, signal }) {
    const { checks, root } = client.project;
    if (!calls)
      return checks.list(askerOf(client), files?.length ? await filesOf(client, files) : [root], options, signal);
    const resolved = await mapPaced(calls, async ({ id, paths }) => ({ id, paths: await filesOf(client, paths) }));
    return checks.afterCalls(askerOf(client), resolved, options.canAskTrust === true, signal);
  },
  "checks/late": ({ mode }, { client, signal }) => client.project.checks.late(askerOf(client), mode, signal),
};

export function askerOf(client: Client): Asker {
  const { sessionId, parentSessions, cwd, activity } = client;
  // A client that tells of no prompts has all its work under one.
  const prompt = activity?.prompt ?? { id: "", title: "" };
  return { id: sessionId, parents: parentSessions, cwd, label: sessionLabel(client), prompt };
}

export function fileOf({ cwd }: Client, path: string): string {
  return canonicalPath(resolve(cwd, path));
}

function filesOf(client: Client, paths: string[] = []): Promise<string[]> {
  return mapPaced(paths, (path) => fileOf(client, path));
}
