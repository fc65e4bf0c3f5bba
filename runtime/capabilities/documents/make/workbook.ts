import ExcelJS from "exceljs";
import { Refusal } from "../../../core/errors.ts";
import type { Cell, Sheet } from "../inputs.ts";
import type { MadeFile } from "../worker/jobs.ts";
import { COLORS, FONTS, hasChinese, linesOf, printable, widthOf } from "./blocks.ts";
import { Calculator } from "./calculator.ts";

const MIN_WIDTH = 9;
const MAX_WIDTH = 60;
/** In points. */
const LINE_HEIGHT = 16;
const MAX_ROW_HEIGHT = 409;
/** Excel knows the functions that came after 2007 only under a prefix. */
const NEWER =
  /\b(?<!\.)(XLOOKUP|XMATCH|IFS|IFNA|SWITCH|CONCAT|TEXTJOIN|MAXIFS|MINIFS|DAYS|ISOWEEKNUM|XOR|STDEV\.[SP]|VAR\.[SP]|RANK\.EQ|PERCENTILE\.INC|QUARTILE\.INC)\(/gi;
const QUOTED = /("(?:[^"]|"")*"|'(?:[^']|'')*')/;

export async function makeWorkbook(sheets: readonly Sheet[]): Promise<MadeFile> {
  const book = new ExcelJS.Workbook();
  book.creator = book.lastModifiedBy = "Foyer";
  book.calcProperties.fullCalcOnLoad = true;
  const calculator = new Calculator(sheets);
  const font = { name: hasChinese(JSON.stringify(sheets)) ? FONTS.chinese : FONTS.text, size: 11 };
  const uncalculated: string[] = [];

  for (const sheet of sheets) {
    const page = book.addWorksheet(sheet.name, {
      views: [{ state: "frozen", ySplit: 1, showGridLines: false }],
    });
    for (const [row, cells] of [sheet.columns.map(({ header }) => header), ...sheet.rows].entries()) {
      for (const [column, { format }] of sheet.columns.entries()) {
        const target = page.getCell(row + 1, column + 1);
        fill(target, cells[column] ?? null, format, (cell) => calculator.resultOf(cell, sheet));
        if (target.formula && target.result === undefined) uncalculated.push(target.address);
      }
    }
    applyStyles(page, sheet, font);
  }
  const note = `Formulas such as the one in ${uncalculated[0]} are calculated when the file is opened for editing. A preview shows them empty.`;
  return {
    content: new Uint8Array(await book.xlsx.writeBuffer()),
    notes: uncalculated.length > 0 ? [note] : [],
  };
}

function fill(
  target: ExcelJS.Cell,
  cell: Cell,
  format: string | undefined,
  resultOf: (cell: Extract<Cell, { formula: string }>) => number | undefined,
): void {
  const where = `${target.worksheet.name}!${target.address}`;
  let shownAs = format;
  if (typeof cell === "string") {
    // The file format reads _x0041_ as an escape.
    target.value = printable(cell).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_") || null;
    // As text, it does not turn into a formula even when someone edits the cell.
    shownAs = /^\s*[=+\-@]/.test(cell) ? "@" : undefined;
  } else if (cell === null || typeof cell !== "object") {
    target.value = cell;
  } else if ("date" in cell) {
    target.value = dateOf(cell.date, where);
    shownAs ??= cell.date.length > 10 ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd";
  } else {
    const result = resultOf(cell);
    target.value = { formula: formulaOf(cell.formula, where), result };
    shownAs = cell.format ?? format ?? (result && result % 1 !== 0 ? "0.00##" : undefined);
  }
  if (shownAs) target.numFmt = printable(shownAs);
}

/** A sheet has no time zones, so the time is kept as it is written. */
function dateOf(written: string, where: string): Date {
  const date = new Date(written.length > 10 ? `${written.replace(" ", "T")}Z` : written);
  if (date.toJSON()?.slice(0, 10) !== written.slice(0, 10) || written < "1900-03")
    throw new Refusal(`${written} in ${where} is no date that a spreadsheet can hold`);
  return date;
}

