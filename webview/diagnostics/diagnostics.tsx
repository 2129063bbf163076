import type { JSX } from "preact";
import { Progress } from "../controls.tsx";
import { useFeed, useLatest, usePatched } from "../host.ts";
import { Panes } from "../tabs.tsx";
import { Problems } from "./problems.tsx";
import { Timeline } from "./timeline.tsx";

export function Diagnostics(): JSX.Element {
  const files = usePatched("problems", "uri");
  const checks = useLatest("checks")?.checks;
  useFeed("diagnostics");
  const panes = [
    { title: "Problems", content: () => files && <Problems files={files.items} isPartial={files.isPartial} /> },
    { title: "Checks", content: () => checks && <Timeline checks={checks} /> },
  ];
  return (
    <>
      {(!files || files.isPartial) && <Progress label="Loading the problems" />}
      <Panes label="Diagnostics views" panes={panes} />
    </>
  );
}
