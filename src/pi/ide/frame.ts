import { DynamicBorder, type Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Text } from "@earendil-works/pi-tui";

/** A titled dialog whose keys go to `list`. */
export function framed(title: string, list: Component, below: Component[], theme: Theme): Component {
  const border = (): Component => new DynamicBorder((line) => theme.fg("border", line));
  const frame = new Container();
  const heading = new Text(theme.fg("accent", theme.bold(title)), 1, 0);
  for (const part of [border(), heading, list, ...below, border()]) frame.addChild(part);
  return {
    render: (width) => frame.render(width),
    invalidate: () => frame.invalidate(),
    handleInput: (keys) => list.handleInput?.(keys),
  };
}
