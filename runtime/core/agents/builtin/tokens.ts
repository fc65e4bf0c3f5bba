import { grouped, sliceWhole } from "../../text.ts";

/**
 * An estimate on the high side for most tokenizers: a token for every three bytes of UTF-8, which is three
 * Latin letters or one Chinese character. When it is still too low, the provider's refusal corrects it.
 */
export function tokensOf(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

const MARK_TOKENS = 20;

/** The start and the end of a text within `maxTokens`, with a mark for what is left out. */
export function clip(text: string, maxTokens: number): string {
  const tokens = tokensOf(text);
  if (tokens <= maxTokens) return text;

  for (
    let keep = Math.floor((text.length * Math.max(maxTokens - MARK_TOKENS, 0)) / tokens);
    ;
    keep = Math.floor(keep * 0.8)
  ) {
    const tailLength = Math.floor(keep / 4);
    const head = sliceWhole(text, 0, keep - tailLength);
    const tail = sliceWhole(text, text.length - tailLength);
    const clipped = `${head}\n[${grouped(text.length - keep)} characters left out for lack of room]\n${tail}`;
    if (keep === 0 || tokensOf(clipped) <= maxTokens) return clipped;
  }
}

/** The highest limit for each of `sizes` under which they sum to at most `budget`. Small ones stay whole. */
export function fairShare(sizes: readonly number[], budget: number): number {
  let left = budget;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}
