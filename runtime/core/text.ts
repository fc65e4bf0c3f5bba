import { readSync } from "node:fs";

/** Text as editors save it: UTF-8 or UTF-16, with or without a byte order mark, with any line ends. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, "\n");
}

export function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

/** A few undecodable bytes are an accent in an old encoding. Many, or a zero, are no text. */
export function looksBinary(text: string): boolean {
  const undecodable = text.split("\ufffd").length - 1;
  return text.startsWith("%PDF") || text.includes("\0") || undecodable > text.length / 10;
}

/** At most the first `maxBytes` of an open file, and whether that is all of it. */
export function readHead(file: number, maxBytes: number): { bytes: Buffer; whole: boolean } {
  const buffer = Buffer.allocUnsafe(maxBytes + 1);
  const length = readSync(file, buffer);
  return { bytes: buffer.subarray(0, Math.min(length, maxBytes)), whole: length <= maxBytes };
}

/** Spells out control, direction and zero-width characters, with which a text could look like another. */
export function visible(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

/** A Markdown code block that nothing in the text can close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** A slice that holds no half of a surrogate pair, which model providers refuse. */
export function sliceWhole(text: string, start: number, end?: number): string {
  return text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}

export function shorten(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${sliceWhole(text, 0, maxLength - 1)}…`;
}

/** "1 file", "1,200 files". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}
