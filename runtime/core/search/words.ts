/** How text goes into a full-text index, and how a query is put to one. */

/** "May" is a month, and "US" and "IT" are lost to the pronouns. */
const ENGLISH = `
  i me my mine myself we us our ours you your yours he him his she her hers it its they them their theirs
  himself herself itself themselves this that these those there here
  what which who whom whose when where why how
  a an the some any each both such other another
  am is are was were be been being do does did doing have has had having
  will would shall should can could might must
  about after as at before by during for from in into of off on onto out over than through to up with
  and but or nor so if because while then also just too very not no yes please
  s t d m ll re ve don doesn didn isn aren wasn weren`;

const CHINESE = `
  的 了 着 过 吗 呢 吧 啊 是 在 有 和 与 或 也 都 就 还 很 不 把 被 给 对 从 个 请
  我 你 他 她 它 我们 你们 他们 我的 你的 他的 她的 这 那 这个 那个 一个 一下
  什么 怎么 为什么 哪 哪里 哪个 哪些 谁 多少 嗎 這 個 我們 什麼`;

const JAPANESE = `
  は が を に の と で も へ や か な ね よ て た だ し い です ます ですか ますか した する から まで
  これ それ あれ この その どこ いつ だれ なに 何`;

/** Words that nearly every question has, and that say nothing of what it is about. */
const STOP_WORDS: ReadonlySet<string> = new Set(`${ENGLISH} ${CHINESE} ${JAPANESE}`.trim().split(/\s+/));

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

/** The distinct words of a text, without stop words. */
export function keyWordsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !STOP_WORDS.has(word))
    .slice(0, MAX_TERMS);
}

/** The search terms of a query. A query that has only stop words keeps them. */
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
