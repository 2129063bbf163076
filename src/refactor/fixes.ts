import { decline } from "./job.ts";

/** The one fix on offer, or the one whose title holds `wanted`. It never picks among several. */
export function chooseFix<T extends { title: string }>(fixes: T[], wanted = ""): T {
  const offered = [...new Map(fixes.map((fix) => [fix.title, fix] as const).reverse()).values()].reverse();
  if (offered.length === 0) decline("it has no quick fix for that line");
  const exact = offered.filter(({ title }) => title === wanted);
  const [chosen, other] =
    exact.length > 0 ? exact : offered.filter(({ title }) => title.toLowerCase().includes(wanted.toLowerCase()));
  return chosen && !other
    ? chosen
    : decline(
        `give one of these as fix: ${offered
          .slice(0, 12)
          .map(({ title }) => title)
          .join(" | ")}`,
      );
}
