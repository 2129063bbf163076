// The questions about relations that the index's child answers, because they need its data in bulk.
import type { FoundSymbol, SymbolAddress } from "./find-symbol.ts";

export interface GraphApi {
  "graph/symbol": { params: { address: SymbolAddress; uses: boolean }; result: FoundSymbol };
}
