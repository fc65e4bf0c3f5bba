import { z } from "zod";

const MAX_CELLS = 200_000;
const format = z.string().max(100).optional();

const cell = z.union([
  z.string().max(32_767),
  z.number(),
  z.boolean(),
  z.null(),
  z.strictObject({ formula: z.string().min(1).max(8000), format }),
  z.strictObject({
    date: z
      .string()
      .regex(/^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?$/, "Write 2026-03-31 or 2026-03-31 14:30"),
  }),
]);

const column = z.object({
  header: z.string().max(500),
  format: format.describe("An Excel number format, such as #,##0.00 or 0.0% or ¥#,##0"),
  width: z.number().min(1).max(255).optional().describe("In characters. Default: what the cells need"),
});

const sheet = z
  .object({
    name: z
      .string()
      .min(1)
      .max(31)
      .refine(
        (name) => !/[\\/?*:[\]\p{Cc}]|^'|'$/u.test(name),
        "A sheet's name holds none of \\ / ? * : [ ]",
      ),
    columns: z.array(column).min(1).max(1000),
    rows: z.array(z.array(cell)).describe("The headers are row 1, so these begin at row 2"),
    total: z.boolean().optional().describe("The last row is a total: bold, and left out of sorting"),
  })
  .superRefine(({ columns, rows }, context) => {
    const index = rows.findIndex((row) => row.length > columns.length);
    if (index >= 0) context.addIssue(`Row ${index + 2} has more cells than the ${columns.length} columns`);
  });

export const sheetsInput = z
  .array(sheet)
  .min(1)
  .max(100)
  .refine(
    (sheets) => new Set(sheets.map(({ name }) => name.toLowerCase())).size === sheets.length,
    "Each sheet needs a name of its own",
  )
  .refine(
    (sheets) => sheets.reduce((sum, { rows, columns }) => sum + rows.length * columns.length, 0) <= MAX_CELLS,
    "A spreadsheet is made of up to 200,000 cells",
  );

const label = z.string().max(200);

export const chartInput = z
  .object({
    type: z.enum(["bar", "line", "pie"]),
    title: label.optional(),
    unit: label.optional().describe("What the values count, shown under the title"),
    labels: z
      .array(z.union([label, z.number()]))
      .min(1)
      .max(1000),
    series: z
      .array(
        z.object({ name: label.optional(), values: z.array(z.number().min(-1e18).max(1e18).nullable()) }),
      )
      .min(1)
      .max(10),
    stacked: z.boolean().optional().describe("For bars"),
    horizontal: z.boolean().optional().describe("For bars with long labels"),
  })
  .superRefine(({ type, labels, series }, context) => {
    const values = series.flatMap((one) => one.values).filter((value) => value !== null);
    if (series.some((one) => one.values.length !== labels.length))
      context.addIssue(`Each series needs ${labels.length} values, one for each label. null leaves a gap`);
    if (values.length === 0) context.addIssue("There is no value to draw");
    const isWhole = series.length === 1 && values.every((value) => value >= 0) && values.some(Boolean);
    if (type === "pie" && (!isWhole || labels.length > 10))
      context.addIssue("A pie shows one series of up to 10 positive values. Use bars");
  });

export type Cell = z.infer<typeof cell>;
export type Sheet = z.infer<typeof sheet>;
export type Chart = z.infer<typeof chartInput>;
