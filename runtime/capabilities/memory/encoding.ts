import { decodeText, encodingOf } from "../../core/text.ts";

const WESTERN = "windows-1252";
const MARK = "\ufeff";

/** False when some bytes are in an encoding that Foyer cannot write, and so would be lost by a save. */
export function survivesEditing(bytes: Buffer): boolean {
  return encode(rawTextOf(bytes), encodingOf(bytes)).equals(bytes);
}

/**
 * With the encoding, the byte order mark and the line ends that the file has now. A text that would
 * not be read back from that encoding is saved as UTF-8, with the mark by which Windows knows it.
 */
export function encodeLike(file: Buffer, text: string): Buffer {
  const raw = rawTextOf(file);
  const lines = withLineEndsOf(raw.replace(MARK, ""), text);
  const bytes = encode(raw.startsWith(MARK) ? MARK + lines : lines, encodingOf(file));
  return decodeText(bytes) === text ? bytes : Buffer.from(MARK + lines);
}

/** With its byte order mark and its own line ends. */
function rawTextOf(bytes: Buffer, encoding = encodingOf(bytes)): string {
  // Unless it streams, Node 20 takes Windows-1252 for Latin-1, which has no € and no curly quotes.
  return new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes, { stream: encoding === WESTERN });
}

/** A line that the file has keeps its own end, and a new one gets the commoner. */
function withLineEndsOf(raw: string, text: string): string {
  if (raw.includes("\r") && !raw.includes("\n")) return text.replaceAll("\n", "\r");
  const old = raw.split("\n").slice(0, -1);
  const usual = old.filter((line) => line.endsWith("\r")).length > old.length / 2 ? "\r" : "";
  const forms = new Map<string, string[]>(old.map((line) => [line.replace(/\r$/, ""), []]));
  for (const line of old.toReversed()) forms.get(line.replace(/\r$/, ""))?.push(line);

  const lines = text.split("\n");
  const last = lines.pop();
  return [...lines.map((line) => forms.get(line)?.pop() ?? line + usual), last].join("\n");
}

function encode(raw: string, encoding: string): Buffer {
  if (encoding === "utf-16le") return Buffer.from(raw, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(raw, "utf16le").swap16();
  if (encoding !== WESTERN) return Buffer.from(raw);
  const letters = rawTextOf(Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), WESTERN);
  return Buffer.from(Array.from(raw, (letter) => letters.indexOf(letter)));
}
