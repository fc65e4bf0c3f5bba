import JSZip from "jszip";
import PptxGenJS from "pptxgenjs";
import { Refusal } from "../../../core/errors.ts";
import { counted } from "../../../core/text.ts";
import type { MadeFile, ParsedDocument } from "../worker/jobs.ts";
import {
  type Block,
  COLORS,
  FONTS,
  hasChinese,
  linesOf,
  type Paragraph,
  plainOf,
  type Size,
  type Span,
} from "./blocks.ts";
import { fitted, type Picture, pictureOf } from "./pictures.ts";
import {
  BODY,
  type Box,
  CELL_MARGIN,
  type Content,
  heightOf,
  LINE_HEIGHT,
  LIST_INDENT,
  layOut,
  lettersIn,
  PARAGRAPH_GAP,
  type Placed,
  SLIDE,
} from "./slide-layout.ts";

// Its types describe a CommonJS module, and what is imported is the class itself.
const Deck = PptxGenJS as unknown as typeof PptxGenJS.default;
type Slide = PptxGenJS.default.Slide;
type Run = PptxGenJS.default.TextProps;
type TextStyle = PptxGenJS.default.TextPropsOptions;

const MAX_SLIDES = 300;
const CAPTION_HEIGHT = 0.4;
const PIXELS_PER_INCH = 72;

export async function makeSlides({ blocks, pictures }: ParsedDocument): Promise<MadeFile> {
  const sections = sectionsOf(blocks);
  const isChinese = hasChinese(JSON.stringify(blocks));
  const font = { fontFace: isChinese ? FONTS.chinese : FONTS.text, lang: isChinese ? "zh-CN" : "en-US" };
  const deck = emptyDeck(sections[0]?.title ?? "", font.fontFace);

  let count = 0;
  for (const { title, isCover, contents, notes } of sections) {
    for (const [index, placed] of (isCover ? [[]] : layOut(contents)).entries()) {
      if (++count > MAX_SLIDES) throw new Refusal(`it would have more than ${MAX_SLIDES} slides. Say less`);
      const slide = deck.addSlide({ masterName: isCover ? "Cover" : "Content" });
      const fontSize = (isCover ? [44, 34] : [30, 24]).find(
        (size) => linesOf(title, lettersIn(BODY.w, size * 1.06)) === 1,
      );
      slide.addText(title, { placeholder: "title", ...font, fontSize: fontSize ?? (isCover ? 34 : 22) });
      if (isCover) {
        const lines = contents.flatMap((content) =>
          content.kind === "paragraph" ? plainOf(content.spans) : [],
        );
        slide.addText(lines.join("\n"), { placeholder: "subtitle", ...font });
      }
      if (index === 0 && notes.length > 0) slide.addNotes(notes.join("\n"));
      for (const part of placed) {
        if (part.kind !== "figure") addWords(slide, part, font);
        else addPicture(slide, await pictureOf(part.figure, pictures, chartSizeIn(part.box)), part.box, font);
      }
    }
  }
  const content = await repaired((await deck.write({ outputType: "uint8array" })) as Uint8Array);
  return { content, notes: [`It has ${counted(count, "slide")}.`] };
}

