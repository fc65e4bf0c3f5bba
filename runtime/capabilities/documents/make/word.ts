import * as docx from "docx";
import type { MadeFile, ParsedDocument } from "../worker/jobs.ts";
import { type Block, type Paragraph, plainOf, type Span, type Table } from "./blocks.ts";
import { fitted, type Picture, pictureOf } from "./pictures.ts";
import { COLORS, FONTS, hasChinese, sharesOf } from "./style.ts";
import { HAIRLINE, INDENT, listLevels, MAX_LEVEL, shade, stylesFor } from "./word-styles.ts";

/** A4, in twentieths of a point. */
const PAGE = { width: 11_906, height: 16_838, margin: 1300 };
const TEXT_WIDTH = PAGE.width - 2 * PAGE.margin;
const TWIPS_PER_PIXEL = 15;
const LETTERS_PER_LINE = 92;

export async function makeWord({ blocks, pictures }: ParsedDocument): Promise<MadeFile> {
  const [first] = blocks;
  const title = first?.kind === "heading" && first.level === 1 ? first : undefined;
  // Under a title the sections are mostly written with ##, and are still the document's first level.
  const levels = blocks.flatMap((block) => (block.kind === "heading" && block !== title ? block.level : []));
  const topLevel = levels.reduce((least, level) => Math.min(least, level), 6);

  async function render(block: Block, next: Block | undefined): Promise<docx.FileChild[]> {
    switch (block.kind) {
      case "heading": {
        const style = block === title ? "Title" : `Heading${block.level - topLevel + 1}`;
        return [new docx.Paragraph({ style, children: runsOf(block.spans) })];
      }
      case "paragraph":
        return [paragraphOf(block, next)];
      case "code": {
        const children = block.text
          .split("\n")
          .map((text, index) => new docx.TextRun({ text, break: index && 1 }));
        return [new docx.Paragraph({ style: "Code", children })];
      }
      case "table":
        return [tableOf(block), new docx.Paragraph({ spacing: { after: 0, line: 180, lineRule: "exact" } })];
      case "rule":
        return [new docx.Paragraph({ border: { bottom: HAIRLINE } })];
      default:
        return figureOf(await pictureOf(block, pictures));
    }
  }

  const children: docx.FileChild[] = [];
  for (const [index, block] of blocks.entries()) children.push(...(await render(block, blocks[index + 1])));

  const starts = new Set(blocks.map((block) => (block.kind === "paragraph" ? block.item?.start : undefined)));
  const { margin, ...size } = PAGE;
  const pageNumber = new docx.TextRun({ children: [docx.PageNumber.CURRENT] });
  const document = new docx.Document({
    title: title && plainOf(title.spans),
    creator: "Foyer",
    lastModifiedBy: "Foyer",
    styles: stylesFor(hasChinese(JSON.stringify(blocks))),
    numbering: {
      config: [...starts].map((start) => ({ reference: listFrom(start), levels: listLevels(start) })),
    },
    sections: [
      {
        properties: { page: { size, margin: { top: margin, bottom: margin, left: margin, right: margin } } },
        footers: {
          default: new docx.Footer({
            children: [new docx.Paragraph({ style: "Caption", children: [pageNumber] })],
          }),
        },
        children,
      },
    ],
  });
  return { content: await docx.Packer.toBuffer(document) };
}

function listFrom(start: number | undefined): string {
  return start === undefined ? "bullets" : `from${start}`;
}

function paragraphOf({ spans, depth, item, quoted }: Paragraph, next: Block | undefined): docx.Paragraph {
  const level = Math.min(depth - 1, MAX_LEVEL);
  return new docx.Paragraph({
    children: runsOf(spans),
    style: quoted ? "Quote" : depth > 0 ? "ListParagraph" : undefined,
    widowControl: true,
    // The items of a list stand closer than it does to what follows.
    spacing: depth > 0 && !(next?.kind === "paragraph" && next.depth > 0) ? { after: 180 } : undefined,
    numbering: item && {
      reference: listFrom(item.start),
      level,
      instance: item.start === undefined ? 0 : item.list,
    },
    indent: depth > 0 && !item ? { left: INDENT * (level + 1) } : undefined,
  });
}

function runsOf(spans: readonly Span[], look: docx.IRunOptions = {}): docx.ParagraphChild[] {
  return spans.map(({ text, bold, italic, strike, code, link }) => {
    if (text === "\n") return new docx.TextRun({ break: 1 });
    const run = new docx.TextRun({
      text,
      // A mark that is set to false would override the paragraph's style.
      bold: bold || undefined,
      italics: italic || undefined,
      strike: strike || undefined,
      font: code ? FONTS.code : undefined,
      style: link && "Hyperlink",
      ...look,
    });
    return link ? new docx.ExternalHyperlink({ link, children: [run] }) : run;
  });
}

function tableOf(table: Table): docx.Table {
  const widths = sharesOf(table, LETTERS_PER_LINE).map((share) => Math.floor(share * TEXT_WIDTH));
  const none = { style: docx.BorderStyle.NONE };
  const rows = table.rows.map((row, index) => {
    const isHeader = index === 0;
    const children = row.map((spans, column) => {
      const text = new docx.Paragraph({
        style: "TableText",
        alignment: table.alignments[column],
        keepNext: isHeader,
        children: runsOf(spans, isHeader ? { bold: true, color: COLORS.paper } : {}),
      });
      return new docx.TableCell({
        children: [text],
        width: { size: widths[column] ?? 0, type: docx.WidthType.DXA },
        shading: index % 2 === 0 ? shade(isHeader ? COLORS.accent : COLORS.tint) : undefined,
        verticalAlign: docx.VerticalAlignTable.CENTER,
      });
    });
    return new docx.TableRow({ children, tableHeader: isHeader || undefined, cantSplit: true });
  });
  return new docx.Table({
    rows,
    columnWidths: widths,
    width: { size: TEXT_WIDTH, type: docx.WidthType.DXA },
    layout: docx.TableLayoutType.FIXED,
    margins: { top: 70, bottom: 70, left: 140, right: 140 },
    borders: {
      top: none,
      left: none,
      right: none,
      insideVertical: none,
      bottom: HAIRLINE,
      insideHorizontal: HAIRLINE,
    },
  });
}

function figureOf(picture: Picture): docx.Paragraph[] {
  const { type, content, caption, description } = picture;
  const image = new docx.ImageRun({
    type,
    data: content,
    transformation: fitted(picture, TEXT_WIDTH / TWIPS_PER_PIXEL, PAGE.height / 2 / TWIPS_PER_PIXEL, 1),
    altText: { name: "Picture", description },
  });
  const spacing = { before: 120, after: caption ? 60 : 200 };
  return [
    new docx.Paragraph({ children: [image], alignment: "center", keepNext: caption !== "", spacing }),
    ...(caption ? [new docx.Paragraph({ style: "Caption", text: caption })] : []),
  ];
}
