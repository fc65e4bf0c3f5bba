import { Refusal } from "../../core/errors.ts";
import type { LocalizedText } from "../../core/language/phrase.ts";
import { type ActionParam, type ActionSettings, type ActionValues, valueSchema } from "./params.ts";
import { say } from "./phrases.ts";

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
