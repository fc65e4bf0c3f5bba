/** Between a memory file's bytes and its text, whose lines always end in `\n`. */
import { isUtf8 } from "node:buffer";
import { decodeText, encodingOf } from "../../core/text.ts";

const WESTERN = "windows-1252";
const MARK = "\ufeff";

export function textOf(bytes: Buffer): string {
  return decodeText(isWestern(bytes) ? Buffer.from(rawTextOf(bytes)) : bytes);
}

/** False when some bytes are in no known encoding, and so would be lost by a save. */
export function survivesEditing(bytes: Buffer): boolean {
  return encode(rawTextOf(bytes), encodingIn(bytes)).equals(bytes);
}

/**
 * With the encoding, the byte order mark and the commonest line end that the file has now. A text that would
 * not be read back from that encoding is saved as UTF-8, with the mark by which Windows knows it.
 */
export function encodeLike(file: Buffer, text: string): Buffer {
  const raw = rawTextOf(file);
  const lines = text.replaceAll("\n", lineEndOf(raw));
  const bytes = encode(raw.startsWith(MARK) ? MARK + lines : lines, encodingIn(file));
  return textOf(bytes) === text ? bytes : Buffer.from(MARK + lines);
}

/** Western Windows programs still save in their old encoding. It shows by accents that stand alone among letters. */
function isWestern(bytes: Buffer): boolean {
  return !isUtf8(bytes) && !bytes.includes(0) && !/[\x80-\xff]{4}/.test(bytes.toString("latin1"));
}

function encodingIn(bytes: Buffer): string {
  return isWestern(bytes) ? WESTERN : encodingOf(bytes);
}

function rawTextOf(bytes: Buffer, encoding = encodingIn(bytes)): string {
  // Unless it streams, Node 20 takes Windows-1252 for Latin-1, which has no € and no curly quotes.
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes, { stream: encoding === WESTERN });
}

function lineEndOf(raw: string): string {
  const ends: string[] = raw.match(/\r\n?|\n/g) ?? [];
  const count = (end: string): number => ends.filter((found) => found === end).length;
  return ["\n", "\r\n", "\r"].reduce((best, end) => (count(end) > count(best) ? end : best));
}

function encode(raw: string, encoding: string): Buffer {
  if (encoding === "utf-16le") return Buffer.from(raw, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(raw, "utf16le").swap16();
  if (encoding !== WESTERN) return Buffer.from(raw);
  const letters = rawTextOf(Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), WESTERN);
  return Buffer.from(Array.from(raw, (letter) => letters.indexOf(letter)));
}
