import { createCanvas, GlobalFonts, type SKRSContext2D } from "@napi-rs/canvas";
import { Refusal } from "../../../core/errors.ts";
import { pdfData } from "../pdf-data.ts";
import { COLORS } from "./blocks.ts";

/** Told apart with the common kinds of colour blindness too, as far as ten colours can be. */
const PALETTE = [
  "2F6DB5",
  "F0913A",
  "3AA692",
  "D1495B",
  "8466B8",
  "E3BE3F",
  "6DB9E4",
  "8C6A55",
  "E58FB6",
  "7D8793",
];
/** Preferred to whatever the host falls back on, which may be the Japanese forms of the same characters. */
const CHINESE_FONTS =
  '"Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei"';

export interface Area {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

interface Type {
  readonly size?: number;
  readonly bold?: boolean;
  readonly color?: string;
  readonly align?: "left" | "center" | "right";
  readonly maxWidth?: number;
}

// A server may have no font at all, so the Latin one is that which comes with PDF.js.
// Each weight has a name of its own, or the later would stand for both.
for (const weight of ["Regular", "Bold"])
  GlobalFonts.registerFromPath(`${pdfData("standard_fonts")}LiberationSans-${weight}.ttf`, `Chart ${weight}`);

export function colorAt(index: number): string {
  return `#${PALETTE[index % PALETTE.length]}`;
}

/** Writes on a chart. */
export class Pen {
  /** The size of ordinary labels. */
  readonly size = 14;

  constructor(readonly context: SKRSContext2D) {}

  /** A chart with empty boxes for its words is worse than none. */
  requireLetters(text: string): void {
    const probe = createCanvas(24, 24);
    const context = probe.getContext("2d");
    context.font = this.fontOf({ size: 20 });
    const drawn = (letter: string): string => {
      context.clearRect(0, 0, 24, 24);
      context.fillText(letter, 0, 20);
      return probe.data().toString("latin1");
    };
    const box = drawn("\u{10fffd}");
    const missing = [...new Set(text.match(/(?!\p{ASCII})\p{L}/gu))].find((letter) => drawn(letter) === box);
    if (missing) {
      throw new Refusal(
        `this server has no font to draw “${missing}” in a chart. An owner can install one (for Chinese on Debian: apt install fonts-noto-cjk). Until then, label charts in Latin letters`,
      );
    }
  }

  widthOf(text: string, type: Type = {}): number {
    this.context.font = this.fontOf(type);
    return this.context.measureText(text).width;
  }

  widest(texts: readonly string[], type: Type = {}): number {
    return Math.max(0, ...texts.map((text) => this.widthOf(text, type)));
  }

  /** `y` is the middle of the line. What is too wide ends in an ellipsis. */
  write(text: string, x: number, y: number, type: Type = {}): void {
    const { color = COLORS.ink, align = "left", maxWidth = Number.POSITIVE_INFINITY } = type;
    const letters = [...text.replace(/\s+/g, " ")];
    let shown = letters.join("");
    while (this.widthOf(shown, type) > maxWidth && letters.pop()) shown = `${letters.join("")}…`;
    Object.assign(this.context, { fillStyle: `#${color}`, textAlign: align, textBaseline: "middle" });
    this.context.fillText(shown, x, y);
  }

  /** A legend's entry: a patch of colour and its name. */
  key(index: number, name: string, x: number, y: number, maxWidth: number): void {
    const side = this.size * 0.8;
    this.context.fillStyle = colorAt(index);
    this.context.fillRect(x, y - side / 2, side, side);
    this.write(name, x + this.size * 1.2, y, { maxWidth });
  }

  private fontOf({ size = this.size, bold }: Type): string {
    return `${bold ? "bold" : "normal"} ${size}px "Chart ${bold ? "Bold" : "Regular"}", ${CHINESE_FONTS}`;
  }
}

/** With two decimals at most, unless that would leave too little of a small number. */
export function numeral(value: number): string {
  const whole = Math.trunc(Math.abs(value));
  const maximumSignificantDigits = whole > 0 ? Math.min(String(whole).length + 2, 21) : 3;
  return (value || 0).toLocaleString("en", { maximumSignificantDigits });
}
