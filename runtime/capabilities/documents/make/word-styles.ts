import {
  AlignmentType,
  BorderStyle,
  type ILevelsOptions,
  type IStylesOptions,
  LevelFormat,
  ShadingType,
} from "docx";
import { COLORS, FONTS } from "./style.ts";

/** Lengths are in twentieths of a point, and font sizes in halves. */
export const INDENT = 400;
export const HAIRLINE = { style: BorderStyle.SINGLE, size: 4, color: COLORS.line };
export const MAX_LEVEL = 8;

export function shade(fill: string) {
  return { type: ShadingType.CLEAR, color: "auto", fill };
}

export function stylesFor(isChinese: boolean): IStylesOptions {
  const heading = (level: number, size: number, before: number) => ({
    run: { size, bold: true, color: level < 3 ? COLORS.accent : COLORS.ink },
    paragraph: { keepNext: true, keepLines: true, outlineLevel: level - 1, spacing: { before, after: 100 } },
  });
  const style = (name: string, run: object, paragraph: object) => ({
    id: name.replace(" ", ""),
    name,
    basedOn: "Normal",
    run,
    paragraph,
  });
  return {
    default: {
      document: {
        run: {
          font: { ascii: FONTS.text, hAnsi: FONTS.text, cs: FONTS.text, eastAsia: FONTS.chinese },
          size: isChinese ? 21 : 22,
          color: COLORS.ink,
          language: { eastAsia: "zh-CN" },
        },
        paragraph: { spacing: { after: 140, line: 276, lineRule: "auto" } },
      },
      title: {
        run: { size: 48, bold: true, color: COLORS.accent },
        paragraph: {
          spacing: { after: 280 },
          border: { bottom: { ...HAIRLINE, size: 12, color: COLORS.accent, space: 6 } },
        },
      },
      heading1: heading(1, 32, 360),
      heading2: heading(2, 26, 260),
      heading3: heading(3, 23, 200),
      heading4: heading(4, 22, 160),
      heading5: heading(5, 22, 160),
      heading6: heading(6, 22, 160),
      listParagraph: { paragraph: { spacing: { after: 70 } } },
      hyperlink: { run: { color: COLORS.link, underline: {} } },
    },
    paragraphStyles: [
      { id: "Normal", name: "Normal", quickFormat: true },
      style(
        "Quote",
        { color: COLORS.muted },
        {
          indent: { left: 280 },
          border: { left: { ...HAIRLINE, size: 18, space: 10 } },
        },
      ),
      style("Code", { font: FONTS.code, size: 19 }, { shading: shade(COLORS.tint), spacing: { line: 250 } }),
      style(
        "Caption",
        { size: 18, color: COLORS.muted },
        { alignment: AlignmentType.CENTER, spacing: { after: 220 } },
      ),
      style("Table Text", { size: 20 }, { spacing: { after: 0, line: 240 } }),
    ],
  };
}

/** With bullets, unless there is a number to start at. */
export function listLevels(start?: number): ILevelsOptions[] {
  return Array.from({ length: MAX_LEVEL + 1 }, (_, level) => ({
    level,
    start,
    format: start === undefined ? LevelFormat.BULLET : LevelFormat.DECIMAL,
    text: start === undefined ? (level % 2 === 0 ? "•" : "–") : `%${level + 1}.`,
    style: {
      paragraph: { indent: { left: INDENT * (level + 1), hanging: start === undefined ? 260 : 360 } },
    },
  }));
}
