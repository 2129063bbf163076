// The readout as data, which MONITOR.md and the panel both show.
import { type Static, Type } from "typebox";

export type Table = Static<typeof Table>;
const Table = Type.Object({
  columns: Type.Array(Type.String()),
  rows: Type.Array(Type.Array(Type.Union([Type.String(), Type.Number()]))),
});

/** A sentence, a table, or a raw row of the log. */
export type Block = Static<typeof Block>;
const Block = Type.Union([Type.String(), Table, Type.Object({ quote: Type.String() })]);

export type Part = Static<typeof Part>;
const Part = Type.Object({ title: Type.String(), blocks: Type.Array(Block) });

export type Readout = Static<typeof Readout>;
export const Readout = Type.Object({
  parts: Type.Array(Part),
  latency: Type.Array(Type.Object({ phase: Type.String(), p50: Type.Number(), p95: Type.Number() })),
  /** Each process's heap in use over time, in seconds since 1970 and in megabytes. */
  memory: Type.Array(
    Type.Object({ name: Type.String(), seconds: Type.Array(Type.Number()), megabytes: Type.Array(Type.Number()) }),
  ),
  memoryTable: Table,
});

/** What a readout leaves in its file for the next one to compare with. */
export type Baseline = Static<typeof Baseline>;
export const Baseline = Type.Object({
  version: Type.Literal(1),
  project: Type.Optional(Type.String()),
  figures: Type.Array(Type.Tuple([Type.String(), Type.Number()])),
  findings: Type.Array(Type.String()),
});