/** Excel calls a whole file corrupt for one formula that it cannot parse. */
function formulaOf(typed: string, where: string): string {
  const pieces = printable(typed).trim().replace(/^=/, "").split(QUOTED);
  const bare = pieces.map((piece, index) => (index % 2 === 0 ? piece : "x")).join("");
  const isBalanced = bare.split("(").length === bare.split(")").length;
  if (!isBalanced || /["';|，（）]|[-+*/^&,(=]$|^$/.test(bare.replace(/\{.*?\}/g, "x")))
    throw new Refusal(
      `the formula in ${where} is not valid. Write it as English Excel does, with commas between arguments`,
    );
  return pieces
    .map((piece, index) =>
      index % 2 === 0 ? piece.replace(NEWER, (call) => `_xlfn.${call.toUpperCase()}`) : piece,
    )
    .join("");
}

function applyStyles(
  page: ExcelJS.Worksheet,
  { columns, rows, total }: Sheet,
  font: Partial<ExcelJS.Font>,
): void {
  const color = (hex: string) => ({ argb: `FF${hex}` });
  const solid = (hex: string): ExcelJS.Fill => ({ type: "pattern", pattern: "solid", fgColor: color(hex) });
  const lastRow = rows.length + 1;
  const lines = Array<number>(lastRow).fill(1);
  let pageWidth = 0;

  for (const [index, column] of columns.entries()) {
    const cells = lines.map((_, row) => page.getCell(row + 1, index + 1));
    // The header leaves room for its filter's button.
    const widest = cells.reduce((most, cell) => Math.max(most, widthIn(cell)), widthOf(column.header) + 3);
    const width = column.width ?? Math.min(Math.max(widest * 1.1 + 3, MIN_WIDTH), MAX_WIDTH);
    const isNumeric =
      rows.some((row) => isAmount(row[index])) &&
      rows.filter((row) => typeof row[index] === "string").length < rows.length / 2;
    page.getColumn(index + 1).width = width;
    pageWidth += width;

    for (const [row, cell] of cells.entries()) {
      const [isHeader, isTotal] = [row === 0, row > 0 && total && row === lastRow - 1];
      const isText = typeof cell.value === "string";
      if (isText) lines[row] = Math.max(lines[row] ?? 1, linesOf(cell.text, Math.max(width - 2, 1) / 1.05));
      cell.font = { ...font, bold: isHeader || isTotal, color: color(isHeader ? COLORS.paper : COLORS.ink) };
      cell.alignment = {
        vertical: "middle",
        horizontal: isNumeric ? "right" : "left",
        indent: isNumeric ? 2 : 1,
        wrapText: isText,
      };
      cell.border = {
        bottom: { style: "thin", color: color(COLORS.line) },
        top: isTotal ? { style: "medium", color: color(COLORS.accent) } : undefined,
      };
      if (isHeader || isTotal) cell.fill = solid(isHeader ? COLORS.accent : COLORS.tint);
    }
  }
  for (const [row, count] of lines.entries())
    page.getRow(row + 1).height = Math.min(count * LINE_HEIGHT + (row === 0 ? 10 : 5), MAX_ROW_HEIGHT);

  if (rows.length > 1)
    page.autoFilter = { from: "A1", to: { row: lastRow - (total ? 1 : 0), column: columns.length } };
  const orientation = pageWidth > 95 ? "landscape" : "portrait";
  Object.assign(page.pageSetup, {
    paperSize: 9,
    orientation,
    fitToPage: true,
    fitToHeight: 0,
    printTitlesRow: "1:1",
  });
}

function isAmount(cell: Cell | undefined): boolean {
  return typeof cell === "number" || (typeof cell === "object" && cell !== null && "formula" in cell);
}

/** On the generous side, since a number that does not fit is shown as ####. */
function widthIn({ value, formula, result, numFmt = "" }: ExcelJS.Cell): number {
  const shown = formula ? (result ?? 10_000_000) : value;
  const [code = ""] = numFmt
    .replace(/\[\$([^\]-]*)[^\]]*\]/g, "$1")
    .replace(/\[.*?\]|["\\]/g, "")
    .split(";");
  if (shown instanceof Date) return widthOf(code.replace(/mmmm|dddd/g, "September")) + 2;
  if (typeof shown !== "number")
    return Math.max(
      ...String(shown ?? "")
        .split("\n")
        .map(widthOf),
    );
  if (!code) return Math.min(String(shown).length, 12);
  const digits = Math.trunc(code.includes("%") ? shown * 100 : shown).toLocaleString("en").length;
  return digits + widthOf(code.replace(/[#,]*0/, ""));
}
