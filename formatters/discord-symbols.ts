import type { Span } from "./markdown/tree.ts";

/** The symbols that Discord would read as syntax where they stand. A backslash disarms each. */
const SYNTAX = {
  anywhere: /[\\*_~|`[<]/,
  emojiOrScheme: /:(?=[\w+-]+:|\/)/,
  massMention: /@(?=everyone|here)/,
  lineStart: /[#>-](?<=^[^\S\n]*.)/,
  // Discord would number a list anew.
  listNumber: /\.(?=\s|$)(?<=^[^\S\n]*\d+\.)/,
};

const ANY_SYNTAX = new RegExp(
  Object.values(SYNTAX)
    .map((pattern) => pattern.source)
    .join("|"),
  "gm",
);

/** It ends before a sentence's punctuation, and before a bracket that it did not open. */
const BARE_ADDRESS =
  /((?:https?:\/\/|mailto:)(?:[^\s<>()]|\([^\s<>()]*\))*(?:[^\s<>().,:;!?'"\]]|\([^\s<>()]*\)))/i;

export function escapeSymbols(text: string): string {
  return text.replace(ANY_SYNTAX, "\\$&");
}

/** A backslash inside an address would become part of it, so addresses are set apart as links. */
export function withAddressesLinked(span: Span): Span[] {
  if (span.code || span.link) return [span];
  return span.text
    .split(BARE_ADDRESS)
    .map((text, index) => ({ ...span, text, link: index % 2 === 1 ? text : undefined }))
    .filter(({ text }) => text !== "");
}

/** Discord has no unstyled mode, so plain text is escaped too. Angle brackets keep a preview away. */
export function escapePlain(text: string): string {
  return withAddressesLinked({ text })
    .map((span) => (span.link ? `<${span.link}>` : escapeSymbols(span.text)))
    .join("");
}
