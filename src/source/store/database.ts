// An index as an SQLite database, and back. sql.js works in memory, so a database is always read and written whole.
import { createHash, type Hash } from "node:crypto";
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

/** `hash` is empty and `facts` holds the reason for a file whose content is not indexed. */
type Row = [path: string, stamp: string, hash: string, facts: string, outline: Uint8Array, terms: Uint8Array];

const PAGE_BYTES = 16_384;
const ROOM_PER_BYTE = 1.3;
const SCHEMA = `
  PRAGMA page_size = ${PAGE_BYTES};
  CREATE TABLE meta (signature TEXT NOT NULL, checksum TEXT NOT NULL);
  CREATE TABLE files (path TEXT NOT NULL, stamp TEXT NOT NULL, hash TEXT NOT NULL, facts TEXT NOT NULL,
    outline BLOB NOT NULL, terms BLOB NOT NULL);`;

let engine: Promise<SqlJsStatic> | undefined;

function loadEngine(): Promise<SqlJsStatic> {
  engine ??= import("sql.js").then((sql) => sql.default({ locateFile: () => distFile("sql-wasm.wasm") }));
  return engine;
}

export async function encodeIndex({ signature, files }: SavedIndex): Promise<Uint8Array> {
  const rows = files.map(toRow);
  return withDatabase(await emptyDatabase(rows), (database) => {
    const checksum = createHash("sha1");
    database.run("PRAGMA journal_mode = OFF; BEGIN");
    const insert = database.prepare("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)");
    for (const row of rows) insert.run(digested(row, checksum));
    database.run("INSERT INTO meta VALUES (?, ?)", [signature, checksum.digest("hex")]);
    database.run("COMMIT");
    return database.export();
  });
}

/** The tables, followed by room for `rows`. sql.js copies its whole file whenever that grows, and SQLite trims it. */
async function emptyDatabase(rows: Row[]): Promise<Uint8Array> {
  const tables = await withDatabase(undefined, (database) => database.run(SCHEMA).export());
  const content = rows.flat().reduce((sum, value) => sum + value.length, 0);
  const bytes = new Uint8Array(tables.length + Math.ceil((content * ROOM_PER_BYTE) / PAGE_BYTES) * PAGE_BYTES);
  bytes.set(tables);
  return bytes;
}

/** Throws unless `bytes` are exactly what `encodeIndex` gave. SQLite itself does not notice damage inside a value. */
export function decodeIndex(bytes: Uint8Array): Promise<SavedIndex> {
  return withDatabase(bytes, (database) => {
    const checksum = createHash("sha1");
    const [signature, expected] = database.exec("SELECT signature, checksum FROM meta")[0]?.values[0] ?? [];
    const select = database.prepare("SELECT path, stamp, hash, facts, outline, terms FROM files");
    const files: SavedFile[] = [];
    while (select.step()) files.push(fromRow(digested(select.get() as Row, checksum)));
    if (checksum.digest("hex") !== expected) throw new Error("its checksum is wrong");
    return { signature: String(signature), files };
  });
}

async function withDatabase<T>(bytes: Uint8Array | undefined, use: (database: Database) => T): Promise<T> {
  const database = new (await loadEngine()).Database(bytes);
  try {
    return use(database);
  } finally {
    database.close();
  }
}

function toRow({ path, stamp, content }: SavedFile): Row {
  if (typeof content === "string") return [path, stamp, "", content, new Uint8Array(1), new Uint8Array(1)];
  const { hash, facts, outline, terms } = content;
  return [path, stamp, hash, JSON.stringify(facts), outline, new Uint8Array(terms.buffer)];
}

function fromRow([path, stamp, hash, facts, outline, terms]: Row): SavedFile {
  return {
    path,
    stamp,
    content: hash ? { hash, facts: JSON.parse(facts), outline, terms: new Int32Array(terms.buffer) } : facts,
  };
}

function digested(row: Row, checksum: Hash): Row {
  for (const value of row) checksum.update(value);
  return row;
}
