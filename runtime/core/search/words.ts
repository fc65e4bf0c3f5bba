/** How text goes into a full-text index, and how a query is put to one. */
import { STOP_WORDS } from "./stop-words.ts";

/** Scripts that are written without spaces between words, or whose words carry their particles. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}ー]/gu;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const MAX_TERMS = 32;

/** Its dictionary takes several megabytes, so it is made only when such a script turns up. */
let segmenter: Intl.Segmenter | undefined;

/** Makes each such character a token, so that a word of any length is found as a phrase of them. */
export function indexable(text: string): string {
  return text.normalize("NFKC").replace(UNSPACED, " $& ");
}

/** The distinct words of a text that tell something about it. */
export function keyWordsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !STOP_WORDS.has(word))
    .slice(0, MAX_TERMS);
}

/** What to look for, whatever else a query holds. One that has only stop words is taken as it is. */
export function termsOf(query: string): string[] {
  const keyWords = keyWordsOf(query);
  return keyWords.length > 0 ? keyWords : wordsOf(query).slice(0, MAX_TERMS);
}

/** Each two Chinese characters that stand together, for the words that the segmenter's dictionary lacks. */
export function pairsOf(query: string): string[] {
  const pairs = [...query.normalize("NFKC").matchAll(/(?=(\p{Script=Han}{2}))/gu)].map(
    ([, pair = ""]) => pair,
  );
  return pairs.filter((pair) => !STOP_WORDS.has(pair)).slice(0, MAX_TERMS);
}

/** An FTS5 expression for one term. It is quoted, so it is never taken for syntax. */
export function phraseOf(term: string): string {
  return `"${indexable(term).replaceAll('"', '""')}"`;
}

export function anyOf(terms: readonly string[]): string {
  return terms.map(phraseOf).join(" OR ");
}

function wordsOf(text: string): string[] {
  const runs = text.normalize("NFKC").toLowerCase().match(WORD) ?? [];
  return [...new Set(runs.flatMap((run) => (run.search(UNSPACED) === -1 ? run : segmentsOf(run))))];
}

function segmentsOf(run: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return [...segmenter.segment(run)].map(({ segment }) => segment);
}
