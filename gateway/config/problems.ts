import { distance as editDistance } from "fastest-levenshtein";
import type { z } from "zod";
import { Refusal } from "../../runtime/core/errors.ts";

export interface Problem {
  readonly file: string;
  readonly line: number;
  readonly key?: string;
  /** What is wrong, and the likely fix. It never repeats a value, which could be a secret. */
  readonly text: string;
}

export class ConfigError extends Refusal {
  constructor(readonly problems: readonly Problem[]) {
    const lines = problems
      .toSorted((a, b) => a.line - b.line)
      .map(({ file, line, key, text }) => `${file}:${line}: ${key ? `${key}: ` : ""}${text}`);
    super(lines.join("\n"));
  }
}

const SHAPES: Readonly<Record<string, string>> = {
  string: "expected one value here, not a list or further keys. Check the indentation of the lines below.",
  array: "expected a list, such as [1001, 1002].",
};

/** Words for the issues that any key can have. */
export function explainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing. Add it.";
  if (issue.code === "invalid_type") {
    return (
      SHAPES[issue.expected] ??
      "expected indented `key: value` lines here, each with a space after its colon."
    );
  }
  if (issue.code === "invalid_key") return issue.issues[0]?.message;
  return undefined;
}

export function pathOf(issue: z.core.$ZodIssue): PropertyKey[] {
  return issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
}

/** "Did you mean …?" for a near miss, and otherwise all there is to choose from. */
export function suggest(typed: string, known: readonly string[]): string {
  if (known.length === 0) return "There is none yet, so add one first.";
  const [best = ""] = closest(typed, known);
  const isNear = distance(typed, best) <= Math.min(2, best.length / 2);
  return isNear ? `Did you mean "${best}"?` : `Use one of: ${known.join(", ")}.`;
}

/** The most alike first. */
export function closest(typed: string, known: readonly string[]): string[] {
  const distances = new Map(known.map((word) => [word, distance(typed, word)]));
  return known.toSorted((a, b) => (distances.get(a) ?? 0) - (distances.get(b) ?? 0));
}

function distance(typed: string, word: string): number {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  return editDistance(plain(typed).slice(0, 64), plain(word));
}
