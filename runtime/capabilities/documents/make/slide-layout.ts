/** Decides what stands where on which slide. Lengths are in inches, and font sizes in points. */
import { sum } from "../../../core/text.ts";
import {
  type Block,
  type Figure,
  linesOf,
  type Paragraph,
  plainOf,
  type Row,
  sharesOf,
  type Table,
} from "./blocks.ts";

export const SLIDE = { width: 13.333, height: 7.5 };
export const BODY = { x: 0.75, y: 1.55, w: 11.83, h: 5.3 };
export const LIST_INDENT = 0.38;
export const CELL_MARGIN = 0.15;
/** Of a font's size. */
export const LINE_HEIGHT = 1.25;
export const PARAGRAPH_GAP = 0.55;

const TEXT_SIZES = [24, 22, 20, 18];
const SMALLEST = 16;
const GAP = 0.25;
const SIDE_TEXT_WIDTH = 4.3;
const MIN_FIGURE_HEIGHT = 3.6;

export type Box = Readonly<typeof BODY>;
type Code = Extract<Block, { kind: "code" }>;
export type Content = Paragraph | Code | Table | Figure;

export type Placed = { readonly box: Box; readonly size: number } & (
  | { readonly kind: "text"; readonly paragraphs: readonly Paragraph[] }
  | { readonly kind: "rows"; readonly table: Table; readonly widths: number[]; readonly heights: number[] }
  | { readonly kind: "figure"; readonly figure: Figure }
  | Code
);

/** The largest type at which all fits one slide. What does not fit even then goes on over further slides. */
export function layOut(contents: readonly Content[]): Placed[][] {
  const beside = sideBySide(contents);
  if (beside) return [beside];
  const layouts = TEXT_SIZES.map((size) => flow(contents, size));
  return layouts.reduce((best, layout) => (layout.length < best.length ? layout : best));
}

/** Text on the left and its figure on the right, or two figures. */
function sideBySide(contents: readonly Content[]): Placed[] | undefined {
  const figures = contents.filter((content) => content.kind === "picture" || content.kind === "chart");
  const paragraphs = contents.filter((content) => content.kind === "paragraph");
  const [figure] = figures;
  if (figures.length === 2 && contents.length === 2) {
    const w = (BODY.w - GAP) / 2;
    return figures.map((one, at) => ({
      kind: "figure",
      figure: one,
      size: SMALLEST,
      box: { ...BODY, x: BODY.x + at * (w + GAP), w },
    }));
  }
  const size = [20, 18, SMALLEST].find((one) => heightOf(paragraphs, SIDE_TEXT_WIDTH, one) <= BODY.h);
  if (!figure || !size || paragraphs.length !== contents.length - 1 || paragraphs.length < 2)
    return undefined;
  const taken = SIDE_TEXT_WIDTH + GAP;
  return [
    { kind: "text", paragraphs, size, box: { ...BODY, w: SIDE_TEXT_WIDTH } },
    { kind: "figure", figure, size, box: { ...BODY, x: BODY.x + taken, w: BODY.w - taken } },
  ];
}

