import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatDiscord } from "../../formatters/discord.ts";
import { literal } from "../../formatters/literal.ts";
import { readMarkdown } from "../fakes/discord/markdown.ts";
import { formatterProperties } from "./properties.ts";

/** Throws at whatever Discord would refuse, preview, or show as other than text, a style or a link. */
function readMarkup(markup: string) {
  const reading = readMarkdown(markup);
  const faults = [...reading.specials, ...reading.previewed];
  if ([...markup].length > 2000) faults.push("too long");
  if (markup.trim() === "" || /[\0\p{Cs}]/u.test(markup)) faults.push("not sendable");
  if (faults.length > 0) throw new Error(`${faults} in ${JSON.stringify(markup.slice(0, 400))}`);
  return reading;
}

function readPlain(plain: string): string {
  const { text, styles, codeBlocks } = readMarkup(plain);
  if (styles.length + codeBlocks.length > 0) throw new Error(`styled: ${JSON.stringify(plain)}`);
  return text;
}

const markupOf = (markdown: string) => formatDiscord(markdown)[0].markup;
const visible = (text: string) => text.replaceAll("\u200b", "");

describe("properties", () =>
  formatterProperties({ name: "Discord", format: formatDiscord, readMarkup, readPlain }));

test.each([
  ["styles", "**bold**, _italic_, ~~gone~~ and `code`", "**bold**, *italic*, ~~gone~~ and `code`"],
  ["a style inside another", "**a *b* c**", "**a** ***b*** **c**"],
  ["styles that touch", "**a**_b_", "**a**\u200b*b*"],
  ["a heading", "# Plan", "**Plan**"],
  ["a list that keeps its numbers", "3. three\n4. four", "3\\. three\n4\\. four"],
  ["a quote", "> one\n>\n> two", "> one\n> \n> two"],
  ["a link", "[the sheet](https://example.com/a_(b))", "[the sheet](<https://example.com/a_%28b%29>)"],
  ["a bare address", "See https://example.com/a_b_c.", "See <https://example.com/a_b_c>."],
  [
    "a label that poses as an address",
    "[bank.com](https://evil.example)",
    "bank.com (<https://evil.example>)",
  ],
  ["a label that needs an escape", "[a_b](https://example.com)", "a\\_b (<https://example.com>)"],
  ["code with a backtick", "`` a`b ``", "`` a`b ``"],
  ["code that would end its style", "**run `a**b` now**", "**run** `a**b` **now**"],
  ["a code block", "```js\nlet a_b = '<@1>';\n```", "```js\nlet a_b = '<@1>';\n```"],
  ["a table", "| a | b |\n|---|--:|\n| x | 12 |", "```\na   b\n-  --\nx  12\n```"],
])("%s", (_, markdown, markup) => {
  expect(markupOf(markdown)).toBe(markup);
});

test.each([
  "@everyone and @here",
  "<@1> <@!1> <@&2> <#3> <t:4:R> <:wave:5> </ban:6>",
  "||hidden|| :smile: 12:30:45",
  "-# small print",
  ">>> the rest",
  "snake_case_name and C:\\Users\\*",
])("%s shows as it was written, in both forms", (text) => {
  const [{ markup, plain }] = formatDiscord(literal(text));
  expect([readMarkup(markup).text, readPlain(plain)]).toEqual([text, text]);
});

test("any symbols show as they were written, in any style", () => {
  const unit = fc.constantFrom(..."*_~|`\\<>[]()#-:@. a1", "@here", "https://x.io/");
  const marker = fc.constantFrom("", "*", "**", "***", "~~");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 12 }), marker, (symbols, mark) => {
      const [{ markup, plain }] = formatDiscord(`${mark}a ${literal(symbols)} z${mark}`);
      expect(visible(readMarkup(markup).text)).toBe(readPlain(plain));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("a fence inside code does not end its block", () => {
  const { codeBlocks } = readMarkup(markupOf("~~~\n```\n@everyone\n```\n~~~"));
  expect(codeBlocks.map(visible)).toEqual(["```\n@everyone\n```"]);
});

test("escapes count towards the 2,000 characters", () => {
  expect(formatDiscord("a".repeat(2000))).toHaveLength(1);
  expect(formatDiscord("a|".repeat(1000))).toHaveLength(2);
});
