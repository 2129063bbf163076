import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { useKept } from "./host.ts";

const WIDE = window.matchMedia("(min-width: 760px)");

export interface Pane {
  title: string;
  content(): ComponentChildren;
}

interface TabsProps {
  label: string;
  panes: Pane[];
  kind: "tabs" | "switch";
}

export function Tabs({ label, panes, kind }: TabsProps): JSX.Element {
  const prefix = useId();
  const [kept, select] = useKept(label, "");
  const current = Math.max(
    0,
    panes.findIndex(({ title }) => title === kept),
  );
  const onKeyDown = (event: KeyboardEvent): void => {
    const wanted = { ArrowRight: current + 1, ArrowLeft: current - 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const next = (wanted + panes.length) % panes.length;
    select(panes[next]?.title ?? "");
    document.getElementById(prefix + next)?.focus();
  };
  return (
    <div class="column">
      <div class={kind} role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {panes.map(({ title }, index) => (
          <button
            key={title}
            id={prefix + index}
            type="button"
            role="tab"
            aria-selected={index === current}
            tabIndex={index === current ? 0 : -1}
            onClick={() => select(title)}
          >
            {title}
          </button>
        ))}
      </div>
      <div key={panes[current]?.title} class="column" role="tabpanel" aria-labelledby={prefix + current}>
        {panes[current]?.content()}
      </div>
    </div>
  );
}

/** One pane at a time where it is narrow. Where it is wide, the first stays beside the others. */
export function Panes({ label, panes }: Omit<TabsProps, "kind">): JSX.Element {
  const [isWide, setWide] = useState(WIDE.matches);
  useLayoutEffect(() => {
    const follow = (): void => setWide(WIDE.matches);
    WIDE.addEventListener("change", follow);
    return () => WIDE.removeEventListener("change", follow);
  }, []);
  if (!isWide) return <Tabs label={label} panes={panes} kind="switch" />;
  return (
    <div class={`split of-${panes.length}`}>
      {[panes.slice(0, 1), panes.slice(1)].map((side) =>
        side.length > 1 ? (
          <Tabs key="others" label={label} panes={side} kind="switch" />
        ) : (
          <div key={side[0]?.title} class="column">
            <h2 class="side">{side[0]?.title}</h2>
            {side[0]?.content()}
          </div>
        ),
      )}
    </div>
  );
}
