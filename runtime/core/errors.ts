import { type Words, wordsIn } from "./language/phrase.ts";

/** Something that Foyer will not do as asked. Its message is for the asker, and names the remedy. */
export class Refusal extends Error {
  constructor(readonly words: Words) {
    super(wordsIn(words, "en"));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Hears of a fault in Foyer itself, which no asker can mend, and makes sure that the owners learn of it. */
export type ReportFault = (error: unknown, doing: string) => void;
