import { randomInt } from "node:crypto";

/** No 0, 1, I, L or O, which people mistake for one another. */
const ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";

export function newCode(length: number): string {
  return Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
}

/** A code as someone typed or pasted it: in any case, with dashes, quotes or backticks. */
export function tidyCode(typed: string): string {
  return typed.toUpperCase().replace(/[^A-Z0-9]/g, "");
}
