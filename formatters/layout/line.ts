import { isBlank, type Span } from "../markdown/tree.ts";

/** The lines of one code block or grid share one of these. */
export interface Fence {
  readonly language: string;
}

/** One line as the reader will see it, with its bullet and indent, but in no dialect yet. */
export interface Line {
  readonly spans: readonly Span[];
  /** Never set together with `fence`. */
  readonly quoted?: boolean;
  readonly fence?: Fence;
  /** Opens a paragraph, a list item or the like: the best place to start a new part. */
  readonly opensBlock?: boolean;
  /** A heading or a table's header, which should not end a part. In a fence it is repeated after a cut. */
  readonly leadsIn?: boolean;
}

/** Breaks spans at their newlines, leaving out blank lines. */
export function linesOf(spans: readonly Span[]): Line[] {
  const lines: Span[][] = [[]];
  for (const span of spans) {
    for (const [index, text] of span.text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (text !== "") lines.at(-1)?.push({ ...span, text });
    }
  }
  return lines.filter((line) => !isBlank(line)).map((line) => ({ spans: line }));
}

/** Puts blocks one below the other, with or without a blank line between them. */
export function stack(blocks: readonly (readonly Line[])[], spacing: "tight" | "spaced"): Line[] {
  const lines: Line[] = [];
  for (const block of blocks) {
    if (spacing === "spaced" && lines.length > 0 && block.length > 0) lines.push({ spans: [] });
    for (const [index, line] of block.entries())
      lines.push(index === 0 ? { ...line, opensBlock: true } : line);
  }
  return lines;
}

export function prefixed(prefix: string, line: Line): Line {
  return { ...line, spans: [{ text: prefix }, ...line.spans] };
}
