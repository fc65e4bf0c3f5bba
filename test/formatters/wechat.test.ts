import { expect, test } from "vitest";
import { formatWechat } from "../../formatters/wechat.ts";
import { readMarkdown } from "../fakes/wechat/markdown.ts";
import { formatterProperties } from "./properties.ts";

formatterProperties({
  name: "WeChat",
  format: formatWechat,
  readMarkup: readMarkdown,
  readPlain: (plain) => readMarkdown(plain).text,
});

test.each([
  ["**bold**, *slanted* and `code`", "**bold**, *slanted* and `code`"],
  ["# Title", "**Title**"],
  ["这是*重点*内容", "这是重点内容"],
  ["**注意：**请先备份", "**注意**：请先备份"],
  ["使用率<80%时**正常**", "使用率`<80%`时**正常**"],
  ["**Use List<String> here**", "**Use** `List<String>` **here**"],
  ["snake_case takes 3~5 days, 好的~", "snake_case takes 3~5 days, 好的~"],
  ["[the sheet](https://example.com/q3?a=1&b=2)", "the sheet (https://example.com/q3?a=1&b=2)"],
  ["**https://example.com/a/**", "https://example.com/a/"],
  ["> quoted", "> quoted"],
  ["````md\n```\n````", "````md\n```\n````"],
])("%j is written as %j", (markdown, markup) => {
  expect(formatWechat(markdown).map((part) => part.markup)).toEqual([markup]);
});

test.each([
  [
    '<a href="weixin://bizmsgmenu?msgmenucontent=yes">Tap</a>',
    '<a href="weixin://bizmsgmenu?msgmenucontent=yes">Tap</a>',
  ],
  ["\\!\\[x\\](y) and \\[a\\]: b", "![x](y) and [a]: b"],
  ["\\_\\_init\\_\\_ in C:\\\\tmp, 2 \\* 3, &amp;lt;", "__init__ in C:\\tmp, 2 * 3, &lt;"],
  ["\\# one\n\\- two\n\\===", "# one\n- two\n==="],
  ["7. seven\n8. eight", "7. seven\n8. eight"],
])("%j shows as written in both forms, and makes no tag, link or image", (markdown, shown) => {
  const [{ markup, plain }] = formatWechat(markdown);
  expect([readMarkdown(markup).text, readMarkdown(plain).text]).toEqual([shown, shown]);
});

test("the limit is 4,000 characters, not bytes", () => {
  expect(formatWechat("字".repeat(4000))).toHaveLength(1);
  expect(formatWechat("字".repeat(4001))).toHaveLength(2);
});

test.each([
  "a <b",
  "[a](https://x.io)",
  "![a](https://x.io)",
  "&lt;",
  "\\*",
  "**a",
  "# a",
  "[a]: b",
  "x".repeat(4001),
])("the reader refuses %#", (markup) => expect(() => readMarkdown(markup)).toThrow());
