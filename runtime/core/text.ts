import { isUtf8 } from "node:buffer";
import { readSync } from "node:fs";
import { createRequire } from "node:module";

/** What people save text in: Unicode, and what Windows uses in China, Taiwan, Japan, Korea, Russia and the West. */
const ENCODINGS = [
  ...["utf-8", "utf-16", "utf-16le", "utf-16be", "gb18030", "big5", "cp932", "cp949"],
  ...["windows-1251", "windows-1252"],
];
/** The detector's names, where the web has others. */
const LABELS: Readonly<Record<string, string>> = { cp932: "shift_jis", cp949: "euc-kr" };
const load = createRequire(import.meta.url);

/** The one function from bytes to text. Lines end in `\n`, and an incomplete last character is dropped. */
export function decodeText(bytes: Uint8Array, encoding: string = encodingOf(bytes)): string {
  // Unless it streams, Node 20 takes Windows-1252 for Latin-1, which has no €.
  const text = new TextDecoder(encoding).decode(bytes, { stream: true }).replace(/\r\n?/g, "\n");
  return text.includes("\0") && isPadded(bytes) ? text.replaceAll("\0", "") : text;
}

/** In lower case, as `TextDecoder` names it. */
export function encodingOf(bytes: Uint8Array): string {
  // The detector would say the same, and its tables take 50 MB.
  if (isUtf8(bytes) && (!bytes.includes(0) || isPadded(bytes))) return "utf-8";
  const { detect }: typeof import("jschardet") = load("jschardet");
  const { getEncoding }: typeof import("encoding-sniffer") = load("encoding-sniffer");
  const detected =
    detect(bytes, { detectEncodings: ENCODINGS }).encoding?.toLowerCase().replace("16-", "16") ?? "utf-8";
  // The detector does not say which way round a byte order mark is.
  return getEncoding(bytes, { maxBytes: 3, defaultEncoding: LABELS[detected] ?? detected }).toLowerCase();
}

/** A crash leaves a run of zero bytes in a log, and a database a stray one. UTF-16 and binary data have them throughout. */
function isPadded(bytes: Uint8Array): boolean {
  const [first = "", ...rest] = Buffer.from(bytes).toString("latin1").split(/\0+/);
  const text = first + rest.join("");
  return (
    first !== "" &&
    text.length >= rest.length * 30 &&
    !/(?![\t\n\r\f\x80-\x9f])\p{Cc}/u.test(text.replaceAll("\x1b", ""))
  );
}

/** A few undecodable bytes may be accents in an old encoding. Many of them, or a zero byte, mean binary data. */
export function looksBinary(text: string): boolean {
  const undecodable = text.split("\ufffd").length - 1;
  return text.startsWith("%PDF") || text.includes("\0") || undecodable > text.length / 10;
}

/** Three zero bytes hold a zero character even in UTF-16. This knows most binary files without loading the detector. */
export function isBinaryInAnyEncoding(bytes: Buffer): boolean {
  return bytes.includes("\0\0\0") && !isPadded(bytes);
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

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The source of a regular expression that matches just this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
