import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import * as vscode from "vscode";
import { decodeText } from "../../platform/text.ts";

const SCHEME = "pi-hub-review";

type Bytes = Uint8Array | null | undefined;
export type Reader = () => Bytes | Promise<Bytes>;

/** Read-only documents for the other side of a diff. Each keeps its file's name, and so its language. */
export class Snapshots implements vscode.Disposable {
  readonly #readers = new LRUCache<string, Reader>({ max: 5000 });
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.#changed.event,
    provideTextDocumentContent: async ({ query }) =>
      decodeText((await this.#readers.get(query)?.()) ?? new Uint8Array()),
  });

  /** Documents with one `key` are one document, so that opening a diff again finds its tab. */
  uriOf(file: vscode.Uri, read: Reader, key: string = randomUUID()): vscode.Uri {
    this.#readers.set(key, read);
    return file.with({ scheme: SCHEME, query: key });
  }

  /** Reads the open ones again. */
  refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) this.#changed.fire(uri);
  }

  dispose(): void {
    this.#provider.dispose();
  }
}
