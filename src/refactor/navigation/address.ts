// How tools name a symbol: by file and name, with a line only where that is ambiguous.
import type { Asker } from "../../source/api.ts";
import type { Declaration, FoundSymbol, SymbolAddress } from "../../source/graph/find-symbol.ts";
import type { SourceIndex } from "../../source/source-index.ts";

export type { FoundSymbol, SymbolAddress };

export interface DeclaredSymbol extends FoundSymbol {
  declaration: Declaration;
}

/**
 * The declaration that `address` means in the file as it is on disk now. An unknown or ambiguous name is refused with
 * the candidates, and so is a path outside the root, a secret or a binary. It never waits for the index to be built.
 */
export function resolveSymbol(
  index: SourceIndex,
  asker: Asker,
  address: SymbolAddress,
  signal?: AbortSignal,
): Promise<DeclaredSymbol> {
  return index.graph("graph/symbol", { address, uses: false }, asker, signal) as Promise<DeclaredSymbol>;
}

/** Like `resolveSymbol`, but a name that the file only uses, such as an import, a field or a local, counts too. */
export function resolveName(
  index: SourceIndex,
  asker: Asker,
  address: SymbolAddress,
  signal?: AbortSignal,
): Promise<FoundSymbol> {
  return index.graph("graph/symbol", { address, uses: true }, asker, signal);
}
