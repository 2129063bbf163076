import type { LineRange } from "./outline.ts";

/** A text, addressed by line. Every kind of line break becomes `\n`, and a final one starts no further line. */
export class Lines {
  readonly text: string;
  readonly #starts: number[] = [];

  constructor(text: string) {
    this.text = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    for (let start = 0; start < this.text.length; start = this.text.indexOf("\n", start) + 1 || this.text.length) {
      this.#starts.push(start);
    }
  }

  get count(): number {
    return this.#starts.length;
  }

  /** The offset at which `line` starts; past the last line, the end of the text. */
  offsetOf(line: number): number {
    return this.#starts[line - 1] ?? this.text.length;
  }

  lineAt(offset: number): number {
    let [low, high] = [1, this.count];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.offsetOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  line(line: number): string {
    return this.span({ startLine: line, endLine: line });
  }

  /** The text of these lines, without the last one's break. */
  span({ startLine, endLine }: LineRange): string {
    const end = this.offsetOf(endLine + 1);
    return this.text.slice(this.offsetOf(startLine), this.text[end - 1] === "\n" ? end - 1 : end);
  }

  isBlank(line: number): boolean {
    return this.line(line).trim() === "";
  }

  indentOf(line: number): number {
    return this.line(line).search(/\S/);
  }

  /** `range` without the blank lines at its ends. One line always remains. */
  trim({ startLine, endLine }: LineRange): LineRange {
    while (endLine > startLine && this.isBlank(endLine)) endLine--;
    while (startLine < endLine && this.isBlank(startLine)) startLine++;
    return { startLine, endLine };
  }
}
