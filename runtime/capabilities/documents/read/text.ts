import { Refusal } from "../../../core/errors.ts";
import { isOldEncoding } from "../../../core/files/media-types.ts";
import { decodeText, grouped, looksBinary } from "../../../core/text.ts";
import type { Reading } from "./part.ts";

export const MAX_TEXT_BYTES = 20 * 1024 * 1024;

interface Decoded {
  readonly text: string;
  /** Set when the encoding had to be guessed. */
  readonly guess?: string;
}

export function plainText(head: Buffer, size: number): Reading {
  const { text, guess } = requireText(head, size);
  const notes = [guess, head.length < size && "Only the first 20 MB of a file can be read."];
  return { pieces: [{ text }], notes: notes.filter((note) => typeof note === "string") };
}

export function requireText(head: Buffer, size = head.length): Decoded {
  const decoded = textIn(head, head.length === size);
  if (decoded) return decoded;
  if (size === 0) return { text: "" };
  throw new Refusal(`it is no text file, PDF, .docx, .xlsx or .pptx (${grouped(size)} bytes)`);
}

/** Unicode, or what Windows saves in China and in the West. Undefined for anything else, and for nothing. */
export function textIn(bytes: Buffer, isWhole: boolean): Decoded | undefined {
  if (!isOldEncoding(bytes, isWhole)) {
    const text = decodeText(bytes);
    return text && !looksBinary(text) ? { text } : undefined;
  }
  const encoding = looksChinese(bytes) ? "GBK" : "Windows-1252";
  // Node 20 reads Windows-1252 as Latin-1, which has no €, unless it is streaming.
  const decoder = new TextDecoder(encoding === "GBK" ? "gb18030" : encoding);
  const text = decoder.decode(bytes, { stream: true }).replace(/\r\n?/g, "\n");
  if (looksBinary(text) || /(?![\t\n\f])\p{Cc}/u.test(text.slice(0, 4096))) return undefined;
  return {
    text,
    guess: `It is not Unicode, and was read as ${encoding}. If it looks garbled, ask for it in UTF-8.`,
  };
}

/** A Chinese character is two high bytes, whereas accented letters stand singly or within a Latin word. */
function looksChinese(bytes: Buffer): boolean {
  const start = Math.max(bytes.findIndex((byte) => byte > 0x7f) - 1, 0);
  const sample = bytes.toString("latin1", start, start + 65_536);
  const lengthOf = (pattern: RegExp): number => sample.match(pattern)?.join("").length ?? 0;
  const chinese = /[\x80-\xff]{4,}|(?<![a-zA-Z\x80-\xff])[\xa1-\xf7][\xa1-\xfe](?![a-z])/g;
  return lengthOf(chinese) > lengthOf(/[\x80-\xff]/g) * 0.7;
}
