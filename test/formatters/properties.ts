import { tests as specExamples, text as specText } from "commonmark-spec";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzzing } from "../fuzz/fuzzing.ts";
import { readAll } from "./readers.ts";

/** Stands for a word, which `withWords` makes unique so that its loss can be seen. */
const WORD = "§";

const fragments = fc.constantFrom(
  ...[" § ", " § ", "§", " ", "\n", "\n", "\n\n", "\r\n", "\t", "    ", "字。", "😀", "\ud83d", "\0"],
  ...["*", "**", "_", "__", "~", "~~", "`", "``", "\\", "[", "]", "(", ")", "<", ">", "&", "|", '"', "!"],
  ...["\n# ", "\n> ", "\n- ", "\n  - ", "\n7. ", "\n- [x] ", "\n---\n", "\n```\n", "\n~~~js §\n"],
  ...["\n|§|§|\n|-|-:|\n", "|§|§|§|\n", "\n\n[§]: https://x.io/§\n", "https://x.io/§", "&lt;", "&#10;"],
  ...[
    "[§](https://x.io/§)",
    '![§](https://x.io/§ "§")',
    "[§](tg://§)",
    "](https://x.io)",
    "<!channel>",
    "<@U1>",
  ],
);

const shortTexts = fc.string({ unit: fragments, maxLength: 30, size: "max" });
const longTexts = fc
  .array(fc.tuple(fc.string({ unit: fragments, maxLength: 6 }), fc.integer({ min: 1, max: 250 })), {
    maxLength: 6,
  })
  .map((runs) => runs.map(([text, count]) => text.repeat(count)).join(""));

function withWords(template: string): string {
  let count = 0;
  return template.replaceAll(WORD, () => `w${count++}é`);
}

function missingWords(markdown: string, shown: string): string[] {
  // Text without spaces is cut inside a word, and the plain form may put an address or a quote mark there.
  const rejoined = shown.replace(/( \(https:\S*\))?\n(> )?/g, "");
  const found = new Set(`${shown} ${rejoined}`.match(/w\d+é/g));
  return (markdown.match(/w\d+é/g) ?? []).filter((word) => !found.has(word));
}

/** The letters that `shown` has fewer of than `expected`. */
function missingLetters(expected: string, shown: string): string {
  const spare = new Map<string, number>();
  for (const letter of shown) spare.set(letter, (spare.get(letter) ?? 0) + 1);
  const missing = (expected.match(/\p{L}/gu) ?? []).filter((letter) => {
    spare.set(letter, (spare.get(letter) ?? 0) - 1);
    return (spare.get(letter) ?? 0) < 0;
  });
  return missing.join("");
}

/** What holds for every dialect. `platform` has the formatter, and readers of its two forms as in `readers.ts`. */
export function formatterProperties(platform) {
  test.each([
    ["short", shortTexts, 1000],
    ["long", longTexts, 40],
  ])("%s Markdown gives valid parts within the limit, with every word", (_, texts, numRuns) => {
    fc.assert(
      fc.property(texts.map(withWords), (markdown) => {
        const parts = platform.format(markdown);
        const { markup, plain } = readAll(platform, parts);
        expect(parts.length > 0).toBe(markdown.trim() !== "");
        expect([missingWords(markdown, markup), missingWords(markdown, plain)]).toEqual([[], []]);
      }),
      fuzzing(numRuns),
    );
  });

  test("a draft is valid and has no link", () => {
    fc.assert(
      fc.property(shortTexts.map(withWords), (markdown) => {
        const parts = platform.format(markdown, { draft: true });
        const { markup, plain } = readAll(platform, parts);
        expect(markup + plain).not.toMatch(/:\/\/|x\.io/);
        expect(parts.some((part) => part.hasLinks)).toBe(false);
      }),
      fuzzing(500),
    );
  });

  test("any code comes through exactly", () => {
    const unit = fc.oneof(fc.constantFrom(..."<>&*_\\ \t😀字a"), fc.constantFrom("&amp;", "<!here>", "\n"));
    fc.assert(
      fc.property(fc.string({ unit }), fc.integer({ min: 1, max: 600 }), (snippet, count) => {
        const code = `${`x${snippet}\n`.repeat(count)}end`;
        const parts = platform.format(`~~~\n${code}\n~~~`);
        expect(parts.flatMap((part) => platform.readMarkup(part.markup).codeBlocks).join("\n")).toBe(code);
      }),
      fuzzing(40),
    );
  });

  test("every CommonMark example gives valid parts with the text that the standard shows", () => {
    for (const { markdown, html, number } of specExamples) {
      const parts = platform.format(markdown.replaceAll("→", "\t"));
      const { markup, plain } = readAll(platform, parts);
      // Inside raw HTML the standard shows a fence's language as text.
      const expected = html.replace(/<[^>]*>|&\w+;|``` \w+/g, "");
      const missing = missingLetters(expected, markup) + missingLetters(expected, plain);
      expect({ number, missing, parts: parts.length }).toEqual({ number, missing: "", parts: 1 });
    }
  });

  test("the whole CommonMark standard gives valid parts, and the same ones each time", () => {
    const parts = platform.format(specText);
    expect(() => readAll(platform, parts)).not.toThrow();
    expect(platform.format(specText)).toEqual(parts);
  });
}