function emptyDeck(title: string, fontFace: string): PptxGenJS.default {
  const deck = new Deck();
  deck.layout = "LAYOUT_WIDE";
  deck.theme = { headFontFace: fontFace, bodyFontFace: fontFace };
  Object.assign(deck, { title, subject: "", author: "Foyer", company: "" });
  const { x, w } = BODY;
  const holder = (name: string, type: "title" | "body", look: object) => ({
    placeholder: { options: { name, type, x, w, align: "left" as const, margin: 0, ...look }, text: "" },
  });

  deck.defineSlideMaster({
    title: "Cover",
    background: { color: COLORS.accent },
    objects: [
      holder("title", "title", {
        y: 1.5,
        h: 2.3,
        valign: "bottom",
        fontSize: 44,
        bold: true,
        color: COLORS.paper,
      }),
      { rect: { x, y: 4.02, w: 1.2, h: 0.06, fill: { color: COLORS.paper } } },
      holder("subtitle", "body", { y: 4.3, h: 1.9, valign: "top", fontSize: 20, color: COLORS.line }),
    ],
  });
  deck.defineSlideMaster({
    title: "Content",
    background: { color: COLORS.paper },
    objects: [
      { rect: { x: 0, y: 0.58, w: 0.16, h: 0.6, fill: { color: COLORS.accent } } },
      holder("title", "title", {
        y: 0.38,
        h: 1,
        valign: "middle",
        fontSize: 30,
        bold: true,
        color: COLORS.accent,
      }),
    ],
    slideNumber: {
      x: x + w - 1,
      y: SLIDE.height - 0.55,
      w: 1,
      h: 0.3,
      align: "right",
      fontSize: 11,
      color: COLORS.muted,
    },
  });
  return deck;
}

function addWords(slide: Slide, part: Exclude<Placed, { kind: "figure" }>, font: TextStyle): void {
  const look: TextStyle = { ...font, fontSize: part.size, color: COLORS.ink };
  // An exact leading, so that the layout holds whichever font the reader has.
  const frame: TextStyle = { ...part.box, ...look, valign: "top", lineSpacing: part.size * LINE_HEIGHT };
  if (part.kind === "text") {
    slide.addText(
      part.paragraphs.flatMap((paragraph) => paragraphRuns(paragraph, part.size)),
      { ...frame, margin: 0 },
    );
  } else if (part.kind === "code") {
    slide.addText(part.text, {
      ...frame,
      fontFace: FONTS.code,
      fill: { color: COLORS.tint },
      margin: 14,
      valign: "middle",
    });
  } else {
    const none = { type: "none" as const };
    const rows = part.table.rows.map((row, index) =>
      row.map((spans, column) => ({
        text: runsOf(spans, index === 0 ? { ...look, bold: true, color: COLORS.paper } : look),
        options: {
          fontSize: part.size,
          align: part.table.alignments[column],
          valign: "middle",
          margin: [0.03, CELL_MARGIN, 0.03, CELL_MARGIN],
          fill: { color: index === 0 ? COLORS.accent : index % 2 === 0 ? COLORS.tint : COLORS.paper },
          border: [none, none, { pt: 0.75, color: COLORS.line }, none],
        } satisfies PptxGenJS.default.TableCellProps,
      })),
    );
    slide.addTable(rows, { ...part.box, colW: part.widths, rowH: part.heights });
  }
}

function paragraphRuns({ spans, depth, item, quoted }: Paragraph, size: number): Run[] {
  const indent = LIST_INDENT * PIXELS_PER_INCH;
  const bullet =
    item?.number === undefined
      ? { indent, characterCode: depth % 2 === 0 ? "2013" : "2022" }
      : { indent, type: "number" as const, startAt: item.number };
  const runs = runsOf(spans, quoted ? { color: COLORS.muted } : {});
  const opening = {
    bullet: item && bullet,
    indentLevel: Math.min(depth - 1, 4),
    paraSpaceAfter: size * PARAGRAPH_GAP,
  };
  return runs.map(({ text, options }, index) => ({
    text,
    options: { ...options, ...(index === 0 && opening), breakLine: index === runs.length - 1 },
  }));
}

function runsOf(spans: readonly Span[], look: TextStyle): Run[] {
  const runs = spans.flatMap(({ text, bold, italic, strike, code, link }, index): Run[] => {
    const options: TextStyle = {
      bold,
      italic,
      strike: strike ? "sngStrike" : undefined,
      softBreakBefore: spans[index - 1]?.text === "\n",
      ...look,
      ...(code && { fontFace: FONTS.code }),
      ...(link && { hyperlink: { url: link }, color: COLORS.link }),
    };
    return text === "\n" ? [] : [{ text, options }];
  });
  return runs.length > 0 ? runs : [{ text: "", options: look }];
}

