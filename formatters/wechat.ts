import { ZERO_WIDTH_SPACE } from "./addresses.ts";
import { fenced, inlineCode } from "./commonmark.ts";
import { formatterFor } from "./dialect.ts";
import type { Formatter } from "./formatter.ts";
import type { Section } from "./layout/sections.ts";
import type { Span } from "./markdown/tree.ts";
import { type Run, runsOf } from "./wechat-runs.ts";

const MAX_LENGTH = 4000;

/** What would open a heading, quote, list, rule, table, fence, link definition or indented code. */
const OPENS_BLOCK = /^(?:[\s#>+=|:[-]|``|\d+[.)](?:\s|$))/;

/** WeChat reads every text as Markdown, `plain` too. It has no mentions and no link previews. */
export const formatWechat: Formatter = formatterFor({ gridColumns: 36, render, escapePlain, fits });

function fits(markup: string, plain: string): boolean {
  return markup.length <= MAX_LENGTH && plain.length <= MAX_LENGTH;
}

/** Unstyled text needs the same care, or it could make a tag, a link or an image. */
function escapePlain(text: string): string {
  return text
    .split("\n")
    .map((line) => renderLine([{ text: line }]))
    .join("\n");
}

function render(section: Section): string {
  if (section.kind === "code") return fenced(section.text, section.language);
  const prefix = section.kind === "quote" ? "> " : "";
  return section.lines.map((line) => (prefix + renderLine(line)).trimEnd()).join("\n");
}

function renderLine(line: readonly Span[]): string {
  const markdown = runsOf(line).map(renderRun).join("").trimEnd();
  return OPENS_BLOCK.test(markdown) ? ZERO_WIDTH_SPACE + markdown : markdown;
}

function renderRun({ style, text }: Run): string {
  switch (style) {
    case "none":
      return text;
    case "bold":
      return `**${text}**`;
    case "italic":
      return `*${text}*`;
    case "strike":
      // A tilde next to the marker would become part of it.
      return `${ZERO_WIDTH_SPACE}~~${text}~~${ZERO_WIDTH_SPACE}`;
    case "code":
      return text.trim() === "" ? text : inlineCode(text);
  }
}
