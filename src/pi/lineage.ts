/** Holds `pid:session` for each Pi from the outermost to the nearest, separated by spaces. */
const LINEAGE_VARIABLE = "PI_HUB_LINEAGE";

/** Makes every Pi that this session starts its child. Returns the sessions that this one is a child of. */
export function adoptChildren(sessionId: string): string[] {
  const own = `${process.pid}:`;
  const above = (process.env[LINEAGE_VARIABLE] ?? "").split(" ").filter((entry) => entry && !entry.startsWith(own));
  process.env[LINEAGE_VARIABLE] = [...above, own + sessionId].join(" ");
  return above.map((entry) => entry.slice(entry.indexOf(":") + 1));
}
