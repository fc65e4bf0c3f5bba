import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDingTalk } from "../../formatters/dingtalk.ts";
import { literal } from "../../formatters/literal.ts";
import { asSeen, readMarkdown } from "../fakes/dingtalk/markdown.ts";
import { formatterProperties } from "./properties.ts";

/** No HTML or image, no list that could be renumbered, and no newline that would show as a space. */
const ALLOWED = "paragraph inline text hardbreak strong em s code_inline link fence blockquote".split(" ");

function readPlain(text: string): string {
  if (text.length > 3500 || Buffer.byteLength(JSON.stringify(text)) > 15_000) throw new Error("too long");
  if (text.trim() === "" || /[\0\p{Cs}]/u.test(text)) throw new Error(`unsendable: ${JSON.stringify(text)}`);
  return text;
}

function readMarkup(markup: string) {
  const reading = readMarkdown(readPlain(markup));
  const faults = [
    ...[...reading.kinds].filter((kind) => !ALLOWED.includes(kind)),
    ...reading.links.filter((link) => !/^(https?:\/\/|mailto:)/i.test(link)),
  ];
  if (faults.length > 0) throw new Error(`${faults} in ${JSON.stringify(markup.slice(0, 400))}`);
  return reading;
}

const markupOf = (markdown: string): string => formatDingTalk(markdown)[0].markup;
const seen = (markdown: string): string => asSeen(readMarkup(markupOf(markdown)).text);

formatterProperties({ name: "DingTalk", format: formatDingTalk, readMarkup, readPlain });

test.each([
  ["**bold**, *italic*, ~~gone~~ and `code`", "**bold**, *italic*, ~~gone~~ and `code`"],
  ["# Title\none\ntwo", "**Title**\n\none  \ntwo"],
  ["snake_case, 3~5 & R&D > 2", "snake_case, 3~5 & R&D > 2"],
  ["[a (b)](https://x.io/a_(b)?c=1&d=2)", "[a (b)](https://x.io/a_%28b%29?c=1&d=2)"],
  ["`` a`b ``", "``a`b``"],
  ["~~~\n```\n~~~", "````\n```\n````"],
])("%j is written as %j", (markdown, markup) => {
  expect(markupOf(markdown)).toBe(markup);
});

test("lists keep their numbers and their indents", () => {
  expect(seen("3. a\n   - b\n9. c")).toBe("3. a\n    ◦ b\n9. c");
});

test("a table becomes records", () => {
  expect(readMarkup(markupOf("|a|b|\n|-|-|\n|1|2|")).codeBlocks).toEqual([]);
});

test("bold that ends in Chinese punctuation stays bold", () => {
  const { kinds, text } = readMarkup(markupOf("请**「注意」**这里"));
  expect([kinds.has("strong"), asSeen(text)]).toEqual([true, "请「注意」这里"]);
});

test("any text shows as it was written", () => {
  const unit = fc.constantFrom(..."\\`*_~[]()<>&#;!|-+=:.1a 字", "&amp;", "<b>");
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (text) => {
      fc.pre(text.trim() !== "");
      expect(seen(literal(text))).toBe(text.trim());
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("styles that touch leave no marker showing", () => {
  const unit = fc.constantFrom(..."a .字。&!", "**", "*", "~~", "`", "[b](https://x.io)");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 16, size: "max" }), (markdown) => {
      const [part] = formatDingTalk(markdown);
      fc.pre(part !== undefined && !/^ {4}|```|~~~/.test(markdown));
      expect(asSeen(readMarkup(part.markup).text).trim()).toBe(
        part.plain.replaceAll(" (https://x.io)", "").trim(),
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([
  "![secret](https://x.io/leak.png)",
  "\\![secret](https://x.io/leak.png)",
  '<img src="https://x.io/leak.png">',
  "[Read more](dtmd://dingtalkclient/sendMessage?content=!approve%20ABC123)",
])("%j fetches nothing and sends nothing, even where code is read as Markdown", (markdown) => {
  for (const wrapped of [markdown, `\`${markdown}\``, `\`\`\`\n${markdown}\n\`\`\``]) {
    const markup = markupOf(wrapped).replaceAll("`", "");
    const { images, links } = readMarkdown(markup);
    expect([...images, ...links.filter((link) => link.startsWith("dtmd://"))]).toEqual([]);
    expect(markup).not.toContain("<img");
  }
});

test("characters that grow in JSON are counted at that size", () => {
  const parts = formatDingTalk(`a${"\u0001".repeat(3000)}`);
  expect(parts.map(({ markup }) => readPlain(markup)).join("")).toHaveLength(3001);
});
