import { parseDocument } from "yaml";

export interface FrontMatter {
  /** The plain values at its top level, by their keys in lower case. */
  readonly fields: Record<string, string>;
  readonly body: string;
}

/** The YAML parser takes seconds over megabytes, and nobody writes this much about a file. */
const MAX_BLOCK_LENGTH = 50_000;
const BLOCK = /^\s*---[ \t]*\n(?<head>(?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const FIELD = /^(?<key>[\w-]+)[ \t]*[:：](?<value>.*)$/s;

/** Reads front matter as people write it, which is often not quite YAML. A text without any is all body. */
export function splitFrontMatter(text: string): FrontMatter {
  const block = BLOCK.exec(text.slice(0, MAX_BLOCK_LENGTH + 1));
  if (!block || block[0].length > MAX_BLOCK_LENGTH) return { fields: {}, body: text };

  // A line that is not indented begins a field, so a slip in one field cannot spoil another.
  const pieces: string[] = block.groups?.head?.split(/\n(?=\S)/) ?? [];
  const found = pieces
    .map((piece) => FIELD.exec(piece.trim())?.groups)
    .filter((field) => field !== undefined);
  // Two horizontal rules with prose between them are no front matter.
  if (found.length === 0 && block.groups?.head?.trim()) return { fields: {}, body: text };

  const fields = found.flatMap(({ key = "", value = "" }) => {
    const plain = plainValue(value);
    return plain === undefined ? [] : [[key.toLowerCase(), plain]];
  });
  return { fields: Object.fromEntries(fields), body: text.slice(block[0].length) };
}

/** What YAML makes of a value, or the value as it was typed where YAML refuses it. Undefined for a nested one. */
function plainValue(typed: string): string | undefined {
  // YAML would take "#general" for the start of a comment.
  if (/^[ \t]*[^\s"'|>#].*[ \t\n]#\S/s.test(typed)) return typed.replace(/\s+/g, " ").trim();
  const document = parseDocument(`value: ${typed}`, { schema: "failsafe" });
  const value = document.errors.length === 0 ? document.get("value") : undefined;
  if (typeof value === "string") return value.trim();
  const isNested = value !== undefined && typed.trimStart() !== typed.replace(/^[ \t]+/, "");
  return isNested ? undefined : typed.replace(/\s+/g, " ").trim();
}
