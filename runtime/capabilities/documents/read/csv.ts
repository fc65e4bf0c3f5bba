import { isUtf8 } from "node:buffer";
import { CsvError, parse } from "csv-parse/sync";
import { Refusal } from "../../../core/errors.ts";
import { counted } from "../../../core/text.ts";
import type { Reading } from "./part.ts";
import { tableIn, tablePiece } from "./table.ts";
import { requireText } from "./text.ts";

/** Of two that fit equally well the earlier wins, since commas are common in the cells themselves. */
const DELIMITERS = { "\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars" };
const SAMPLED_ROWS = 200;
/** A file that a person has edited keeps to no standard. */
const LENIENT = { relax_column_count: true, relax_quotes: true, skip_empty_lines: true, ltrim: true };
/** The mark that tells Excel the delimiter. */
const HINT = /^"?sep=(.)"?\n/i;
/** As it is copied out of a chat. */
const FENCED = /^```\w*\n(.*\n)```\s*$/s;

export function readCsv(bytes: Buffer): Reading {
  const { text: whole, guess } = requireText(withoutStrayZeros(bytes));
  const text = whole.replace(FENCED, "$1").replace(HINT, "\n");
  const delimiter = HINT.exec(whole)?.[1] ?? delimiterOf(text);
  const table = tableIn(cellsOf(text, delimiter));
  const { changed, doubts } = plainNumbers(table.rows, delimiter);
  const piece = tablePiece(table);

  const named = Object.entries(DELIMITERS).find(([mark]) => mark === delimiter)?.[1] ?? delimiter;
  const saved = [`${named} between its cells`, ...changed].join(" and ");
  const notes = [
    ...(piece.text.trim() === whole.trim() ? [] : [`Tidied: the file has ${saved}. raw shows it as it is.`]),
    ...(guess ? [guess] : []),
    ...doubts,
    ...doubtfulDates(table.rows),
    ...(table.rows.length > SAMPLED_ROWS
      ? [`It has ${counted(table.rows.length, "row")}, with the header.`]
      : []),
  ];
  return { pieces: [piece], notes };
}

/** Databases leave one in a text now and then. In UTF-16, or in what is no text, they are many. */
function withoutStrayZeros(bytes: Buffer): Buffer {
  if (!bytes.includes(0)) return bytes;
  const rest = Buffer.from(bytes.filter(Boolean));
  return rest.length > bytes.length * 0.98 && isUtf8(rest) ? rest : bytes;
}

/** Dates stay as they are written, so the reader has to know where nothing shows which part is the day. */
function doubtfulDates([header = [], ...body]: string[][]): string[] {
  const doubt = header.flatMap((name, column) => {
    const dates = body.flatMap((row) => /^\d\d?\/\d\d?\/\d{2,4}\b/.exec(row[column] ?? "") ?? []);
    const isOpen = dates.every((date) => date.split("/", 2).every((part) => Number(part) <= 12));
    if (dates.length === 0 || !isOpen) return [];
    return `In the column ${JSON.stringify(name)}, ${dates[0]} may have the day or the month first. Ask, if it matters.`;
  });
  return doubt.slice(0, 1);
}

function cellsOf(text: string, delimiter: string): string[][] {
  try {
    return parse(text, { ...LENIENT, delimiter, on_record: (row: string[]) => row.map(plain) });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Refusal(
      `a quotation mark in its row ${Number(error.records) + 1} is never closed. file_read with raw shows it as it is`,
    );
  }
}

/** `="007"` is how exports keep Excel from dropping the zeros. */
function plain(cell: string): string {
  const trimmed = cell.trim();
  return trimmed.startsWith('="') ? trimmed.replace(/^="([^"]*)"$/, "$1") : trimmed;
}

/** The one that divides the most rows into equally many cells. */
function delimiterOf(text: string): string {
  const sample = text.slice(0, 1_000_000);
  const scored = Object.keys(DELIMITERS).map((delimiter) => {
    const rows = parse(sample, { ...LENIENT, delimiter, to: SAMPLED_ROWS, skip_records_with_error: true });
    const rowsByWidth = new Map<number, number>();
    for (const { length } of rows)
      if (length > 1) rowsByWidth.set(length, (rowsByWidth.get(length) ?? 0) + 1);
    return { delimiter, score: Math.max(0, ...rowsByWidth.values()) / (rows.length || 1) };
  });
  const [best] = scored.sort((a, b) => b.score - a.score);
  return best?.score ? best.delimiter : ",";
}

