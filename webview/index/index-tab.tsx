import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Action, Empty, Progress, Select } from "../controls.tsx";
import { type MessageOf, send, useFeed, useKept, useLatest, usePatched } from "../host.ts";
import { Panes } from "../tabs.tsx";
import { counted, number } from "../words.ts";
import { Files } from "./files.tsx";
import { type Project, projectOf } from "./folders.ts";
import { Modules } from "./modules.tsx";
import { Search } from "./search.tsx";
import { Treemap } from "./treemap.tsx";

export function IndexTab(): JSX.Element | null {
  const [wanted, setRoot] = useKept("root", "");
  const { roots, shown } = useLatest("roots") ?? {};
  useFeed("index", wanted);
  if (!roots) return null;
  if (shown === undefined) return <Empty>Open a folder to have it indexed.</Empty>;
  return (
    <>
      {roots.length > 1 && (
        <div class="toolbar">
          <Select label="Project" value={shown} options={roots.map(({ root, name }) => [root, name])} set={setRoot} />
        </div>
      )}
      <RootIndex key={shown} />
    </>
  );
}

function RootIndex(): JSX.Element {
  const progress = useLatest("progress");
  const failure = useLatest("failure");
  const files = usePatched("files", "path");
  const project = useMemo(() => files && projectOf(files.items), [files]);
  const isLoading = !files || files.isPartial || progress?.state === "scanning";
  const panes = project && [
    { title: "Files", content: () => <Files project={project} isPartial={isLoading} /> },
    { title: "Map", content: () => <Treemap project={project} /> },
    { title: "Search", content: () => <Search project={project} /> },
    { title: "Modules", content: () => <Modules project={project} /> },
  ];
  return (
    <>
      {progress?.state === "building" ? (
        <Progress label="Indexing" value={progress.done / progress.total} />
      ) : (
        isLoading && !failure && <Progress label="Loading the index" />
      )}
      <div class="toolbar">
        <p class="note grow" role="status">
          {!progress && failure ? failure.message : summaryOf(progress, isLoading ? undefined : project)}
        </p>
        <Action icon="refresh" label="Refresh the index" run={() => send({ type: "refresh" })} />
        <Action
          icon="clear-all"
          label="Invalidate the whole index"
          run={() => send({ type: "invalidate", path: "." })}
        />
      </div>
      {panes && progress?.state !== "refused" && <Panes label="Index views" panes={panes} />}
    </>
  );
}

function summaryOf(progress: MessageOf<"progress"> | undefined, project: Project | undefined): string {
  if (progress?.state === "refused") return `Not indexed: ${progress.reason}`;
  if (progress?.state === "building") return `Indexing ${number(progress.done)} of ${counted(progress.total, "file")}…`;
  if (!project) return "Looking for files…";
  return `${counted(project.top.files, "file")}, ${counted(project.top.symbols, "symbol")}`;
}