function flow(contents: readonly Content[], size: number): Placed[][] {
  let slide: Placed[] = [];
  const slides = [slide];
  const top = (): number => slide.reduce((_, { box }) => box.y + box.h + GAP, BODY.y);
  const room = (): number => BODY.y + BODY.h - top();
  const boxOf = (h: number): Box => ({ ...BODY, y: top(), h });
  const need = (height: number): void => {
    if (height <= room() || slide.length === 0) return;
    slide = [];
    slides.push(slide);
  };

  function placeText(paragraph: Paragraph): void {
    const last = slide.at(-1);
    const height = heightOf([paragraph], BODY.w, size);
    if (last?.kind === "text" && height <= room() + GAP) {
      slide.splice(-1, 1, {
        ...last,
        paragraphs: [...last.paragraphs, paragraph],
        box: { ...last.box, h: last.box.h + height },
      });
    } else {
      need(height);
      slide.push({ kind: "text", paragraphs: [paragraph], size, box: boxOf(height) });
    }
  }

  function placeCode({ text }: Code): void {
    const small = size - 6;
    const heightOfLine = (line: string): number =>
      inches(small) * LINE_HEIGHT * linesOf(line, lettersIn(BODY.w, small * 1.25));
    for (const lines of runsOf(text.split("\n"), heightOfLine, 2 * GAP))
      slide.push({
        kind: "code",
        text: lines.join("\n"),
        size: small,
        box: boxOf(sum(lines.map(heightOfLine)) + 2 * GAP),
      });
  }

  function placeTable(table: Table): void {
    const small = size - (table.alignments.length > 7 ? 10 : 6);
    const widths = sharesOf(table, lettersIn(BODY.w, small)).map((share) => share * BODY.w);
    const heightOfRow = (row: Row): number => {
      const lines = row.map((cell, at) =>
        linesOf(plainOf(cell), lettersIn((widths[at] ?? 0) - 2 * CELL_MARGIN, small)),
      );
      return (Math.max(...lines) * LINE_HEIGHT + 0.9) * inches(small);
    };
    const [header = [], ...body] = table.rows;
    for (const run of runsOf(body, heightOfRow, heightOfRow(header))) {
      const rows = [header, ...run];
      const heights = rows.map(heightOfRow);
      slide.push({
        kind: "rows",
        table: { ...table, rows },
        widths,
        heights,
        size: small,
        box: boxOf(sum(heights)),
      });
    }
  }

  /** As many of the parts as the slide has room for, then as many as the next one has. */
  function* runsOf<Part>(
    parts: readonly Part[],
    height: (part: Part) => number,
    frame: number,
  ): Generator<Part[]> {
    let at = 0;
    do {
      need(frame + sum(parts.slice(at, at + 2).map(height)));
      let left = room() - frame;
      const run: Part[] = [];
      for (const part of parts.slice(at)) {
        left -= height(part);
        if (left < 0 && run.length > 0) break;
        run.push(part);
      }
      at += run.length;
      yield run;
    } while (at < parts.length);
  }

  for (const [index, content] of contents.entries()) {
    if (content.kind === "paragraph") for (const part of divided(content, size)) placeText(part);
    else if (content.kind === "code") placeCode(content);
    else if (content.kind === "table") placeTable(content);
    else {
      need(MIN_FIGURE_HEIGHT);
      const next = contents[index + 1];
      const spared = next?.kind === "paragraph" ? heightOf([next], BODY.w, size) + GAP * 1.1 : 0;
      const height = room() - spared >= MIN_FIGURE_HEIGHT ? room() - spared : room();
      slide.push({ kind: "figure", figure: content, size, box: boxOf(height) });
    }
  }
  return slides;
}

/** A paragraph that is longer than a slide, in halves until each fits. */
function divided(paragraph: Paragraph, size: number): Paragraph[] {
  if (heightOf([paragraph], BODY.w, size) <= BODY.h) return [paragraph];
  const spans = paragraph.spans.flatMap((span) =>
    (span.text.match(/.{1,200}(?:[\s。，；]|$)|.{1,200}/gsu) ?? []).map((text) => ({ ...span, text })),
  );
  if (spans.length < 2) return [paragraph];
  const half = Math.ceil(spans.length / 2);
  return [
    ...divided({ ...paragraph, spans: spans.slice(0, half) }, size),
    ...divided({ ...paragraph, spans: spans.slice(half), item: undefined }, size),
  ];
}

export function heightOf(paragraphs: readonly Paragraph[], width: number, size: number): number {
  const lines = paragraphs.map(({ spans, depth }) =>
    linesOf(plainOf(spans), lettersIn(width - Math.min(depth, 5) * LIST_INDENT, size)),
  );
  return sum(lines.map((count) => (count * LINE_HEIGHT + PARAGRAPH_GAP) * inches(size)));
}

export function lettersIn(width: number, size: number): number {
  return Math.max(width / inches(size * 0.5), 1);
}

function inches(points: number): number {
  return points / 72;
}
