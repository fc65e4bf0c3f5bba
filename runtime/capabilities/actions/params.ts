import { z } from "zod";
import { Refusal } from "../../core/errors.ts";
import type { LocalizedText } from "../../core/language/phrase.ts";
import { say } from "./phrases.ts";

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

function valueSchema(param: ActionParam): z.ZodType {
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

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)$/;
const YES = ["yes", "y", "true", "on"];
const NO = ["no", "n", "false", "off"];

/** Such as `restart <jellyfin|nginx>`. */
export function actionUsage({ name, params }: ActionSettings): string {
  return [name, ...params.map((param) => `<${placeholder(param)}>`)].join(" ");
}

/** The input that the words after `/run NAME` stand for. It is valid, or a `Refusal` says why not. */
export function actionInput(action: ActionSettings, words: readonly string[]): ActionValues {
  const texts = assign(action, words);
  const entries = action.params.map((param) => {
    const text = texts.get(param);
    if (text === undefined) throw misuse(action, say`"${param.name}" is missing.`);
    const { data, error } = valueSchema(param).safeParse(typed(param, text));
    if (error) throw misuse(action, `"${param.name}" ${error.issues[0]?.message}.`);
    return [param.name, data] as const;
  });
  return Object.fromEntries(entries);
}

/** Gives each word to the parameter that it names, or else to the first that has none. */
function assign(action: ActionSettings, words: readonly string[]): Map<ActionParam, string> {
  const texts = new Map<ActionParam, string>();
  const last = action.params.at(-1);
  let isInLastString = false;

  for (const word of words) {
    const open = action.params.filter((param) => !texts.has(param));
    const named = open.find(({ name }) => word.toLowerCase().startsWith(`${name.toLowerCase()}=`));
    if (!named && last && isInLastString) {
      texts.set(last, `${texts.get(last)} ${word}`);
      continue;
    }
    const param = named ?? open[0];
    if (!param) throw misuse(action, say`There are too many values.`);
    texts.set(param, named ? word.slice(named.name.length + 1) : word);
    isInLastString = param === last && param.type === "string";
  }
  return texts;
}

/** Text that is no value of its type stays text, for the schema to refuse. */
function typed(param: ActionParam, text: string): unknown {
  const lower = text.toLowerCase();
  switch (param.type) {
    case "choice":
      if (param.values.includes(text)) return text;
      return param.values.find((value) => value.toLowerCase() === lower) ?? text;
    case "boolean":
      return [...YES, ...NO].includes(lower) ? YES.includes(lower) : text;
    case "integer":
    case "number":
      return DECIMAL.test(text) ? Number(text) : text;
    case "string":
      return text;
  }
}

function placeholder(param: ActionParam): string {
  if (param.type === "choice") return param.values.join("|");
  return param.type === "boolean" ? `${param.name}: yes|no` : param.name;
}

function misuse(action: ActionSettings, problem: LocalizedText): Refusal {
  return new Refusal(say`${problem} Usage: /run ${actionUsage(action)}`);
}
