import type { ComponentChildren, JSX } from "preact";
import { useKeptSet } from "./host.ts";
import { useKeptScroll } from "./layout.ts";
import { number } from "./words.ts";

export function Icon({ name, kind = "" }: { name: string; kind?: string }): JSX.Element {
  return <span class={`codicon codicon-${name} ${kind}`} aria-hidden="true" />;
}

/** Tells a screen reader what others get from an icon or a position. */
export function Said({ text }: { text: string }): JSX.Element {
  return <span class="unseen"> {text} </span>;
}

export interface ActionProps {
  icon: string;
  label: string;
  run(): void;
  /** Makes it a toggle. */
  pressed?: boolean;
  disabled?: boolean;
  tabIndex?: number;
}

export function Action({ icon, label, run, pressed, ...rest }: ActionProps): JSX.Element {
  return (
    <button
      type="button"
      class="action"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      onClick={run}
      {...rest}
    >
      <Icon name={icon} kind={pressed ? icon : ""} />
    </button>
  );
}

export function Button({ run, children }: { run(): void; children: ComponentChildren }): JSX.Element {
  return (
    <button type="button" class="button" onClick={run}>
      {children}
    </button>
  );
}

export function TextBox({
  label,
  value,
  set,
}: {
  label: string;
  value: string;
  set(value: string): void;
}): JSX.Element {
  return (
    <input
      type="text"
      class="grow"
      placeholder={label}
      aria-label={label}
      spellcheck={false}
      value={value}
      onInput={({ currentTarget }) => set(currentTarget.value)}
      onKeyDown={({ key }) => key === "Escape" && set("")}
    />
  );
}

interface SelectProps {
  label: string;
  value: string;
  options: [value: string, text: string][];
  set(value: string): void;
}

export function Select({ label, value, options, set }: SelectProps): JSX.Element {
  return (
    <span class="select">
      <select aria-label={label} title={label} value={value} onChange={({ currentTarget }) => set(currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      <Icon name="chevron-down" />
    </span>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <div class="empty">{children}</div>;
}

/** Without a value it shows only that work goes on. */
export function Progress({ label, value }: { label: string; value?: number }): JSX.Element {
  const width = value === undefined ? undefined : `${100 * value}%`;
  return (
    <div class="progress" role="progressbar" aria-label={label} aria-valuenow={value && Math.round(100 * value)}>
      <div class={width ? "" : "endless"} style={{ width }} />
    </div>
  );
}

/** A part that scrolls, by keyboard too, and comes back where it was. */
export function Scroller({
  label,
  kind = "scroller",
  children,
}: {
  label: string;
  kind?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y: the arrow keys scroll only what has the focus.
    <div ref={useKeptScroll(label)} class={kind} role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}

interface TableProps {
  label: string;
  columns: string[];
  rows: ComponentChildren[][];
}

export function Table({ label, columns, rows }: TableProps): JSX.Element {
  const classes = columns.map((_, index) =>
    rows.some((row) => typeof row[index] === "number") ? "number" : undefined,
  );
  return (
    <Scroller label={label} kind="table">
      <table>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={column} scope="col" class={classes[index]}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, place) => (
            <tr key={place}>
              {row.map((cell, index) => (
                <td key={index} class={classes[index]}>
                  {typeof cell === "number" ? number(cell) : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

interface DisclosureProps {
  isOpen: boolean;
  toggle(): void;
  title: ComponentChildren;
  children: ComponentChildren;
}

export function Disclosure({ isOpen, toggle, title, children }: DisclosureProps): JSX.Element {
  return (
    <>
      <button type="button" class="disclosure" aria-expanded={isOpen} onClick={toggle}>
        <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
        {title}
      </button>
      {isOpen && children}
    </>
  );
}

/** The figures behind a chart. */
export function ChartTable(table: TableProps): JSX.Element {
  const [open, toggle] = useKeptSet(`${table.label}.open`);
  return (
    <Disclosure isOpen={open.size > 0} toggle={() => toggle("")} title={table.label}>
      <Table {...table} />
    </Disclosure>
  );
}
