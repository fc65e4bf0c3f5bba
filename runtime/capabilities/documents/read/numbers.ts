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
export function plainNumbers(rows: string[][], delimiter: string): { changed: string[]; doubts: string[] } {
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
