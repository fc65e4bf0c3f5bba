import { DAY_MS, SECOND_MS } from "../../../core/clock.ts";
import { columnIndexOf } from "../cells.ts";
import { type Archive, type Relation, targetOf } from "./archive.ts";
import type { Piece } from "./part.ts";
import { tableIn, tablePiece } from "./table.ts";
import { all, attribute, child, type Element } from "./xml.ts";

type Show = (value: number) => string;

/** The formats that a file names by number alone, as far as they change what a number means. */
const BUILT_IN: readonly (readonly [first: number, last: number, code: string])[] = [
  [9, 10, "0%"],
  [14, 17, "yyyy-mm-dd"],
  [18, 21, "h:mm"],
  [22, 22, "yyyy-mm-dd h:mm"],
  [27, 31, "yyyy-mm-dd"],
  [32, 35, "h:mm"],
  [36, 36, "yyyy-mm-dd"],
  [45, 47, "[h]:mm:ss"],
  [50, 58, "yyyy-mm-dd"],
];

export async function readWorkbook(book: Element, relations: Relation[], archive: Archive): Promise<Piece[]> {
  const strings: string[] = [];
  await archive.xml(targetOf(relations, "sharedStrings"), { si: (item) => strings.push(stringOf(item)) });
  const isFrom1904 = /^(1|true)$/.test(child(book, "workbookPr")?.attributes.date1904 ?? "");
  const formats = formatsOf(await archive.xml(targetOf(relations, "styles")), isFrom1904);

  const sheets = all(child(book, "sheets"), "sheet");
  const pieces: Piece[] = [];
  for (const sheet of sheets) {
    const rows: string[][] = [];
    await archive.xml(targetOf(relations, attribute(sheet, "id")), {
      row: (row) => rows.push(cellsOf(row, strings, formats)),
    });
    const { name, state = "visible" } = sheet.attributes;
    pieces.push(
      tablePiece(tableIn(rows), `Sheet ${JSON.stringify(name)}${state === "visible" ? "" : ", hidden"}`),
    );
  }
  const names = sheets.map(({ attributes }) => JSON.stringify(attributes.name)).join(", ");
  return sheets.length > 1 ? [{ text: `Sheets: ${names}\n\n` }, ...pieces] : pieces;
}

function cellsOf(row: Element, strings: readonly string[], formats: readonly Show[]): string[] {
  const cells: string[] = [];
  let column = -1;
  for (const cell of row.children) {
    column = cell.attributes.r ? columnIndexOf(cell.attributes.r) : column + 1;
    const text = textOf(cell, strings, formats).trim();
    if (text) cells[column] = text;
  }
  return cells;
}

function textOf(cell: Element, strings: readonly string[], formats: readonly Show[]): string {
  const { t: type = "n", s: style = 0 } = cell.attributes;
  if (type === "inlineStr") return stringOf(child(cell, "is"));
  const value = child(cell, "v")?.text;
  if (!value) {
    // A file that no spreadsheet program has opened yet may hold formulas without their results.
    const formula = child(cell, "f")?.text;
    return formula && (value === undefined || type !== "str") ? `=${formula.replaceAll("_xlfn.", "")}` : "";
  }
  if (type === "s") return strings[Number(value)] ?? "";
  if (type === "b") return value === "1" ? "TRUE" : "FALSE";
  return type === "n" ? (formats[Number(style)] ?? plain)(Number(value)) : value;
}

/** Without the phonetic guides, which lie beside the runs. */
function stringOf(item: Element | undefined): string {
  const texts = item?.children.map((part) => (part.name === "r" ? child(part, "t") : part)) ?? [];
  return texts
    .map((text) => (text?.name === "t" ? text.text : ""))
    .join("")
    .replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, "\n");
}

function formatsOf(styles: Element | undefined, isFrom1904: boolean): Show[] {
  const own = all(child(styles, "numFmts"), "numFmt").map(({ attributes }) => attributes);
  return all(child(styles, "cellXfs"), "xf").map(({ attributes }) => {
    const id = Number(attributes.numFmtId);
    const code =
      own.find(({ numFmtId }) => Number(numFmtId) === id)?.formatCode ??
      BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2];
    return showing(code ?? "", isFrom1904);
  });
}

/** Dates are shown as ISO and numbers in full, however the sheet shows them. */
function showing(code: string, isFrom1904: boolean): Show {
  const marks = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|E[+-]/gi, "");
  if (marks.includes("%")) return (value) => `${plain(value * 100)}%`;
  if (/^00+$/.test(code)) return (value) => plain(value).padStart(value < 0 ? 0 : code.length, "0");
  if (/[yd]/i.test(marks) || /^[^hs]*m[^hs]*$/i.test(marks)) return (days) => dateOf(days, isFrom1904);
  if (!/[hs]/i.test(marks)) return plain;
  return (days) => (days > 366 && !marks.includes("[") ? dateOf(days, isFrom1904) : durationOf(days));
}

/** To the 15 digits that a spreadsheet keeps, so 0.1 + 0.2 is 0.3. */
function plain(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}

function dateOf(days: number, isFrom1904: boolean): string {
  // Excel counts a 29 February 1900 that never was.
  const epoch = isFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days < 61 ? 31 : 30);
  const date = new Date(epoch + secondsIn(days) * SECOND_MS);
  if (days < 0 || !(date.getUTCFullYear() <= 9999)) return plain(days);
  return date
    .toISOString()
    .slice(0, 19)
    .replace("T", " ")
    .replace(/ 00:00:00$|:00$/, "");
}

function durationOf(days: number): string {
  const seconds = secondsIn(Math.abs(days));
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return (days < 0 ? "-" : "") + parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

function secondsIn(days: number): number {
  return Math.round((days * DAY_MS) / SECOND_MS);
}
