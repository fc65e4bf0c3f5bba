import MarkdownIt, { type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { z } from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseArguments } from "../../../core/tools/registry.ts";
import { chartInput } from "../inputs.ts";
import {
  type Alignment,
  type Block,
  type Figure,
  type Item,
  plainOf,
  printable,
  type Span,
  type Table,
} from "./blocks.ts";

const MAX_FIGURES = 100;
const MAX_COLUMNS = 30;
const MARKS: Readonly<Record<string, keyof Span>> = { strong: "bold", em: "italic", s: "strike" };
const AMOUNT = /^[-+−(]?\p{Sc}?\s?[-+−]?\d[\d.,\s]*([%\p{Sc}kKMB]|[万亿]?元?)\)?$/u;
const TOO_MANY_FIGURES = `A file is made with up to ${MAX_FIGURES} pictures and charts.`;

/**
 * The paths of the pictures, for the gate. This runs in Foyer itself, so it reads no table: short rows are filled up
 * to their header's width, and a few pages of them take hundreds of megabytes.
 */
export function picturesIn(markdown: string): string[] {
  const tokens = newParser().disable("table").parse(sourceOf(markdown), {});
  const images = tokens.flatMap(({ children }) => children ?? []).filter(({ type }) => type === "image");
  if (images.length > MAX_FIGURES) throw new Refusal(TOO_MANY_FIGURES);
  return images.map(pathOf);
}

/** Throws a `Refusal` for what would otherwise be lost. */
export function blocksOf(markdown: string): Block[] {
  const source = sourceOf(markdown);
  const lines = source.split("\n");
  const tokens = newParser().parse(source, {});
  const blocks: Block[] = [];
  const lists: { list: number; start?: number; number?: number }[] = [];
  let item: Item | undefined;
  let quotes = 0;

  for (const [index, token] of tokens.entries()) {
    const { type, nesting, tag, content } = token;
    const inner = tokens[index + 1]?.children ?? [];
    if (type.endsWith("_list_open")) {
      const start = tag === "ol" ? Number(token.attrGet("start") ?? 1) : undefined;
      lists.push({ list: index, start, number: start });
    } else if (type.endsWith("_list_close")) {
      lists.pop();
    } else if (type === "list_item_open") {
      const list = lists.at(-1);
      item = list && { ...list };
      if (list?.number !== undefined) list.number++;
    } else if (tag === "blockquote") {
      quotes += nesting;
    } else if (type === "paragraph_open") {
      for (const part of partsOf(inner)) {
        if (!Array.isArray(part)) blocks.push(part);
        else blocks.push({ kind: "paragraph", spans: part, depth: lists.length, item, quoted: quotes > 0 });
        if (Array.isArray(part)) item = undefined;
      }
    } else if (type === "heading_open") {
      blocks.push({ kind: "heading", level: Number(tag[1]), spans: spansOf(inner) });
    } else if (type === "table_open") {
      const end = tokens.findIndex((later, at) => at > index && later.type === "table_close");
      blocks.push(tableOf(tokens.slice(index, end), lines));
    } else if (type === "fence" || type === "code_block") {
      blocks.push(
        token.info.trim() === "chart" ? chartOf(content) : { kind: "code", text: content.trimEnd() },
      );
    } else if (type === "hr") {
      blocks.push({ kind: "rule" });
    }
  }
  if (blocks.every(({ kind }) => kind === "rule")) throw new Refusal("The Markdown holds nothing to show.");
  if (blocks.filter(({ kind }) => kind === "picture" || kind === "chart").length > MAX_FIGURES)
    throw new Refusal(TOO_MANY_FIGURES);
  return blocks;
}

function newParser() {
  const parser = new MarkdownIt({ html: false }).use(cjkFriendly);
  parser.normalizeLink = (target: string): string => target;
  return parser;
}

function sourceOf(markdown: string): string {
  return printable(markdown).replace(/\r\n?/g, "\n");
}

