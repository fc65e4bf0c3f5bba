import { type Span, textOf } from "../markdown/tree.ts";
import type { Fence, Line } from "./line.ts";

interface PlacedSpan {
  readonly start: number;
  readonly span: Span;
  readonly line: Line;
}

/** Laid-out lines seen as one text, so that a cut is a number and costs only as much as the part it makes. */
export class Passage {
  readonly text: string;
  readonly #placed: PlacedSpan[] = [];
  readonly #headers = new Map<Fence, Line[]>();

  constructor(lines: readonly Line[]) {
    this.text = lines.map((line) => textOf(line.spans)).join("\n");
    let start = 0;
    for (const line of lines) {
      const { fence, leadsIn } = line;
      if (fence && leadsIn) this.#headers.set(fence, [...(this.#headers.get(fence) ?? []), line]);
      for (const span of line.spans.length > 0 ? line.spans : [{ text: "" }]) {
        this.#placed.push({ start, span, line });
        start += span.text.length;
      }
      start += "\n".length;
    }
  }

  /** A newline belongs to the line that it ends. */
  lineAt(offset: number): Line | undefined {
    return this.#placed[this.#indexAt(offset)]?.line;
  }

  /** The lines between two offsets, each with its styles, and below its table's header if it has one. */
  slice(from: number, to: number): Line[] {
    const lines = new Map<Line, Span[]>();
    for (let index = this.#indexAt(from); ; index++) {
      const placed = this.#placed[index];
      if (!placed || placed.start >= to) break;
      const { start, span, line } = placed;
      const text = span.text.slice(Math.max(from - start, 0), to - start);
      const spans = lines.get(line) ?? [];
      if (text !== "") spans.push(text === span.text ? span : { ...span, text });
      lines.set(line, spans);
    }
    return [...this.#headerAbove(from), ...Array.from(lines, ([line, spans]) => ({ ...line, spans }))];
  }

  #headerAbove(offset: number): Line[] {
    const { fence, leadsIn } = this.lineAt(offset) ?? {};
    return fence && !leadsIn ? (this.#headers.get(fence) ?? []) : [];
  }

  #indexAt(offset: number): number {
    let low = 0;
    let high = this.#placed.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#placed[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low;
  }
}
