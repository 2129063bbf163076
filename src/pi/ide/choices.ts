import { basename } from "node:path";
import { printable } from "../../platform/text.ts";
import { rememberedTrust } from "../../platform/trust.ts";
import { type Discovery, type Endpoint, endpointKey } from "../../protocol/discovery.ts";
import type { Window } from "../../protocol/window-link.ts";
import type { Scope } from "../../settings/layers.ts";

export type Choice = { label: string } & (
  | { kind: "connect"; endpoint: Endpoint }
  | { kind: "disconnect" }
  | { kind: "trust"; granted: boolean }
  | { kind: "settings"; scope: Scope }
);

export function choicesOf({ endpoints }: Discovery, window: Window | undefined, root: string): Choice[] {
  const granted = rememberedTrust(root) !== "granted";
  const trust: Choice = {
    kind: "trust",
    granted,
    label: `${granted ? "Allow" : "Stop"} running this folder's checks without an editor`,
  };
  const windows = endpoints.map((endpoint): Choice => {
    const connected = window !== undefined && endpointKey(window.endpoint) === endpointKey(endpoint);
    const { ide = "Editor", port } = endpoint.lock;
    const label = printable(`${connected ? "●" : "○"} ${ide} · ${basename(endpoint.root)} · port ${port}`);
    return { kind: "connect", endpoint, label };
  });
  return [
    ...windows,
    ...(window ? [{ kind: "disconnect", label: "Disconnect" } as const] : []),
    { kind: "settings", scope: "user", label: "User settings" },
    { kind: "settings", scope: "workspace", label: "Workspace settings" },
    ...(window?.info.capabilities?.hub ? [] : [trust]),
  ];
}

/** Why there is nothing to pick, and why each lockfile that is not on offer was passed over. */
export function explanation({ endpoints, passedOver }: Discovery, cwd: string): string[] {
  return [
    ...(endpoints.length === 0 ? [`No editor window has ${cwd} open.`] : []),
    ...passedOver.map(({ file, reason }) => `Passed over ${basename(file)}: ${reason}.`),
  ].map(printable);
}
