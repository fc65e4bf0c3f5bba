import { ZERO_WIDTH_SPACE } from "./addresses.ts";
import { inlineCode, linkTarget } from "./commonmark.ts";
import { type Span, textOf } from "./markdown/tree.ts";

/** The symbols that could be read as Markdown or HTML where they stand. */
const SYNTAX = /[\\`*[\]<]|^\s*>|&(?=#?\w*(?:;|$))|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|~(?=~|$)|(?<=~|^)~/gu;
const NAMED_ENTITIES: Readonly<Record<string, string>> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** An image is fetched unasked, and a tap on a `dtmd:` link sends a message in the reader's name. */
const ACTS_BY_ITSELF = /<(?=img\b)|!(?=\[[^\]]*\]\()|\b(?:dtmd|dingtalk):(?=\/\/)/gi;

const PUNCTUATION = /[\p{P}\p{S}]/u;

/** One line of spans as inline Markdown. Styles are never nested, since clients differ most over that. */
export function renderLine(spans: readonly Span[]): string {
  const stretches = runsOf(spans, (span) => span.link);
  return stretches.map((run, index) => renderStretch(run, stretches[index + 1])).join("");
}

/** Old clients read the Markdown inside code, so what would act by itself there is parted invisibly. */
export function inert(code: string): string {
  return code.replace(ACTS_BY_ITSELF, `$&${ZERO_WIDTH_SPACE}`);
}

function renderStretch(run: readonly Span[], next: readonly Span[] | undefined): string {
  const address = run[0]?.link;
  if (address)
    return `[${renderStyles(run.map((span) => ({ ...span, code: false })))}](${linkTarget(address)})`;
  const text = renderStyles(run);
  // Right before a link, an exclamation mark would turn it into an image.
  return next && text.endsWith("!") ? text + ZERO_WIDTH_SPACE : text;
}

function renderStyles(spans: readonly Span[]): string {
  const runs = runsOf(spans, markerOf).map((run) => ({ marker: markerOf(run[0]), text: textOf(run) }));
  const pieces = runs.map(({ marker, text }, index) => {
    if (marker === "" || text.trim() === "") return escaped(text);
    const next = runs[index + 1];
    const piece =
      marker === "`" ? inlineCode(inert(text)) : styled(marker, text, runs[index - 1]?.text, next?.text);
    // Stars that touch would be read as one marker.
    const touchesStars = piece.endsWith("*") && next?.marker.startsWith("*") && /^\S/.test(next.text);
    return touchesStars ? piece + ZERO_WIDTH_SPACE : piece;
  });
  return pieces.join("");
}

/** Code outranks striking out, which outranks emphasis, by how much each changes the meaning. */
function markerOf(span: Span | undefined): string {
  if (span?.code) return "`";
  if (span?.strike) return "~~";
  return (span?.bold ? "**" : "") + (span?.italic ? "*" : "");
}

/** A marker fails next to a space on its inside, and between punctuation inside and a letter outside. */
function styled(marker: string, text: string, before = " ", after = " "): string {
  const leading = text.slice(0, text.length - text.trimStart().length);
  const trailing = text.slice(text.trimEnd().length);
  const characters = [...text.trim()];
  const opening = marker + gapBetween(characters[0], (before + leading).at(-1));
  const closing = gapBetween(characters.at(-1), (trailing + after).at(0)) + marker;
  return leading + opening + escaped(text.trim()) + closing + trailing;
}

function gapBetween(inside = "", outside = ""): string {
  return PUNCTUATION.test(inside) && /\S/.test(outside) ? ZERO_WIDTH_SPACE : "";
}

/** DingTalk documents no escape. Entities are harmless even where a client shows them as they are. */
function escaped(text: string): string {
  return text.replace(SYNTAX, (found) => {
    const symbol = found.slice(-1);
    return found.slice(0, -1) + (NAMED_ENTITIES[symbol] ?? `&#${symbol.charCodeAt(0)};`);
  });
}

function runsOf(spans: readonly Span[], keyOf: (span: Span) => string | undefined): Span[][] {
  const runs: Span[][] = [];
  for (const span of spans) {
    const run = runs.at(-1);
    if (run?.[0] && keyOf(run[0]) === keyOf(span)) run.push(span);
    else runs.push([span]);
  }
  return runs;
}
