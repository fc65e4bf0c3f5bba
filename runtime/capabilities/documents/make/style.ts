/** The one look of all that Foyer makes, and the measures that layouts are estimated by. */
import { sum } from "../../../core/numbers.ts";
import { plainOf, type Table } from "./blocks.ts";

export const COLORS = {
  ink: "1F2937",
  muted: "667085",
  accent: "1F4E79",
  link: "1D63C4",
  line: "D5DAE1",
  tint: "F3F6FA",
  paper: "FFFFFF",
};

/** Named in the file and not embedded. A reader that lacks one takes its own nearest. */
export const FONTS = { text: "Calibri", chinese: "Microsoft YaHei", code: "Consolas" };

export interface Size {
  readonly width: number;
  readonly height: number;
}

const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\u{1f300}-\u{3ffff}]/gu;

export function hasChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

/** In Latin letters, of which a Chinese character is as wide as two. */
export function widthOf(text: string): number {
  return text.replace(WIDE, "xx").length;
}

/** How many lines a text takes, with an allowance for words that wrap whole. */
export function linesOf(text: string, width: number): number {
  const wrapped = (line: string): number =>
    Math.ceil(widthOf(line) / (widthOf(line) > width ? width * 0.92 : width));
  return text.split("\n").reduce((total, line) => total + Math.max(wrapped(line), 1), 0);
}

/** Without the characters that XML cannot hold, for which Office would call the file corrupt. */
export function printable(text: string): string {
  return text.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "");
}

/** Each column's share of a table that is `room` letters wide. Short columns stay whole, and long ones wrap. */
export function sharesOf({ rows, alignments }: Table, room: number): number[] {
  const wanted = alignments.map((_, column) => {
    const lines = rows.flatMap((row) => plainOf(row[column] ?? []).split("\n"));
    return lines.reduce((widest, line) => Math.max(widest, widthOf(line)), 2) + 5;
  });
  const within = (limit: number): number[] => wanted.map((width) => Math.min(width, limit));
  let limit = Math.ceil(room);
  while (limit > 1 && sum(within(limit)) > room) limit--;
  return within(limit).map((width) => width / sum(within(limit)));
}
