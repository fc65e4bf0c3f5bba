/** How an entry is put before a model, and before a person. Neither is told which chat it was saved in. */
import { shorten } from "../../core/text.ts";
import type { Hit } from "./memory.ts";

const MAX_LINE_LENGTH = 300;

/** The line with which `forModel` begins. It captures the entry's name. */
export const HEADING = /^\((.+?\.(?:md|markdown|txt))(?:, .*)?\)$/im;

export function forModel({ slot, entry, passage, isWhole }: Hit): string {
  const { author, fields } = entry;
  const facts = [slot.name, author && `by ${JSON.stringify(author)}`, fields.date, !isWhole && "an excerpt"];
  return `(${facts.filter(Boolean).join(", ")})\n${passage}`;
}

/** One item of a Markdown list. */
export function forPerson({ slot, entry, passage }: Hit): string {
  const line = shorten(
    [passage, entry.author && `(${entry.author})`].join(" ").replace(/\s+/g, " "),
    MAX_LINE_LENGTH,
  );
  return `- \`${slot.name}\`: ${line.trim()}`;
}
