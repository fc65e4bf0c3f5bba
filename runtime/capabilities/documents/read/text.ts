import { isUtf8 } from "node:buffer";
import { Refusal } from "../../../core/errors.ts";
import { decodeText, encodingOf, grouped, isBinaryInAnyEncoding, looksBinary } from "../../../core/text.ts";
import type { Reading } from "./part.ts";

export const MAX_TEXT_BYTES = 20 * 1024 * 1024;
const SNIFFED_BYTES = 4096;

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
  const decoded = textIn(head);
  if (decoded) return decoded;
  if (size === 0) return { text: "" };
  throw new Refusal(`it is neither text nor a kind of document that is read (${grouped(size)} bytes)`);
}

/** Undefined for binary data, and for nothing. */
export function textIn(bytes: Buffer): Decoded | undefined {
  const encoding = encodingOf(bytes);
  const text = decodeText(bytes, encoding);
  if (!text || looksBinary(text)) return undefined;
  if (encoding.startsWith("utf-")) return { text };
  if (/(?![\t\n\f])\p{Cc}/u.test(text.slice(0, 4096))) return undefined;
  const name = encoding === "gb18030" ? "GBK" : encoding.replace(/^w/, "W");
  return {
    text,
    guess: `It is not Unicode, and was read as ${name}. If it looks garbled, ask for it in UTF-8.`,
  };
}

/** For many files in a row. Binary data is known by its start, since decoding a whole photo takes a tenth of a second. */
export function textUnlessBinary(bytes: Buffer): string | undefined {
  const start = bytes.subarray(0, SNIFFED_BYTES);
  if (!isUtf8(bytes) && (isBinaryInAnyEncoding(start) || looksBinary(decodeText(start)))) return undefined;
  const text = decodeText(bytes);
  return looksBinary(text) ? undefined : text;
}
