// An index as one file, and back: an SQLite database, the arrays that its rows describe, and a checksum of both.
// The arrays are most of the file. As BLOBs, sql.js would copy them four times; this way they are used where they lie.
import { createHash } from "node:crypto";
import type { Database, SqlJsStatic } from "sql.js";
import { distFile } from "../../install.ts";
import type { Analysis } from "../indexed-file.ts";

export interface SavedFile {
  path: string;
  stamp: string;
  /** Or the reason why its content is not indexed. */
  content: Analysis | string;
}

export interface SavedIndex {
  /** Of the rules under which it was built. */
  signature: string;
  files: SavedFile[];
}

/** A file with the lengths of its arrays in place of them. */
interface Entry extends Omit<SavedFile, "content"> {
  content: (Pick<Analysis, "hash" | "facts"> & { terms: number; outline: number }) | string;
}

const PAGE_BYTES = 16_384;
/** Where SQLite's header says how many pages it has. It ignores whatever follows them. */
const PAGE_COUNT_AT = 28;
const CHECKSUM_BYTES = 20;
/** Each value costs several calls into WebAssembly, so a row holds many entries, as JSON. */
const ENTRIES_PER_ROW = 500;
const SCHEMA = `
  PRAGMA page_size = ${PAGE_BYTES};
  PRAGMA journal_mode = OFF;
  CREATE TABLE meta (signature TEXT NOT NULL);
  CREATE TABLE files (entries BLOB NOT NULL);`;

let engine: Promise<SqlJsStatic> | undefined;

export function loadEngine(): Promise<SqlJsStatic> {
  engine ??= import("sql.js").then((sql) => sql.default({ locateFile: () => distFile("sql-wasm.wasm") }));
  return engine;
}

export async function encodeIndex({ signature, files }: SavedIndex): Promise<Buffer> {
  const pages = await withDatabase(undefined, (database) => {
    database.run(SCHEMA).run("INSERT INTO meta VALUES (?)", [signature]);
    for (let at = 0; at < files.length; at += ENTRIES_PER_ROW) {
      const entries = files.slice(at, at + ENTRIES_PER_ROW).map(entryOf);
      database.run("INSERT INTO files VALUES (?)", [Buffer.from(JSON.stringify(entries))]);
    }
    return database.export();
  });
  const arrays = files.flatMap(({ content }) => (typeof content === "string" ? [] : arraysOf(content)));
  const bytes = Buffer.concat([pages, ...arrays, new Uint8Array(CHECKSUM_BYTES)]);
  bytes.set(checksumOf(bytes), bytes.length - CHECKSUM_BYTES);
  return bytes;
}

/** Throws unless `bytes` are exactly what `encodeIndex` gave. The result is made of views of them. */
export async function decodeIndex(bytes: Buffer): Promise<SavedIndex> {
  if (!checksumOf(bytes).equals(bytes.subarray(-CHECKSUM_BYTES))) throw new Error("its checksum is wrong");
  const pages = bytes.subarray(0, bytes.readUInt32BE(PAGE_COUNT_AT) * PAGE_BYTES);
  const [meta, rows] = await withDatabase(pages, (database) =>
    database.exec("SELECT signature FROM meta; SELECT entries FROM files"),
  );
  const entries = (rows?.values ?? []).flatMap(([json]): Entry[] =>
    JSON.parse(new TextDecoder().decode(json as Uint8Array)),
  );
  let at = bytes.byteOffset + pages.length;
  const files = entries.map(({ path, stamp, content }): SavedFile => {
    if (typeof content === "string") return { path, stamp, content };
    const terms = new Int32Array(bytes.buffer, at, content.terms);
    const outline = new Uint8Array(bytes.buffer, at + terms.byteLength, content.outline);
    at += terms.byteLength + outline.length + paddingAfter(outline);
    return { path, stamp, content: { hash: content.hash, facts: content.facts, terms, outline } };
  });
  return { signature: String(meta?.values[0]?.[0]), files };
}

async function withDatabase<T>(bytes: Uint8Array | undefined, use: (database: Database) => T): Promise<T> {
  const database = new (await loadEngine()).Database(bytes);
  try {
    return use(database);
  } finally {
    database.close();
  }
}

function entryOf({ path, stamp, content }: SavedFile): Entry {
  if (typeof content === "string") return { path, stamp, content };
  return { path, stamp, content: { ...content, terms: content.terms.length, outline: content.outline.length } };
}

function arraysOf({ terms, outline }: Analysis): Uint8Array[] {
  const termBytes = new Uint8Array(terms.buffer, terms.byteOffset, terms.byteLength);
  return [termBytes, outline, new Uint8Array(paddingAfter(outline))];
}

/** The next file's terms must start at a multiple of four bytes. */
function paddingAfter(outline: Uint8Array): number {
  return -outline.length & 3;
}

/** Of all but the place where it is kept. SQLite itself does not notice damage inside a value. */
function checksumOf(bytes: Buffer): Buffer {
  return createHash("sha1").update(bytes.subarray(0, -CHECKSUM_BYTES)).digest();
}
