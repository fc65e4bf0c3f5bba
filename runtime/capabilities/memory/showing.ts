/** How an entry is put before a model, and before a person. Neither is told which chat it was saved in. */
import { shorten } from "../../core/text.ts";
import type { Hit } from "./memory.ts";

const MAX_LINE_LENGTH = 300;

/** The line with which `forModel` begins. It captures the entry's name. */
export const HEADING = /^\((.+?\.(?:md|markdown|txt))(?:, .*)?\)$/im;

export function forModel({ ref, entry, passage, isWhole }: Hit): string {
  const { author, fields } = entry;
  const facts = [ref.name, author && `by ${JSON.stringify(author)}`, fields.date, !isWhole && "an excerpt"];
  return `(${facts.filter(Boolean).join(", ")})\n${passage}`;
}

/** One item of a Markdown list. */
export function forPerson({ ref, entry, passage }: Hit): string {
  const line = shorten(
    [passage, entry.author && `(${entry.author})`].join(" ").replace(/\s+/g, " "),
    MAX_LINE_LENGTH,
  );
  return `- \`${ref.name}\`: ${line.trim()}`;
}
