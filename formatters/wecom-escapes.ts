import { ZERO_WIDTH_SPACE } from "./addresses.ts";

const NO_BREAK_SPACE = "\u00a0";

const INLINE_SYNTAX = /[\\`*[\]|~]|<(?! )|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** A quote, a heading, a bullet, or the underline of a heading or a table. */
const BLOCK_SYNTAX = /^(?:>|#+(?:\s|$)|[-+](?:\s|$)|[-=:][-=:\s]*$)/;

export function escapeText(text: string): string {
  return text.replace(INLINE_SYNTAX, "\\$&");
}

/** Keeps a line from opening a block. Lists are laid out already, and WeCom would number them afresh. */
export function escapeLineStart(line: string): string {
  if (BLOCK_SYNTAX.test(line)) return `\\${line}`;
  return line
    .replace(/^[ \t]+/, (indent) => NO_BREAK_SPACE.repeat(indent.replaceAll("\t", "    ").length))
    .replace(/^(\d+[.)])[ \t]/, `$1${NO_BREAK_SPACE}`)
    .replace(/^(\d+)([.)])$/, "$1\\$2");
}

/** `<@userid>` is a mention and `<think>` folds text away. Neither is Markdown, so no escape or fence is trusted. */
export function breakTags(markdown: string): string {
  return markdown.replace(/<(?=@|\/?think>)/gi, `<${ZERO_WIDTH_SPACE}`);
}