/** A picture stands by itself, so it divides its paragraph. */
function partsOf(tokens: readonly Token[]): (Span[] | Figure)[] {
  const at = tokens.findIndex(({ type }) => type === "image");
  const image = tokens[at];
  const spans = spansOf(image ? tokens.slice(0, at) : tokens);
  const text = plainOf(spans).trim() ? [spans] : [];
  if (!image) return text;

  const caption = plainOf(spansOf(image.children ?? []));
  return [...text, { kind: "picture", path: pathOf(image), caption }, ...partsOf(tokens.slice(at + 1))];
}

function pathOf(image: Token): string {
  const path = String(image.attrGet("src"));
  if (!path || /^\w+:/.test(path))
    throw new Refusal(
      `A picture is given by its path in the workspace, and "${path.slice(0, 100)}" is none.`,
    );
  return path;
}

function spansOf(tokens: readonly Token[]): Span[] {
  const spans: Span[] = [];
  let look: Omit<Span, "text"> = {};
  for (const token of tokens) {
    const { type, tag, nesting, content } = token;
    const mark = MARKS[tag];
    if (type === "image")
      throw new Refusal("A picture cannot stand in a heading or a table. Give it a line of its own.");
    if (mark) look = { ...look, [mark]: nesting > 0 };
    else if (tag === "a") look = { ...look, link: nesting > 0 ? addressOf(token) : undefined };
    else if (tag === "br") spans.push({ text: "\n" });
    else if (type === "code_inline") spans.push({ ...look, text: content, code: true });
    else {
      // An entity can spell a character that XML cannot hold.
      const pieces = printable(content)
        .replace(/<br\s*\/?>/gi, "\n")
        .split(/(\n)/);
      spans.push(...pieces.filter(Boolean).map((text) => ({ ...look, text })));
    }
  }
  while (spans[0]?.text === "\n") spans.shift();
  while (spans.at(-1)?.text === "\n") spans.pop();
  return spans;
}

/** Other schemes would have the reader's computer open files or programs. */
function addressOf(link: Token): string | undefined {
  const target = String(link.attrGet("href"));
  return /^(https?|mailto):/i.test(target) && URL.canParse(target) ? new URL(target).href : undefined;
}

function tableOf(tokens: readonly Token[], lines: readonly string[]): Table {
  const headers = tokens.filter(({ type }) => type === "th_open");
  if (headers.length > MAX_COLUMNS)
    throw new Refusal(`A table has up to ${MAX_COLUMNS} columns. For more, make a spreadsheet.`);
  const rows: Span[][][] = [];
  for (const { type, map, children } of tokens) {
    if (type === "inline") rows.at(-1)?.push(spansOf(children ?? []));
    if (type !== "tr_open") continue;
    rows.push([]);
    const line = lines[map?.[0] ?? -1] ?? "";
    // markdown-it would drop the cells that are too many.
    if (line.replace(/^[\s>]*\||[\s|]+$/g, "").split(/(?<!\\)\|/).length > headers.length)
      throw new Refusal(
        `This row has more cells than its table's header. Write \\| for a bar in a cell: ${line}`,
      );
  }

  const alignments = headers.map((header, column): Alignment => {
    const asked = /center|right|left/.exec(String(header.attrGet("style")))?.[0];
    if (asked) return asked as Alignment;
    // A first column of numbers is one of years or of ranks.
    if (column === 0) return "left";
    const cells = rows.slice(1).map((row) => plainOf(row[column] ?? []));
    const filled = cells.filter((cell) => /[\p{L}\p{N}]/u.test(cell));
    return filled.length > 0 && filled.every((cell) => AMOUNT.test(cell)) ? "right" : "left";
  });
  return { kind: "table", rows, alignments };
}

function chartOf(json: string): Figure {
  const { data, error } = chartInput.safeParse(parseArguments(json));
  if (!data)
    throw new Refusal(`A chart block holds the JSON that chart_create takes:\n${z.prettifyError(error)}`);
  return { kind: "chart", chart: data };
}
