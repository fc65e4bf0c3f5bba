/** Scripts that are written without spaces between words. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}ー]/gu;
const MAX_TERMS = 32;

/** Makes each such character a token, so that a word of any length is found as a phrase of them. */
export function indexable(text: string): string {
  return text.normalize("NFKC").replace(UNSPACED, " $& ");
}

/** The distinct words of a query, whatever else it holds. */
export function termsOf(query: string): string[] {
  const segments = new Intl.Segmenter("zh", { granularity: "word" }).segment(query.normalize("NFKC"));
  const words = [...segments]
    .filter((segment) => segment.isWordLike)
    .map((segment) => segment.segment.toLowerCase());
  return [...new Set(words)].slice(0, MAX_TERMS);
}

/** An FTS5 expression for any of the terms. Each is quoted, so none is ever taken for syntax. */
export function anyOf(terms: readonly string[]): string {
  return terms.map((term) => `"${indexable(term).replaceAll('"', '""')}"`).join(" OR ");
}
