import { type Element, findAll } from "./elements.ts";
import type { InlineWriter } from "./inline.ts";

/** A cell with more text than this is a column of the page. */
const MAX_CELL_LENGTH = 2000;
/** Spans count only this far to the right, since each column that they cover is written out. */
const MAX_SPANNED_COLUMNS = 30;

/** The rows of a table of data as Markdown. Undefined for a table that only lays out the page. */
export function dataTable(table: Element, inline: InlineWriter): string | undefined {
  if (table.holdsStructure || table.attributes.get("role") === "presentation") return undefined;

  const rows = findAll(table, ({ name }) => name === "tr")
    .map((row) => findAll(row, ({ name }) => name === "td" || name === "th"))
    .filter((cells) => cells.length > 0);
  const hasColumns = rows.some((cells) => cells.length > 1);
  if (!hasColumns || rows.flat().some((cell) => cell.textLength > MAX_CELL_LENGTH)) return undefined;

  const grid = gridOf(rows, inline);
  const width = grid.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  const [first = [], ...body] = grid;
  const header = Array.from({ length: width }, (_, column) => first[column] ?? "");
  return [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Markdown has no spans, so the places that one covers stay empty and later cells keep their columns. */
function gridOf(rows: readonly Element[][], inline: InlineWriter): string[][] {
  const freeFromRow = new Array<number>(MAX_SPANNED_COLUMNS).fill(0);
  return rows.map((cells, row) => {
    const texts: string[] = [];
    for (const cell of cells) {
      while ((freeFromRow[texts.length] ?? 0) > row) texts.push("");
      const column = texts.length;
      freeFromRow.fill(row + spanOf(cell, "rowspan"), column, column + spanOf(cell, "colspan"));
      texts.push(inline.line(cell).replaceAll("|", "\\|"));
    }
    return texts;
  });
}

function spanOf(cell: Element, attribute: string): number {
  return Math.max(1, Number.parseInt(cell.attributes.get(attribute) ?? "", 10) || 1);
}
