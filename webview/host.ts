// The page's link to the extension, and the state that outlasts the page while the panel is hidden.
import { useEffect, useMemo, useState } from "preact/hooks";
import { Check } from "typebox/value";
import { type FromPanel, ToPanel } from "../src/vscode/panel/messages.ts";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

type MessageOf<T extends ToPanel["type"]> = Extract<ToPanel, { type: T }>;

const editor = acquireVsCodeApi();
const listeners = new Set<(message: ToPanel) => void>();

window.addEventListener("message", ({ data }) => {
  if (Check(ToPanel, data)) for (const listener of listeners) listener(data);
});

export function send(message: FromPanel): void {
  editor.postMessage(message);
}

export function useMessages<T extends ToPanel["type"]>(type: T, handle: (message: MessageOf<T>) => void): void {
  useEffect(() => {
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

/** Like `useState`, for a JSON value that comes back when the panel does. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (editor.getState()?.[key] as T | undefined) ?? initial);
  const keep = (next: T): void => {
    editor.setState({ ...editor.getState(), [key]: next });
    setValue(next);
  };
  return [value, keep];
}

/** A kept set of ids, and the function that adds or removes one. */
export function useKeptSet(key: string): [ReadonlySet<string>, (id: string) => void] {
  const [ids, setIds] = useKept<string[]>(key, []);
  const set = useMemo(() => new Set(ids), [ids]);
  return [set, (id) => setIds(set.has(id) ? ids.filter((other) => other !== id) : [...ids, id])];
}