/** Brings a CSV's numbers to one spelling, 1234.5, wherever the file shows what they mean. */

const MAX_DOUBTS = 3;
/** Digits with separators, and the sign, currency or percent sign around them. */
const NUMBER = /^([-+−(]?\p{Sc}?\s?[-+−]?)(\d[\d.,'’\s]*\d|\d)(\s?[%\p{Sc}]?\)?)$/u;

const STYLES = [
  {
    name: "decimal commas",
    fits: /^(\d+|[1-9]\d{0,2}([.'’\s]\d{3})+)(,\d+)?$/,
    plain: (digits: string) => digits.replace(/[^\d,]/g, "").replace(",", "."),
  },
  {
    name: "separators for thousands",
    fits: /^(\d+|[1-9]\d{0,2}([,'’\s]\d{3})+)(\.\d+)?$/,
    plain: (digits: string) => digits.replace(/[^\d.]/g, ""),
  },
] as const;
type Style = (typeof STYLES)[number];

interface Column {
  readonly index: number;
  /** Those that fit all of its numbers. None for dates, versions or addresses. */
  readonly styles: readonly Style[];
  /** One of its numbers that has a separator. */
  readonly example: string;
}

/** Changes the rows in place. A number like 1.234 that nothing explains is left, and named among the doubts. */
function plainNumbers(rows: string[][], delimiter: string): { changed: string[]; doubts: string[] } {
  const [header = []] = rows;
  const columns = header.flatMap((_, index) => columnAt(index, rows) ?? []);
  const proven = new Set(columns.flatMap(({ styles }) => (styles.length === 1 ? styles : [])));
  // Between commas, "1,2" may be a list, which says nothing of the other columns.
  const isPlainCsv = delimiter === "," && !proven.has(STYLES[0]);
  const isSettled = proven.size === 1 && (isPlainCsv || delimiter !== ",");
  const changed = new Set<string>();
  const doubts: string[] = [];

  for (const { index, styles, example } of columns) {
    const readings = styles.filter(
      (style, at) => at === 0 || style.plain(example) !== styles[0]?.plain(example),
    );
    const [style, rival] = readings.length > 1 && isSettled ? proven : readings;
    if (style && !rival) {
      if (rewrite(rows, index, style)) changed.add(/[.,]/.test(example) ? style.name : STYLES[1].name);
    } else if (rival && (!isPlainCsv || example.includes(","))) {
      const [one, other] = STYLES.map(({ plain }) => plain(example));
      const column = JSON.stringify(header[index]);
      doubts.push(`In the column ${column}, ${example} may mean ${one} or ${other}. Ask, if it matters.`);
    }
  }
  return { changed: [...changed], doubts: doubts.slice(0, MAX_DOUBTS) };
}

/** Undefined when none of its numbers has a separator. A plain space is none, since phone numbers have those. */
function columnAt(index: number, rows: readonly string[][]): Column | undefined {
  const numbers = rows.slice(1).flatMap((row) => NUMBER.exec(row[index] ?? "")?.[2] ?? []);
  const example =
    numbers.find((digits) => /[.,]/.test(digits)) ?? numbers.find((digits) => /[^\d ]/.test(digits));
  // Four groups of digits may well be a network address.
  if (!example || /^\d+(\.\d+){3}$/.test(example)) return undefined;
  return {
    index,
    example,
    styles: STYLES.filter(({ fits }) => numbers.every((digits) => fits.test(digits))),
  };
}

function rewrite(rows: string[][], index: number, { plain }: Style): boolean {
  let hasChanged = false;
  for (const row of rows.slice(1)) {
    const cell = row[index] ?? "";
    row[index] = cell.replace(NUMBER, (_, before, digits, after) => before + plain(digits) + after);
    hasChanged ||= row[index] !== cell;
  }
  return hasChanged;
}
