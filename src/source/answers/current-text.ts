import { join } from "node:path";
import { fileStamp } from "../../platform/stamp.ts";
import type { IndexedFile } from "../indexed-file.ts";
import type { Lines } from "../lines.ts";
import { type Snapshot, tryToRead } from "../snapshot.ts";
import { NO_STAMP } from "../stamp.ts";

/** The same few files come up again and again. Their text is kept until the collector wants the memory. */
const lastRead = new WeakMap<IndexedFile, WeakRef<Snapshot>>();

/** The text of `file`, if the disk still has the content that was indexed. */
export function currentText(root: string, file: IndexedFile): Lines | undefined {
  const path = join(root, file.path);
  const known = lastRead.get(file)?.deref();
  if (known && known.stamp !== NO_STAMP && known.stamp === fileStamp(path)) return known.lines;
  const snapshot = tryToRead(path, file.facts.bytes);
  if (snapshot?.hash !== file.analysis.hash) return undefined;
  lastRead.set(file, new WeakRef(snapshot));
  return snapshot.lines;
}
