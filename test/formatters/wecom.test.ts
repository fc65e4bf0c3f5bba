import fc from "fast-check";
import { expect, test } from "vitest";
import { formatWecom } from "../../formatters/wecom.ts";
import { readMarkdown } from "../fakes/wecom/markdown.ts";
import { formatterProperties } from "./properties.ts";

function readMarkup(markup: string) {
  const reading = readMarkdown(markup);
  if (reading.pings.length > 0) throw new Error(`It pings: ${markup}`);
  return reading;
}

function readPlain(plain: string): string {
  const { text, styled, links, codeBlocks } = readMarkup(plain);
  if (styled || links.length + codeBlocks.length > 0) throw new Error(`It is not plain: ${plain}`);
  return text;
}

const markupOf = (markdown: string) => formatWecom(markdown)[0].markup;
const visible = (text: string) => text.replaceAll("\u200b", "");

formatterProperties({ name: "WeCom", format: formatWecom, readMarkup, readPlain });

test.each([
  ["**bold**, *italic*, ~~gone~~ and `code`", "**bold**, *italic*, ~~gone~~ and `code`"],
  ["# Title", "**Title**"],
  ["***both***", "**both**"],
  ["snake_case costs -5 & 3 < 4", "snake_case costs -5 & 3 < 4"],
  ["[wiki](https://x.io/a_(b))", "[wiki](https://x.io/a_%28b%29)"],
  ["7. seven\n   - inner", "7.\u00a0seven\n\u00a0\u00a0\u00a0\u00a0◦ inner"],
  ["``a ` b``", "``a ` b``"],
  ["~~~md\n```\n~~~", "````md\n```\n````"],
])("%j is written as %j", (markdown, markup) => {
  expect(markupOf(markdown)).toBe(markup);
});

test("bold that ends in Chinese punctuation is still bold", () => {
  const { text, styled } = readMarkup(markupOf("请**注意：**这是**「重点」**内容"));
  expect([visible(text), styled]).toEqual(["请注意：这是「重点」内容", true]);
});

test("no marker is left showing, whatever styles meet", () => {
  const word = fc.constantFrom("a", "字", "(b)", "。", "😀", "`c`", "[d](https://x.io)");
  const piece = fc
    .tuple(fc.constantFrom("", "**", "_", "~~"), word, fc.constantFrom("", " ", "字"))
    .map(([marker, text, gap]) => marker + text + marker + gap);
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const [{ markup, plain }] = formatWecom(pieces.join(""));
      const markers = (text: string) => text.replace(/[^*~`]/g, "");
      expect(markers(readMarkup(markup).text)).toBe(markers(readPlain(plain)));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  "<@all>",
  "`<@Max>`",
  "```\n<@Max>\n```",
  "&lt;@Max>",
  "<think>hidden</think>",
  "```\n<think>\n```",
])("%j neither pings nor folds away", (markdown) => {
  const [{ markup, plain }] = formatWecom(markdown);
  for (const text of [readMarkup(markup).text, readPlain(plain)]) expect(text).toMatch(/<\u200b(@|think)/);
});

test.each(["![chart](https://x.io/c.png)", "\\![chart](https://x.io/c.png)"])(
  "%j is a link, and no image that WeCom would fetch",
  (markdown) => {
    expect(readMarkup(markupOf(markdown)).links).toEqual(["https://x.io/c.png"]);
  },
);

test("a quote ends where it did", () => {
  expect(markupOf("- > quoted\n- after")).toContain("> quoted\n\n• after");
});

test("the limit is counted in bytes", () => {
  expect(formatWecom("字".repeat(6800))).toHaveLength(1);
  expect(formatWecom("字".repeat(6900))).toHaveLength(2);
});
