import { CJK } from "./layout/characters.ts";
import type { Span } from "./markdown/tree.ts";

/** A stretch of a line in one style. Styles never nest, since nested markers fail next to Chinese text. */
export interface Run {
  readonly style: "none" | "bold" | "italic" | "strike" | "code";
  readonly text: string;
}

const HAS_CJK = new RegExp(`[${CJK}]`, "u");
const WORD = new RegExp(String.raw`([^\s${CJK}]+)`, "u");
const SYNTAX = /[<*`\\]|~~|\]\(|&#?\w+;|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u;
const FIRST_TO_LAST_LETTER = /[\p{L}\p{N}](?:.*[\p{L}\p{N}]\p{M}*)?/su;

export function runsOf(line: readonly Span[]): Run[] {
  return tidied(tidied(withAddresses(line)).flatMap(byWord));
}

/** A link's address follows its label as bare text. */
function withAddresses(line: readonly Span[]): Run[] {
  const runs: Run[] = [];
  let label = "";
  for (const [index, span] of line.entries()) {
    const { text, link } = span;
    runs.push({ text, style: styleOf(span) });
    if (!link) continue;
    label += text;
    if (line[index + 1]?.link === link) continue;
    if (label !== link && `mailto:${label}` !== link) runs.push({ text: ` (${link})`, style: "none" });
    label = "";
  }
  return runs;
}

function styleOf(span: Span): Run["style"] {
  if (span.code) return "code";
  if (span.strike) return "strike";
  if (span.bold) return "bold";
  return span.italic && !HAS_CJK.test(span.text) ? "italic" : "none";
}

function byWord(run: Run): Run[] {
  if (run.style === "code") return [run];
  return run.text.split(WORD).map((text) => ({ text, style: safeStyle(text, run.style) }));
}

/**
 * WeChat hides the rest of a line after a `<`, and shows entities as written. With no escape to rely on,
 * a word that holds syntax is set as code, which keeps it exact for copying.
 */
function safeStyle(word: string, wanted: Run["style"]): Run["style"] {
  if (SYNTAX.test(word)) return "code";
  // A marker could land inside an address.
  return word.includes("://") ? "none" : wanted;
}

function tidied(runs: readonly Run[]): Run[] {
  return merged(merged(runs).flatMap(withBareEdges));
}

/** A marker works whatever is outside it only when it has a letter or digit on its inner side. */
function withBareEdges(run: Run): Run[] {
  if (run.style === "none" || run.style === "code") return [run];
  const core = FIRST_TO_LAST_LETTER.exec(run.text);
  if (!core) return [{ text: run.text, style: "none" }];
  return [
    { text: run.text.slice(0, core.index), style: "none" },
    { text: core[0], style: run.style },
    { text: run.text.slice(core.index + core[0].length), style: "none" },
  ];
}

function merged(runs: readonly Run[]): Run[] {
  const result: Run[] = [];
  for (const run of runs.filter(({ text }) => text !== "")) {
    const last = result.at(-1);
    if (last?.style === run.style) result[result.length - 1] = { ...last, text: last.text + run.text };
    else result.push(run);
  }
  return result;
}
