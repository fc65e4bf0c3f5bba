import { describe, expect, test } from "vitest";
import { platforms, readAll } from "./readers.ts";

function numbered(count: number, make: (index: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

describe.each(platforms)("$name", (platform) => {
  const textsOf = (markdown: string): string[] =>
    platform.format(markdown).map((part) => platform.readMarkup(part.markup).text);

  test.each([
    ["blocks", "One. Two\nthree. Four", "\n\n"],
    ["list items", "• one\n    two", "\n"],
    ["lines", "One. Two three", "\n"],
    ["sentences", "One two three.", " "],
    ["Chinese sentences", "这是一句，完整的话。", ""],
    ["words", "seven", " "],
    ["graphemes", "👩‍👩‍👧", ""],
  ])("cuts between %s, and fills its parts", (_, unit, separator) => {
    const whole = numbered(1200, () => unit).join(separator);
    const texts = textsOf(whole.replaceAll("•", "-"));
    expect(texts.length).toBeGreaterThan(1);
    expect(texts.join(separator)).toBe(whole);
    for (const text of texts) expect(text.replaceAll(unit, "").trim()).toBe("");
    for (const text of texts.slice(0, -1)) expect(Buffer.byteLength(text)).toBeGreaterThan(3600);
  });

  test("cuts a 9,000-character code block at line ends, losing nothing", () => {
    const code = numbered(300, (index) => `  if (a < ${index} && b) say("😀");${index % 7 ? "" : "\n"}`).join(
      "\n",
    );
    const parts = platform.format(`\`\`\`js\n${code}\n\`\`\``);
    expect(code.length).toBeGreaterThan(9000);
    expect(parts.flatMap((part) => platform.readMarkup(part.markup).codeBlocks).join("\n")).toBe(code);
  });

  test("takes a heading along to the next part", () => {
    const texts = textsOf(`${"a ".repeat(1500)}\n\n# Heading\n\n${"b ".repeat(1500)}`);
    expect(texts.map((text) => text.slice(0, 10))).toEqual(["a a a a a ", "Heading\n\nb"]);
  });

  test("keeps a long address whole", () => {
    const address = `https://x.io/${"a".repeat(3500)}`;
    expect(textsOf(`${"word ".repeat(200)}[file](${address})`).at(-1)).toBe(`(${address})`);
  });

  test("reopens a quote, a style and a link", () => {
    const parts = platform.format(`> **[${"word ".repeat(2000)}end](https://x.io)**`);
    expect(parts.length).toBeGreaterThan(2);
    for (const { markup } of parts) {
      expect(markup).toMatch(/^<blockquote><b><a href="https:\/\/x.io">word|^> \*<https:\/\/x.io\|word/);
    }
  });

  test("repeats a table's header", () => {
    const rows = numbered(600, (index) => `|row ${index}|${index}|`);
    const texts = textsOf(["|Name|Count|", "|-|-|", ...rows].join("\n"));
    expect(texts.length).toBeGreaterThan(1);
    for (const text of texts) expect(text).toMatch(/^Name +Count\n-+ +-+\nrow /);
    expect(texts.join("\n").match(/row /g)).toHaveLength(600);
  });

  test.each([
    ["quote marks", ">".repeat(100_000)],
    ["brackets", "![".repeat(10_000)],
    ["nested styles", `${"*a **b ".repeat(5000)}c${" b** a*".repeat(5000)}`],
    ["one grapheme", `a${"\u{e0101}".repeat(20_000)}`],
    ["quotes that end at once", "> # a\nb\n".repeat(1000)],
    [
      "a wide header over short rows",
      `${"|title".repeat(2000)}\n${"|-".repeat(2000)}\n${"|a\n".repeat(5000)}`,
    ],
    ["many wide tables", `${"|title".repeat(200)}\n${"|-".repeat(200)}\n${"|\n".repeat(30)}\n`.repeat(10)],
    ["a long reference, often used", `${"[a] ".repeat(10_000)}\n\n[a]: https://x.io/${"b".repeat(900)}`],
  ])("stays valid and in proportion on %s", (_, markdown) => {
    const parts = platform.format(markdown);
    expect(readAll(platform, parts).plain.length).toBeLessThan(markdown.length * 3);
  });
});
