import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Empty, Icon, Scroller, TextBox } from "../controls.tsx";
import { send, useKept, useLatest } from "../host.ts";
import { PathLabel } from "../path-label.tsx";
import { counted, lineRange } from "../words.ts";
import type { Project } from "./folders.ts";

export function Search({ project }: { project: Project }): JSX.Element {
  const [query, setQuery] = useKept("query", "");
  const answer = useLatest("answer");
  const isAsked = query.trim() !== "";
  // Again when the project changes, so that the answer stays true.
  useEffect(() => {
    if (isAsked) send({ type: "search", query });
  }, [query, project]);
  return (
    <>
      <div class="toolbar">
        <TextBox label="Ask the index" value={query} set={setQuery} />
      </div>
      {!isAsked && (
        <Empty>Type a name or a question to see what source_query would give the model, and what that costs.</Empty>
      )}
      {isAsked && answer && (
        <>
          <p class="summary" role="status" aria-busy={answer.query !== query}>
            {counted(answer.evidence.length, "place")}, about {counted(answer.tokens, "token")}
          </p>
          <Scroller label="The answer">
            {answer.evidence.map((place, index) => (
              <button
                key={index}
                type="button"
                class="line"
                title={place.path}
                onClick={() => send({ type: "openIndexed", path: place.path, line: place.startLine })}
              >
                <Icon name="file" />
                <PathLabel path={place.path} />
                <span class="detail clipped">{place.symbol}</span>
                <span class="detail">{lineRange(place)}</span>
              </button>
            ))}
            <p class="summary">The model would get:</p>
            <pre class="padded">{answer.text}</pre>
          </Scroller>
        </>
      )}
    </>
  );
}
