/** Removes a deleted or edited text from the model's later steps. */
import type { Repositories } from "../repositories.ts";
import { keyWordsOf } from "../search/words.ts";
import { parseArguments } from "../tools/registry.ts";
import { type AssistantEntry, unansweredCalls } from "./transcript.ts";

/** A shorter line would be found by chance. */
const SHORTEST_LINE = 8;
const MAX_WORDS = 1000;
const IN_WORD = "[\\p{Lu}\\p{Ll}\\p{N}]";

export interface Retraction {
  readonly before: string;
  /** Empty when it was deleted. */
  readonly after: string;
  /** The placeholder that replaces each copy. */
  readonly mark: string;
  /** People still read the answers as they were given. Only the model's copy changes. */
  readonly keepsOriginals: boolean;
}

/** Replaces word-for-word copies of the lines that are gone. */
export function withoutCopies(text: string, { before, after, mark }: Retraction): string {
  return before
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST_LINE && text.includes(line) && !after.includes(line))
    .reduce((rest, line) => rest.replaceAll(line, () => mark), text);
}

/**
 * Cleans a conversation from the turn that first showed the text. The caller has already removed the text from that
 * step. The model's steps lose copies of the text, every line with a word that only the text had, and their reasoning.
 * A summary that covers any of these steps is dropped. Call it inside a write.
 */
export function retract(
  { conversations }: Repositories,
  conversationId: number,
  stepId: number,
  retraction: Retraction,
): void {
  const steps = conversations.fromTurnOf(conversationId, stepId);
  const given = steps.flatMap(({ entry }) => (entry.role === "assistant" ? [] : entry.text));
  const telltale = wordsOnlyIn(retraction.before, [
    retraction.after,
    ...given,
    ...conversations.sourceTexts(conversationId),
  ]);
  const clean = (text: string): string =>
    withoutCopies(text, retraction).replace(/^.+$/gm, (line) =>
      telltale?.test(line) ? retraction.mark : line,
    );
  const waiting = unansweredCalls(steps);

  for (const { id, entry, original, isOpen } of steps) {
    // Calls that are yet to be made have to stay as the model wrote them.
    if (entry.role !== "assistant" || (isOpen && waiting.some((call) => entry.calls.includes(call))))
      continue;
    const cleaned = mapTexts(entry, clean);
    const isChanged =
      cleaned.text !== entry.text || cleaned.calls.some((call) => !entry.calls.includes(call));
    // Reasoning can be encrypted, so it is kept only where a provider needs it back: in a turn that is under way.
    const keepsNative = isOpen && !isChanged && isClean(entry.native?.message, clean);
    const shown = retraction.keepsOriginals
      ? (original ?? (isChanged ? entry : undefined))
      : original && mapTexts(original, clean);
    if (isChanged || original || (entry.native && !keepsNative)) {
      const native = keepsNative ? entry.native : undefined;
      conversations.rewrite(id, { ...cleaned, native }, shown && { ...shown, native: undefined });
    }
  }
  conversations.markRewritten(conversationId, stepId);
}

/** Finds any key word of a text that none of the others has. */
function wordsOnlyIn(text: string, others: readonly string[]): RegExp | undefined {
  const anyOf = (words: Iterable<string>, flags: string): RegExp =>
    new RegExp(`(?<!${IN_WORD})(?:${[...words].join("|")})(?!${IN_WORD})`, flags);
  const words = new Set(text.split("\n", MAX_WORDS).flatMap(keyWordsOf).slice(0, MAX_WORDS));
  if (words.size === 0) return undefined;
  for (const [word] of others.join("\n").matchAll(anyOf(words, "giu"))) words.delete(word.toLowerCase());
  return words.size > 0 ? anyOf(words, "iu") : undefined;
}

function mapTexts(entry: AssistantEntry, change: (text: string) => string): AssistantEntry {
  const calls = entry.calls.map((call) => {
    const input = parseArguments(call.input) ?? call.input;
    return isClean(input, change) ? call : { ...call, input: jsonWith(input, change) };
  });
  return { ...entry, text: change(entry.text), calls };
}

function isClean(value: unknown, clean: (text: string) => string): boolean {
  return jsonWith(value, clean) === JSON.stringify(value);
}

function jsonWith(value: unknown, change: (text: string) => string): string {
  return JSON.stringify(value, (_, item: unknown) => (typeof item === "string" ? change(item) : item));
}
