import { ZERO_WIDTH_SPACE } from "./addresses.ts";
import { fenced } from "./commonmark.ts";
import { formatterFor } from "./dialect.ts";
import { inert, renderLine } from "./dingtalk-line.ts";
import type { Formatter } from "./formatter.ts";
import { utf8Length } from "./layout/characters.ts";
import type { Section } from "./layout/sections.ts";
import type { Span } from "./markdown/tree.ts";

/** DingTalk names no limit in characters. This is where its other clients split. */
const MAX_LENGTH = 3500;
/** A message's parameters may take 15,000 bytes as JSON, and the title needs some of them. */
const MAX_JSON_BYTES = 14_500;

const LINE_BREAK = "  \n";
const NO_BREAK_SPACE = "\u00a0";
/** What could open a heading, a list, a rule or a table. Lists come laid out, and must not be renumbered. */
const OPENS_BLOCK = /^(?:[-+#=:|]|\d+[.)])/;

/**
 * `markup` is for a Markdown message or a card, and `plain` for a text message. Neither can ping, since
 * mentions travel in a field of their own. Not every client has a monospace font, so no table is a grid.
 */
export const formatDingTalk: Formatter = formatterFor({ gridColumns: 0, render, fits });

function fits(markup: string, plain: string): boolean {
  return [markup, plain].every(
    (text) => text.length <= MAX_LENGTH && utf8Length(JSON.stringify(text)) <= MAX_JSON_BYTES,
  );
}

function render(section: Section): string {
  if (section.kind === "code") return fenced(inert(section.text), section.language);

  const lines = section.lines.map(paragraphLine);
  const prefix = section.kind === "quote" ? "> " : "";
  const text = lines.map((line, index) => prefix + line + endOf(line, lines[index + 1])).join("");
  // Without a blank line after it, a quote would take in the text that follows.
  return section.kind === "quote" ? `${text}\n` : text;
}

function paragraphLine(spans: readonly Span[]): string {
  const line = renderLine(spans).trimEnd();
  if (OPENS_BLOCK.test(line)) return ZERO_WIDTH_SPACE + line;
  return line.replace(/^\s+/, (indent) => NO_BREAK_SPACE.repeat(indent.length));
}

/** A bare newline inside a paragraph is shown as a space. */
function endOf(line: string, next: string | undefined): string {
  if (next === undefined) return "";
  return line && next ? LINE_BREAK : "\n";
}
