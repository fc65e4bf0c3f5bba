import fc from "fast-check";
import { expect, test } from "vitest";
import { literal } from "../../formatters/literal.ts";
import { formatTelegram } from "../../formatters/telegram.ts";

test.each([
  "Ann O'Neil",
  "team_chat",
  "report-1.pdf",
  "R&D (Berlin)",
  "#general",
  "-100123",
  "a~b",
  "张三 😀",
])("leaves %j unchanged", (text) => {
  expect(literal(text)).toBe(text);
});

test("folds a text into one line", () => {
  expect(literal("    a\r\n\nb\u2028c\n")).toBe("a b c");
});

test("shows any text as written, wherever it stands in a line", () => {
  const symbols = fc.constantFrom(..."\\`*_~[]()<>&#!|-+=.:;/ 1aC字");
  const syntax = fc.constantFrom(
    "https://x.io/",
    "C:\\",
    "&amp;",
    "__init__",
    "1. ",
    "[a](b)",
    "<br>",
    "---",
  );
  const texts = fc.string({ unit: fc.oneof(symbols, symbols, syntax), minLength: 1, maxLength: 8 });
  const frames = fc.constantFrom(
    ["%", "%"],
    ["Hello % there", "Hello % there"],
    ["- %", "• %"],
    ["# %", "<b>%</b>"],
    ["Ask **%** now", "Ask <b>%</b> now"],
  );
  fc.assert(
    fc.property(texts, frames, (text, [markdown, html]) => {
      fc.pre(text.trim() !== "");
      const escaped = text.trim().replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
      const [part] = formatTelegram(markdown.replace("%", () => literal(text)));
      expect(part?.markup).toBe(html.replace("%", () => escaped));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
