/** A text as documents and slides are laid out from it. Lists and quotes are flat: each block knows its depth. */
import { sum } from "../../../core/text.ts";
import type { Chart } from "../inputs.ts";

export interface Span {
  /** "\n" alone breaks the line. */
  readonly text: string;
  readonly bold?: boolean;
  readonly italic?: boolean;
  readonly strike?: boolean;
  readonly code?: boolean;
  readonly link?: string;
}

export interface Paragraph {
  readonly kind: "paragraph";
  readonly spans: readonly Span[];
  /** How many lists it lies in. */
  readonly depth: number;
  /** Set on the paragraph that opens an item. */
  readonly item?: Item;
  readonly quoted?: boolean;
}

export interface Item {
  /** Tells one list from the next. */
  readonly list: number;
  /** Both are undefined in a list with bullets. */
  readonly start?: number;
  readonly number?: number;
}

export type Alignment = "left" | "center" | "right";
export type Row = readonly (readonly Span[])[];

export interface Table {
  readonly kind: "table";
  /** The header first. */
  readonly rows: readonly Row[];
  readonly alignments: readonly Alignment[];
}

export type Figure =
  | { readonly kind: "picture"; readonly path: string; readonly caption: string }
  | { readonly kind: "chart"; readonly chart: Chart };

export type Block =
  | Paragraph
  | Table
  | Figure
  | { readonly kind: "heading"; readonly level: number; readonly spans: readonly Span[] }
  | { readonly kind: "code"; readonly text: string }
  | { readonly kind: "rule" };

export function plainOf(spans: readonly Span[]): string {
  return spans.map(({ text }) => text).join("");
}

// The style of every document that Foyer makes, and the measures used to estimate layouts.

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
