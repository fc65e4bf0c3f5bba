import { CJK } from "./layout/characters.ts";
import { type Span, textOf } from "./markdown/tree.ts";

export const MARKERS = { bold: "*", italic: "_", strike: "~" } as const;

const BACKTICK_LOOKALIKE = "\u02cb";
const WORD = new RegExp(`([^\\s\`${CJK}]+)`, "u");

/** Where Slack would take each marker for the start or the end of a style. */
const STYLES = (["bold", "italic", "strike"] as const).map((style) => ({
  style,
  opening: new RegExp(String.raw`(?<![\p{L}\p{N}])[${MARKERS[style]}](?!\s)`, "u"),
  closing: new RegExp(String.raw`(?<!\s)[${MARKERS[style]}](?![\p{L}\p{N}])`, "u"),
}));

/**
 * Keeps a line's own `*`, `_`, `~` and backticks from turning into styles, though mrkdwn has no escape.
 * A word at risk is set as code, which copies unchanged. Symbols that can pair with nothing are left alone.
 */
export function protectSymbols(line: readonly Span[]): readonly Span[] {
  if (!line.some((span) => /[*_~`]/.test(span.text))) return line;
  const risks = risksIn(line);
  const spans = risks.length > 0 ? line.flatMap((span) => withWordsAsCode(span, risks)) : line;
  const backticksCanPair = spans.some((span) => span.code) || /`.*`/s.test(textOf(spans));
  return backticksCanPair ? spans.map(withoutLooseBackticks) : spans;
}

function risksIn(line: readonly Span[]): RegExp[] {
  const prose = line.map((span) => (span.code ? "`" : span.text)).join("`");
  return STYLES.flatMap(({ style, opening, closing }) => {
    const start = prose.search(opening);
    const pairsUp = start >= 0 && closing.test(prose.slice(start + 1));
    return pairsUp || line.some((span) => span[style]) ? [opening, closing] : [];
  });
}

function withWordsAsCode(span: Span, risks: readonly RegExp[]): Span[] {
  const isAtRisk = (text: string): boolean => risks.some((risk) => risk.test(text));
  if (span.code || !isAtRisk(span.text)) return [span];

  const spans: Span[] = [];
  let prose = "";
  for (const piece of span.text.split(WORD)) {
    // Slack finds addresses before it looks for styles.
    if (isAtRisk(` ${piece} `) && !piece.includes("://")) {
      spans.push({ ...span, text: prose }, { ...span, text: piece, code: true });
      prose = "";
    } else {
      prose += piece;
    }
  }
  return [...spans, { ...span, text: prose }].filter(({ text }) => text !== "");
}

/** Code keeps its backticks by becoming a block, which can bear no style and cannot be a link's label. */
function withoutLooseBackticks(span: Span): Span {
  if (!span.text.includes("`")) return span;
  if (span.code && !span.link) return { text: span.text, code: true };
  return { ...span, text: span.text.replaceAll("`", BACKTICK_LOOKALIKE) };
}
