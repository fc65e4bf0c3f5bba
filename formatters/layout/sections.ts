import { type Code, isBlank, type Span, textOf } from "../markdown/tree.ts";
import type { Line } from "./line.ts";

/** What a dialect renders. A part is a few of these, one below the other. */
export type Section =
  Code | { readonly kind: "text" | "quote"; readonly lines: readonly (readonly Span[])[] };

/** Groups a part's lines, leaving out what a cut has left blank. Gives none when all of it is. */
export function sectionsOf(lines: readonly Line[]): Section[] {
  const start = lines.findIndex(showsSomething);
  const end = lines.findLastIndex(showsSomething);
  if (start < 0) return [];

  const runs: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    // Blank lines belong to their code, at a part's edge too.
    const edge = lines[Math.min(Math.max(index, start), end)];
    if (line !== edge && (!line.fence || line.fence !== edge?.fence)) continue;
    const run = runs.at(-1);
    if (run && run[0]?.fence === line.fence && !run[0]?.quoted === !line.quoted) run.push(line);
    else runs.push([line]);
  }
  return runs.map(sectionOf);
}

function showsSomething(line: Line): boolean {
  return !isBlank(line.spans);
}

function sectionOf(run: readonly Line[]): Section {
  const lines = run.map((line) => line.spans);
  const fence = run[0]?.fence;
  if (fence) return { kind: "code", language: fence.language, text: lines.map(textOf).join("\n") };
  return { kind: run[0]?.quoted ? "quote" : "text", lines };
}

/** Chinese, Japanese and Korean letters with their full-width punctuation, for use in a character class. */
export const CJK = String.raw`\p{sc=Han}\u1100-\u115f\u3000-\u33ff\uac00-\ud7a3\ufe30-\ufe4f\uff01-\uff60\uffe0-\uffe6`;

const WIDE = new RegExp(String.raw`[${CJK}\p{Emoji_Presentation}]|\ufe0f`, "u");
const INVISIBLE = /^[\p{M}\p{Cf}]+$/u;

const encoder = new TextEncoder();
let segmenter: Intl.Segmenter | undefined;

/** The segmenter is made on first use, since it loads Unicode tables that most replies never need. */
export function graphemes(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter("en", { granularity: "grapheme" });
  return segmenter.segment(text);
}

/** The columns that a short text takes in a monospace font. */
export function columnsOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let columns = 0;
  for (const { segment } of graphemes(text)) {
    if (!INVISIBLE.test(segment)) columns += WIDE.test(segment) ? 2 : 1;
  }
  return columns;
}

export function utf8Length(text: string): number {
  return encoder.encode(text).length;
}
