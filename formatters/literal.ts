/** The symbols that would be read as Markdown where they stand. */
const SYNTAX = {
  anywhere: /[\\`*[\]|]/u,
  underscoreAtWordEdge: /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
  strikethrough: /~(?=~|$)|(?<=~|^)~/u,
  tagOrAutolink: /<(?!\s)/u,
  entity: /&(?=#?\w+;)/u,
  quote: /^>/u,
  bullet: /^[-+](?= |$)/u,
  ruleOrUnderline: /^[-=](?=[-= ]*$)/u,
  heading: /^#(?=#*(?: |$))|(?<= )#(?=#*$)/u,
  listNumber: /(?<=^\d{1,9})[.)](?= |$)/u,
};

const ANY_SYNTAX = new RegExp(
  Object.values(SYNTAX)
    .map((pattern) => pattern.source)
    .join("|"),
  "gu",
);

/**
 * Makes someone's text safe inside one line of Markdown, outside backticks: it shows as written and makes
 * no link or style. A platform may still make a bare address in it tappable, under its own name.
 */
export function literal(text: string): string {
  return text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, " ")
    .trim()
    .replace(ANY_SYNTAX, "\\$&");
}
