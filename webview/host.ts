// The page's link to the extension, and the state that outlasts the page while the panel is hidden.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Check } from "typebox/value";
import { type FromPanel, type Patch, type Tab, ToPanel } from "../src/vscode/panel/messages.ts";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

export type MessageOf<T extends ToPanel["type"]> = Extract<ToPanel, { type: T }>;

const editor = acquireVsCodeApi();
const listeners = new Set<(message: ToPanel) => void>();

window.addEventListener("message", ({ data }) => {
  if (Check(ToPanel, data)) for (const listener of listeners) listener(data);
});

export function send(message: FromPanel): void {
  editor.postMessage(message);
}

/** Asks for a tab's data. */
export function useFeed(tab: Tab, root?: string): void {
  useLayoutEffect(() => send({ type: "show", tab, root }), [tab, root]);
}

/** `handle` must be the same function each time. */
export function useMessages<T extends ToPanel["type"]>(type: T, handle: (message: MessageOf<T>) => void): void {
  useLayoutEffect(() => {
    const listener = (message: ToPanel): void => {
      if (message.type === type) handle(message as MessageOf<T>);
    };
    listeners.add(listener);
    return () => listeners.delete(listener);
  }, [type, handle]);
}

/** The latest message of one type. */
export function useLatest<T extends ToPanel["type"]>(type: T): MessageOf<T> | undefined {
  const [latest, setLatest] = useState<MessageOf<T>>();
  useMessages(type, setLatest);
  return latest;
}

type ItemOf<T extends "problems" | "files"> = MessageOf<T>["changed"][number];

/** A list that arrives in patches. It is shown after its first piece, and then whenever it is whole. */
export function usePatched<T extends "problems" | "files">(
  type: T,
  key: T extends "problems" ? "uri" : "path",
): { items: ItemOf<T>[]; isPartial: boolean } | undefined {
  const [list, setList] = useState<{ items: ItemOf<T>[]; isPartial: boolean }>();
  const apply = useMemo(() => {
    const items = new Map<unknown, ItemOf<T>>();
    return ({ reset, changed, removed, more }: Patch<ItemOf<T>>): void => {
      if (reset) items.clear();
      for (const item of changed) items.set(Reflect.get(item, key), item);
      for (const gone of removed) items.delete(gone);
      if (reset || !more) setList({ items: [...items.values()], isPartial: more });
    };
  }, [key]);
  useMessages(type, apply as (message: MessageOf<T>) => void);
  return list;
}

export function recall<T>(key: string, initial: T): T {
  return (editor.getState()?.[key] as T | undefined) ?? initial;
}

export function keep(key: string, value: unknown): void {
  editor.setState({ ...editor.getState(), [key]: value });
}

/** Like `useState`, for a JSON value that comes back when the panel does. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall(key, initial));
  return [
    value,
    (next) => {
      keep(key, next);
      setValue(next);
    },
  ];
}

/** A kept set of ids, and the function that adds or removes one. */
export function useKeptSet(key: string): [ReadonlySet<string>, (id: string) => void] {
  const [ids, setIds] = useKept<string[]>(key, []);
  const set = useMemo(() => new Set(ids), [ids]);
  return [set, (id) => setIds(set.has(id) ? ids.filter((other) => other !== id) : [...ids, id])];
}
