import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Action, type ActionProps, Icon } from "./controls.tsx";
import { useKept } from "./host.ts";
import { useKeptScroll } from "./layout.ts";

const ROW_HEIGHT = 22;
const INDENT = 12;
const SPARE_ROWS = 6;

export interface TreeNode {
  id: string;
  depth: number;
}

/** How a node looks and acts. It is worked out only for those in view. */
export interface Row {
  /** Left out for a row that has no children. */
  expanded?: boolean;
  tooltip: string;
  content(): ComponentChildren;
  open?(): void;
  actions?: ActionProps[];
}

interface TreeProps<T> {
  label: string;
  nodes: T[];
  /** More nodes are on their way. */
  isPartial: boolean;
  rowOf(node: T): Row;
  toggle(id: string): void;
}

/** A tree that draws only the rows in view, and takes the keys of the editor's own trees. */
export function Tree<T extends TreeNode>({ label, nodes, isPartial, rowOf, toggle }: TreeProps<T>): JSX.Element {
  const scroller = useKeptScroll(label, !isPartial);
  const prefix = useId();
  const [view, setView] = useState({ top: 0, height: window.innerHeight });
  const [focusedId, setFocusedId] = useKept(`${label}.focus`, "");
  const focused = useMemo(
    () => Math.max(0, focusedId ? nodes.findIndex(({ id }) => id === focusedId) : 0),
    [nodes, focusedId],
  );
  const rowAt = (index: number): (TreeNode & Row) | undefined => {
    const node = nodes[index];
    return node && { id: node.id, depth: node.depth, ...rowOf(node) };
  };

  useEffect(() => void performance.mark("rows-painted"), []);

  const measure = (): void => setView({ top: scroller.current?.scrollTop ?? 0, height: window.innerHeight });
  useLayoutEffect(() => {
    window.addEventListener("resize", measure);
    return () => window.removeEventListener("resize", measure);
  }, []);

  const focus = (wanted: number): void => {
    const index = Math.min(nodes.length - 1, Math.max(0, wanted));
    const box = scroller.current;
    if (box)
      box.scrollTop = Math.min(
        index * ROW_HEIGHT,
        Math.max(box.scrollTop, (index + 1) * ROW_HEIGHT - box.clientHeight),
      );
    setFocusedId(nodes[index]?.id ?? "");
    box?.focus();
  };
  const activate = (row: TreeNode & Row): void => (row.open ? row.open() : toggle(row.id));

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rowAt(focused);
    if (event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key)) return;
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / ROW_HEIGHT);
    const parent = (): number => nodes.findLastIndex(({ depth }, index) => index < focused && depth < row.depth);
    const actions: Record<string, () => void> = {
      ArrowDown: () => focus(focused + 1),
      ArrowUp: () => focus(focused - 1),
      PageDown: () => focus(focused + page),
      PageUp: () => focus(focused - page),
      Home: () => focus(0),
      End: () => focus(nodes.length),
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
    const row = rowAt(Number(element?.closest<HTMLElement>(".row")?.dataset.index));
    if (!row) return;
    setFocusedId(row.id);
    if (element?.closest(".action")) return;
    if (element?.closest(".twistie") && row.expanded !== undefined) toggle(row.id);
    else activate(row);
  };

  const count = Math.ceil(view.height / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const first = Math.max(0, Math.min(nodes.length - count, Math.floor(view.top / ROW_HEIGHT) - SPARE_ROWS));
  const shown = Array.from({ length: count }, (_, offset) => rowAt(first + offset) ?? []).flat();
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
      <div class="rows" role="none" style={{ height: `${nodes.length * ROW_HEIGHT}px` }}>
        {shown.map((row, offset) => (
          <div
            key={(first + offset) % count}
            id={prefix + (first + offset)}
            data-index={first + offset}
            class="row"
            role="treeitem"
            tabIndex={-1}
            aria-level={row.depth + 1}
            aria-expanded={row.expanded}
            aria-selected={first + offset === focused}
            style={{ top: `${(first + offset) * ROW_HEIGHT}px`, paddingLeft: `${row.depth * INDENT + 4}px` }}
          >
            <Icon
              name={row.expanded === undefined ? "blank" : row.expanded ? "chevron-down" : "chevron-right"}
              kind="twistie"
            />
            <span class="cells" title={row.tooltip}>
              {row.content()}
            </span>
            {row.actions?.map((action) => (
              <Action key={action.icon} {...action} tabIndex={first + offset === focused ? 0 : -1} />
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
