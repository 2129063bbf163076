import * as vscode from "vscode";
import type { Relation } from "../../protocol/navigation-methods.ts";

export interface Provided {
  locations: vscode.Location[];
  hover?: string;
}

/** Gives nothing where no provider knows the symbol, which is not the same as knowing of no places. */
type Provider = (uri: vscode.Uri, position: vscode.Position) => Promise<Provided | undefined>;

const definition = locationsFrom("vscode.executeDefinitionProvider");

export const PROVIDERS: Record<Relation, Provider> = {
  definition,
  references: locationsFrom("vscode.executeReferenceProvider"),
  implementations: locationsFrom("vscode.executeImplementationProvider"),
  async hover(uri, position) {
    const [hovers, defined] = await Promise.all([
      listFrom<vscode.Hover>("vscode.executeHoverProvider", uri, position),
      definition(uri, position),
    ]);
    const parts = hovers.flatMap(({ contents }) => contents).map((at) => (typeof at === "string" ? at : at.value));
    const hover = parts.join("\n").trim();
    // Other extensions have hovers too, such as for blame, but only a language's server has a definition as well.
    return hover && defined && !hover.includes("(loading...)") ? { ...defined, hover } : undefined;
  },
  callers: callsFrom<vscode.CallHierarchyIncomingCall>("vscode.provideIncomingCalls", ({ from, fromRanges }) =>
    fromRanges.map((range) => new vscode.Location(from.uri, range)),
  ),
  callees: callsFrom<vscode.CallHierarchyOutgoingCall>("vscode.provideOutgoingCalls", ({ to }) => [
    new vscode.Location(to.uri, to.selectionRange),
  ]),
};

function locationsFrom(command: string): Provider {
  return async (uri, position) => {
    const found = await listFrom<vscode.Location | vscode.LocationLink>(command, uri, position);
    const locations = found.map((at) =>
      "targetUri" in at ? new vscode.Location(at.targetUri, at.targetSelectionRange ?? at.targetRange) : at,
    );
    return locations.length > 0 ? { locations } : undefined;
  };
}

function callsFrom<Call>(command: string, locationsOf: (call: Call) => vscode.Location[]): Provider {
  return async (uri, position) => {
    const items = await listFrom<vscode.CallHierarchyItem>("vscode.prepareCallHierarchy", uri, position);
    const calls = await Promise.all(items.map((item) => listFrom<Call>(command, item)));
    return items.length > 0 ? { locations: calls.flat().flatMap(locationsOf) } : undefined;
  };
}

async function listFrom<T>(command: string, ...args: unknown[]): Promise<T[]> {
  return (await vscode.commands.executeCommand<T[] | undefined>(command, ...args)) ?? [];
}
