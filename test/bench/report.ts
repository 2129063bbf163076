/** One line of the benchmark's table. */
export interface Row {
  name: string;
  measured: string;
  /** The peer or baseline in the same run, and our ratio to it. */
  against?: string;
  target?: string;
  /** Whether the target is met. */
  met?: boolean;
}

export function percentile(samples: number[], share: number) {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.ceil(share * sorted.length) - 1)];
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export const milliseconds = (value: number) => `${value.toFixed(value < 10 ? 1 : 0)} ms`;

export function printTable(title: string, rows: Row[]) {
  const verdict = (row: Row) => (row.met === undefined ? "" : row.met ? " (met)" : " (missed)");
  console.log(`\n## ${title}\n\n| what | Pi Hub | against | target |\n|---|---|---|---|`);
  for (const row of rows) {
    console.log(`| ${row.name} | ${row.measured} | ${row.against ?? ""} | ${row.target ?? ""}${verdict(row)} |`);
  }
}
