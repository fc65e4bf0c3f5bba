import { z } from "zod";

export interface ActionSettings {
  readonly name: string;
  readonly description: string;
  /** The program and its arguments. `{name}` in an argument stands for a parameter; the program has none. */
  readonly run: readonly string[];
  /** In the order in which `/run` takes them. All are required. */
  readonly params: readonly ActionParam[];
  readonly cwd: string | undefined;
  readonly env: Readonly<Record<string, string>>;
  readonly timeoutSeconds: number;
}

export type ActionParam = { readonly name: string; readonly description?: string } & (
  | { readonly type: "choice"; readonly values: readonly string[] }
  /** The pattern has to match the whole value. */
  | { readonly type: "string"; readonly pattern?: string }
  | { readonly type: "integer" | "number"; readonly min?: number; readonly max?: number }
  | { readonly type: "boolean" }
);

export type ActionValues = Record<string, unknown>;

const MAX_STRING_LENGTH = 1000;
/** Control characters, line breaks, marks that reorder text, and halves of surrogate pairs. */
const CONTROL = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}]/u;

export function inputSchema({ params }: ActionSettings): z.ZodType<ActionValues> {
  const fields = params.map((param) => {
    const schema = valueSchema(param);
    return [param.name, param.description ? schema.describe(param.description) : schema] as const;
  });
  return z.strictObject(Object.fromEntries(fields));
}

export function valueSchema(param: ActionParam): z.ZodType {
  switch (param.type) {
    case "choice":
      return z.enum(param.values, `must be one of ${param.values.join(", ")}`);
    case "boolean":
      return z.boolean("must be yes or no");
    case "string":
      return stringSchema(param.pattern);
    case "integer":
      return bounded(z.int("must be a whole number"), param);
    case "number":
      return bounded(z.number("must be a number"), param);
  }
}

function stringSchema(pattern: string | undefined): z.ZodType {
  const text = z
    .string()
    .min(1, "may not be empty")
    // The owner's pattern is never tried on a longer value.
    .max(MAX_STRING_LENGTH, { error: `may have at most ${MAX_STRING_LENGTH} characters`, abort: true })
    .refine((value) => !value.startsWith("-"), 'may not start with "-"')
    .refine((value) => !CONTROL.test(value), "may not hold control characters");
  return pattern === undefined ? text : text.regex(new RegExp(`^(?:${pattern})$`), `must match ${pattern}`);
}

function bounded(schema: z.ZodNumber, { min, max }: { min?: number; max?: number }): z.ZodType {
  const floored = min === undefined ? schema : schema.min(min, `must be at least ${min}`);
  return max === undefined ? floored : floored.max(max, `must be at most ${max}`);
}
