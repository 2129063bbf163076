import type { JSX } from "preact";

/** A file's name, and then its folder in smaller letters. */
export function PathLabel({ path }: { path: string }): JSX.Element {
  const nameStart = path.lastIndexOf("/") + 1;
  return (
    <span class="text">
      <bdi>{path.slice(nameStart)}</bdi> <bdi class="detail">{path.slice(0, Math.max(0, nameStart - 1))}</bdi>
    </span>
  );
}
