import { type Outline, unpackOutline } from "./outline.ts";
import { TermTable } from "./terms/term-table.ts";

/** What is known of a file without unpacking anything. */
export interface FileFacts {
  language: string;
  bytes: number;
  lines: number;
  symbols: number;
  regions: number;
  /** How many lines lie in a symbol's region. Fallback regions hold the others. */
  symbolLines: number;
  /** The region in which its largest outer symbol starts. */
  mainRegion: number;
  /** What it imports, as written. */
  imports: string[];
  /** The names by which it can be imported, in languages where a file declares them. */
  modules: string[];
  /** Its first lines say that a tool wrote it. */
  generated: boolean;
  /** The first line that the grammar could not make sense of. */
  syntaxErrorLine?: number;
  /** Why the file has generic regions although its language has a grammar. */
  parserFault?: string;
}

/** All that is derived from one file's content, in the form in which it crosses threads and is stored. */
export interface Analysis {
  hash: string;
  facts: FileFacts;
  outline: Uint8Array;
  terms: Int32Array;
}

/** One file of the index. It never changes; new content makes a new one. */
export class IndexedFile {
  /** Relative to the root, with forward slashes. */
  readonly path: string;
  readonly analysis: Analysis;
  readonly facts: FileFacts;
  readonly terms: TermTable;
  #outline: WeakRef<Outline> | undefined;

  constructor(path: string, analysis: Analysis) {
    this.path = path;
    this.analysis = analysis;
    this.facts = analysis.facts;
    this.terms = new TermTable(analysis.terms);
  }

  get outline(): Outline {
    const known = this.#outline?.deref();
    if (known) return known;
    const outline = unpackOutline(this.analysis.outline);
    this.#outline = new WeakRef(outline);
    return outline;
  }
}
