import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { keep, recall } from "./host.ts";

const KEEP_SCROLL_AFTER_MS = 100;

/** The size of the element that gets the ref. */
export function useSize(): [RefObject<HTMLDivElement | null>, { width: number; height: number }] {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(
      ([entry]) => entry && setSize({ width: entry.contentRect.width, height: entry.contentRect.height }),
    );
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** Brings back how far the element that gets the ref was scrolled, once `isWhole` says that its content is in. */
export function useKeptScroll(name: string, isWhole = true): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box || !isWhole) return;
    box.scrollTop ||= recall(`${name}.scroll`, 0);
    let timer: number | undefined;
    const onScroll = (): void => {
      const top = box.scrollTop;
      clearTimeout(timer);
      timer = window.setTimeout(() => keep(`${name}.scroll`, top), KEEP_SCROLL_AFTER_MS);
    };
    box.addEventListener("scroll", onScroll);
    return () => box.removeEventListener("scroll", onScroll);
  }, [name, isWhole]);
  return ref;
}
