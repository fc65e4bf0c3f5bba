import { type Span, textOf } from "../markdown/tree.ts";

/** Spans as nested markup needs them. No mark lies inside itself, and `code` holds only text. */
export type Inline =
  | { readonly mark: "text" | "code"; readonly text: string }
  | { readonly mark: "bold" | "italic" | "strike"; readonly text: string; readonly children: Inline[] }
  | { readonly mark: "link"; readonly text: string; readonly children: Inline[]; readonly address: string };

const OUTER_MARKS = ["bold", "italic", "strike", "link"] as const;
type OuterMark = (typeof OUTER_MARKS)[number];

/** Whichever mark reaches furthest goes outside, so that the fewest are opened. */
export function nest(spans: readonly Span[], marks: readonly OuterMark[] = OUTER_MARKS): Inline[] {
  const nodes: Inline[] = [];
  for (let start = 0; start < spans.length; ) {
    const { mark, end } = longestRun(spans, start, marks);
    const run = spans.slice(start, end);
    nodes.push(
      mark ? wrapped(mark, run, marks) : { mark: run[0]?.code ? "code" : "text", text: textOf(run) },
    );
    start = end;
  }
  return nodes;
}

function longestRun(
  spans: readonly Span[],
  start: number,
  marks: readonly OuterMark[],
): { mark?: OuterMark; end: number } {
  let longest: { mark?: OuterMark; end: number } = { end: start };
  for (const mark of marks) {
    const value = spans[start]?.[mark];
    let end = start;
    while (value && spans[end]?.[mark] === value) end++;
    if (end > longest.end) longest = { mark, end };
  }
  return longest.mark ? longest : { end: start + 1 };
}

function wrapped(mark: OuterMark, run: readonly Span[], marks: readonly OuterMark[]): Inline {
  const innerMarks = marks.filter((other) => other !== mark);
  const content = { text: textOf(run), children: nest(run, innerMarks) };
  return mark === "link" ? { mark, address: run[0]?.link ?? "", ...content } : { mark, ...content };
}