/** A chart fills its box, with labels of about 15 points. */
function chartSizeIn({ w, h }: Box): Size {
  return { width: w * 68, height: h * 68 };
}

function addPicture(slide: Slide, picture: Picture, box: Box, font: TextStyle): void {
  const { type, content, caption, description } = picture;
  const room = box.h - (caption ? CAPTION_HEIGHT : 0);
  const { width: w, height: h } = fitted(picture, box.w, room, 1 / PIXELS_PER_INCH);
  const data = `image/${type === "jpg" ? "jpeg" : type};base64,${content.toString("base64")}`;
  slide.addImage({ data, x: box.x + (box.w - w) / 2, y: box.y, w, h, altText: description || " " });
  const look: TextStyle = { ...font, fontSize: 13, color: COLORS.muted, align: "center" };
  if (caption) slide.addText(caption, { ...box, y: box.y + h, h: CAPTION_HEIGHT, ...look });
}

/** A paragraph's settings anywhere but at its start. With them, only the last run's would count, and bullets go. */
const REPEATED_SETTINGS = /(?<!<a:p>)<a:pPr\b[^>]*(?<!\/)>.*?<\/a:pPr>/g;
const SHAPE_ID = /(?<=<p:cNvPr id=")\d+/g;
/** One is declared for each slide, though there is only the first. */
const ABSENT_MASTERS = /<Override PartName="[^"]*slideMaster(?!1\.)\d+\.xml"[^>]*>/g;

/** Mends what PptxGenJS writes against the format, among it tables that have the id of another shape. */
async function repaired(deck: Uint8Array): Promise<Uint8Array> {
  const zip = await JSZip.loadAsync(deck);
  for (const part of zip.file(/^(ppt\/slides\/[^/]+|\[Content_Types\])\.xml$/)) {
    let shapes = 0;
    const xml = (await part.async("string"))
      .replace(REPEATED_SETTINGS, "")
      .replace(SHAPE_ID, () => String(++shapes))
      .replace(ABSENT_MASTERS, "");
    zip.file(part.name, xml);
  }
  return zip.generateAsync({ type: "uint8array", compression: "DEFLATE" });
}

const NOTES = /^(notes?|备注)\s*[:：]\s*/i;

/** What lies under one heading. */
interface Section {
  readonly title: string;
  readonly isCover: boolean;
  readonly contents: Content[];
  readonly notes: string[];
}

function sectionsOf(blocks: readonly Block[]): Section[] {
  const sections: Section[] = [];
  const begin = (title: string, isCover = false): Section => {
    const section = { title, isCover, contents: [], notes: [] };
    sections.push(section);
    return section;
  };
  let current: Section | undefined;
  for (const block of blocks) {
    if (block.kind === "rule") current = undefined;
    else if (block.kind === "heading" && (block.level <= 2 || !current))
      current = begin(plainOf(block.spans), block.level === 1);
    else {
      current ??= begin("");
      const text = block.kind === "paragraph" && !block.item ? plainOf(block.spans) : "";
      if (NOTES.test(text)) current.notes.push(text.replace(NOTES, ""));
      else current.contents.push(block.kind === "heading" ? subheading(block.spans) : block);
    }
  }
  // A # heading with more than a subtitle under it was meant as an ordinary slide.
  return sections.map((section) => ({
    ...section,
    isCover: section.isCover && isSubtitle(section.contents),
  }));
}

function subheading(spans: readonly Span[]): Paragraph {
  return { kind: "paragraph", depth: 0, spans: spans.map((span) => ({ ...span, bold: true })) };
}

function isSubtitle(contents: readonly Content[]): boolean {
  const isProse = (content: Content): content is Paragraph => content.kind === "paragraph" && !content.item;
  return contents.every(isProse) && heightOf(contents, BODY.w, 20) <= 1.8;
}
