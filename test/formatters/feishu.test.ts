import fc from "fast-check";
import { expect, test } from "vitest";
import { formatFeishu } from "../../formatters/feishu.ts";
import { readMarkdown } from "../fakes/feishu/markdown.ts";
import { formatterProperties } from "./properties.ts";

/** All that the formatter means to make. A heading, a list, a table, a tag or a picture would be text misread. */
const INTENDED =
  /^(inline|text|softbreak|fence|code_inline|(paragraph|blockquote|strong|em|s|link)_(open|close))$/;

function readPlain(text: string): string {
  const request = JSON.stringify({ content: JSON.stringify({ text }) });
  const isSendable = Buffer.byteLength(request) < 20_000 && text.trim() && !/[\0\p{Cs}]|<at\b/iu.test(text);
  if (!isSendable) throw new Error(`unsendable: ${JSON.stringify(text.slice(0, 400))}`);
  return text;
}

function readMarkup(markup: string) {
  const reading = readMarkdown(readPlain(markup));
  const stray = reading.elements.find((kind) => !INTENDED.test(kind));
  if (stray) throw new Error(`${stray} in ${JSON.stringify(markup.slice(0, 400))}`);
  return reading;
}

const markupOf = (markdown: string) => formatFeishu(markdown)[0].markup;
const visible = (text: string) => text.replaceAll("\u200b", "").replaceAll("\u00a0", " ");

formatterProperties({ name: "Feishu", format: formatFeishu, readMarkup, readPlain });

test.each([
  ["**a** *b* ~~c~~ `d`", "**a** *b* ~~c~~ `d`"],
  ["# Title\n- one\n  - two", "**Title**\n\n• one\n&nbsp;&nbsp;&nbsp;&nbsp;◦ two"],
  ["3. three", "3&#46; three"],
  ["[a](https://x.io/a_(b)?c=1&d=2)", "[a](https://x.io/a_%28b%29?c=1&d=2)"],
  ["[Ada](mailto:ada@x.io)", "Ada (mailto:ada@x.io)"],
  ["std::DONE: at 12:30:45", "std:&#58;DONE: at 12:30:45"],
  ["~~~md\n```\n~~~", "````md\n```\n````"],
])("%j is %j", (markdown, markup) => {
  expect(markupOf(markdown)).toBe(markup);
});

test.each([
  "<at id=all></at>",
  '<AT user_id="all"></AT>',
  "&lt;at id=all&gt;&lt;/at&gt;",
  "`<at id=all></at>`",
  "```\n<at id=all></at>\n```",
  "[<at id=all></at>](https://x.io)",
])("%j pings nobody, and is still shown", (markdown) => {
  const [{ markup, plain }] = formatFeishu(markdown);
  for (const text of [readMarkup(markup).text, readPlain(plain)]) expect(visible(text)).toMatch(/<at .*all/i);
});

test("a picture becomes a link, also one that is made of an exclamation mark and a link", () => {
  const { links } = readMarkup(markupOf("![chart](https://x.io/a.png) wow\\![b](https://x.io/b)"));
  expect(links).toEqual(["https://x.io/a.png", "https://x.io/b"]);
});

test("bold holds beside Chinese punctuation", () => {
  const { text, elements } = readMarkup(markupOf("请看**「重点」**部分"));
  expect([visible(text), elements.includes("strong_open")]).toEqual(["请看「重点」部分", true]);
});

test("a quote does not take in the line after it", () => {
  expect(markupOf("- > said\n- next")).toContain("> said\n\n• next");
});

test("no marker is left showing, however styles touch and nest", () => {
  const unit = fc.constantFrom("*", "**", "~~", "`", "a", "字", "。", ".", " ", "[b](https://x.io)");
  const marks = (text: string) => text.replace(/[^*~`]/g, "");
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1, maxLength: 25, size: "max" }), (text) => {
      const [{ markup, plain }] = formatFeishu(`a ${text}`);
      expect(marks(readMarkup(markup).text), markup).toBe(marks(plain));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("the limit counts a quotation mark as the four bytes that it takes in a request", () => {
  expect([formatFeishu("a".repeat(8000)).length, formatFeishu('"'.repeat(8000)).length]).toEqual([1, 3]);
});
