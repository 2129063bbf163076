import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

const ROW_HEIGHT = 22;
const INDENT = 12;
const SPARE_ROWS = 10;

export interface Row {
  id: string;
  depth: number;
  /** Left out for a row that has no children. */
  expanded?: boolean;
  /** What a screen reader says, and the tooltip. */
  label: string;
  content(): ComponentChildren;
  open?(): void;
}

interface TreeProps {
  label: string;
  rows: Row[];
  toggle(id: string): void;
}

/** A tree that draws only the rows in view, and takes the keys of the editor's own trees. */
export function Tree({ label, rows, toggle }: TreeProps): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const prefix = useId();
  const [view, setView] = useState({ top: 0, height: window.innerHeight });
  const [focusedId, setFocusedId] = useState<string>();
  const focused = Math.max(0, focusedId === undefined ? 0 : rows.findIndex(({ id }) => id === focusedId));

  const measure = (): void => setView({ top: scroller.current?.scrollTop ?? 0, height: window.innerHeight });
  useLayoutEffect(() => {
    window.addEventListener("resize", measure);
    return () => window.removeEventListener("resize", measure);
  }, []);

  const focus = (wanted: number): void => {
    const index = Math.min(rows.length - 1, Math.max(0, wanted));
    const box = scroller.current;
    if (box)
      box.scrollTop = Math.min(
        index * ROW_HEIGHT,
        Math.max(box.scrollTop, (index + 1) * ROW_HEIGHT - box.clientHeight),
      );
    setFocusedId(rows[index]?.id);
  };
  const activate = (row: Row): void => (row.open ? row.open() : toggle(row.id));

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[focused];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / ROW_HEIGHT);
    const parent = (): number => rows.findLastIndex(({ depth }, index) => index < focused && depth < row.depth);
    const actions: Record<string, () => void> = {
      ArrowDown: () => focus(focused + 1),
      ArrowUp: () => focus(focused - 1),
      PageDown: () => focus(focused + page),
      PageUp: () => focus(focused - page),
      Home: () => focus(0),
      End: () => focus(rows.length),
      ArrowRight: () => (row.expanded === false ? toggle(row.id) : focus(focused + Number(row.expanded === true))),
      ArrowLeft: () => (row.expanded ? toggle(row.id) : focus(row.depth > 0 ? parent() : focused)),
      " ": () => (row.expanded === undefined ? activate(row) : toggle(row.id)),
      Enter: () => activate(row),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  };

  const onClick = ({ target }: MouseEvent): void => {
    const element = target instanceof Element ? target : undefined;
    const row = rows[Number(element?.closest<HTMLElement>(".row")?.dataset.index)];
    if (!row) return;
    setFocusedId(row.id);
    if (element?.closest(".twistie") && row.expanded !== undefined) toggle(row.id);
    else activate(row);
  };

  const first = Math.max(0, Math.floor(view.top / ROW_HEIGHT) - SPARE_ROWS);
  const shown = rows.slice(first, Math.ceil((view.top + view.height) / ROW_HEIGHT) + SPARE_ROWS);
  const isFocusShown = focused >= first && focused < first + shown.length;
  return (
    <div
      ref={scroller}
      class="tree"
      role="tree"
      aria-label={label}
      aria-activedescendant={isFocusShown ? prefix + focused : undefined}
      tabIndex={0}
      onScroll={measure}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <div class="rows" role="none" style={{ height: `${rows.length * ROW_HEIGHT}px` }}>
        {shown.map((row, offset) => (
          <div
            key={row.id}
            id={prefix + (first + offset)}
            data-index={first + offset}
            class="row"
            role="treeitem"
            tabIndex={-1}
            title={row.label}
            aria-label={row.label}
            aria-level={row.depth + 1}
            aria-expanded={row.expanded}
            aria-selected={first + offset === focused}
            style={{ top: `${(first + offset) * ROW_HEIGHT}px`, paddingLeft: `${row.depth * INDENT + 4}px` }}
          >
            <Icon
              name={row.expanded === undefined ? "blank" : row.expanded ? "chevron-down" : "chevron-right"}
              kind="twistie"
            />
            {row.content()}
          </div>
        ))}
      </div>
    </div>
  );
}

export function Icon({ name, kind = "" }: { name: string; kind?: string }): JSX.Element {
  return <span class={`codicon codicon-${name} ${kind}`} aria-hidden="true" />;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
