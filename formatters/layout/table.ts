import {
  type Alignment,
  type Cell,
  inBold,
  isBlank,
  type Row,
  type Table,
  textOf,
} from "../markdown/tree.ts";
import { type Line, linesOf, stack } from "./line.ts";
import { columnsOf } from "./sections.ts";

const GUTTER = "  ";
const EMPTY_CELL: Cell = [{ text: "–" }];

/** Keeps a repeated header far below a part's size, however many invisible characters it holds. */
const MAX_GRID_ROW_LENGTH = 200;

/** Records repeat the header for each row. A table that would grow more than this gives it only once. */
const MAX_RECORD_GROWTH = 8;

export function tableLines(table: Table, gridColumns: number): Line[] {
  return grid(table, gridColumns) ?? records(table) ?? plainRows(table);
}

/** Aligned monospace, unless that would be too wide or would lose something. */
function grid({ header, rows, alignments }: Table, gridColumns: number): Line[] | undefined {
  if (![header, ...rows].every(suitsGrid)) return undefined;
  const texts = [header, ...rows].map((row) => row.map(textOf));
  const widths = columnWidths(texts);
  const width = widths.reduce((sum, column) => sum + GUTTER.length + column, -GUTTER.length);
  if (width > gridColumns) return undefined;

  const [titles = "", ...body] = texts.map((row) =>
    row
      .map((text, column) => padded(text, widths[column] ?? 0, alignments[column]))
      .join(GUTTER)
      .trimEnd(),
  );
  const rule = widths.map((column) => "-".repeat(column)).join(GUTTER);
  const fence = { language: "" };
  const head = [titles, rule].map((text) => ({ spans: [{ text }], fence, leadsIn: body.length > 0 }));
  return [...head, ...body.map((text) => ({ spans: [{ text }], fence }))];
}

function suitsGrid(row: Row): boolean {
  const spans = row.flat();
  const keepsMeaning = spans.every((span) => !span.link && !span.strike && !/[\n\t]/.test(span.text));
  return keepsMeaning && textOf(spans).length <= MAX_GRID_ROW_LENGTH;
}

function columnWidths(rows: readonly (readonly string[])[]): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, text] of row.entries())
      widths[column] = Math.max(widths[column] ?? 1, columnsOf(text));
  }
  return widths;
}

function padded(text: string, width: number, alignment: Alignment = "left"): string {
  const spare = width - columnsOf(text);
  const before = { left: 0, center: Math.floor(spare / 2), right: spare }[alignment];
  return " ".repeat(before) + text + " ".repeat(spare - before);
}

/** A paragraph for each row, with a `Title: value` line for each cell and the first of them in bold. */
function records({ header, rows }: Table): Line[] | undefined {
  const repeated = sizeOf(header) * rows.length;
  const own = rows.reduce((sum, row) => sum + sizeOf(row), sizeOf(header));
  if (rows.length === 0 || repeated > own * MAX_RECORD_GROWTH) return undefined;
  // The first record names every column, even one that no row reaches.
  const eachRow = rows.map((row, index) => record(header, row, index === 0 ? header.length : 0));
  return stack(eachRow, "spaced");
}

function sizeOf(row: Row): number {
  return row.flat().reduce((sum, span) => sum + span.text.length + (span.link?.length ?? 0), row.length);
}

function record(header: Row, row: Row, minFields: number): Line[] {
  const fields = Array.from({ length: Math.max(minFields, row.length) }, (_, column) =>
    field(header[column] ?? [], row[column] ?? []),
  );
  return fields.flatMap((spans, column) => linesOf(column === 0 ? inBold(spans) : spans));
}

function field(title: Cell, value: Cell): Cell {
  if (isBlank(title)) return value;
  return [...title, { text: ": " }, ...(isBlank(value) ? EMPTY_CELL : value)];
}

function plainRows({ header, rows }: Table): Line[] {
  return [header.map(inBold), ...rows].flatMap((row) =>
    linesOf(row.flatMap((cell, column) => (column === 0 ? cell : [{ text: " | " }, ...cell]))),
  );
}
