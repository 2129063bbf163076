interface Sighting {
  line: number;
  code?: string;
  message: string;
}

/** Tells whether a problem is among `seen`, as two tools name one problem by the same code or the same words. */
export function twinFinder(seen: Sighting[]): (sighting: Sighting) => boolean {
  const keys = new Set(seen.flatMap(keysOf));
  return (sighting) => keysOf(sighting).some((key) => keys.has(key));
}

function keysOf({ line, code, message }: Sighting): string[] {
  return [`${line} message ${message}`, ...(code ? [`${line} code ${code}`] : [])];
}
