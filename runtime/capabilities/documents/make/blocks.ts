/** A text as documents and slides are laid out from it. Lists and quotes are flat: each block knows its depth. */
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
