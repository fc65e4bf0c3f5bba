import { describe, expect, test } from "vitest";
import { formatTelegram } from "../../formatters/telegram.ts";

function shown(markdown: string): string {
  return formatTelegram(markdown)
    .map((part) => part.plain)
    .join("\n");
}

test.each(["", " \n\t\r\n"])("gives no part for %j", (markdown) => {
  expect(formatTelegram(markdown)).toEqual([]);
});

test.each([
  "List<String> and vector<std::string>",
  "run git checkout <branch> or ssh <user@host.io>",
  "__init__.py, obj.__class__ and __main__",
  "2*3*4 and x**2 + y**2 and (a+b)*(c+d)*e",
  "src/**/*.ts and lib/**/*.js",
  String.raw`C:\Users\name\.ssh and \\server\share`,
  "https://x.io/_a_/b?c=1&copy;",
  "handlers[name](event)",
  'curl -s \\\n"quoted" -- (c) ...',
  "[Note]: something\n\nSee [Note].",
  "[1]: https://x.io/source",
  "#",
  "```",
  "&nbsp;",
])("shows %j as written", (markdown) => {
  expect(shown(markdown)).toBe(markdown);
});

describe("text that markdown-it would discard", () => {
  test.each([
    ['[a](https://x.io "Title")', "a (https://x.io) (Title)"],
    ["[a][1]\n\n[1]: https://x.io\n[1]: https://y.io", "a (https://x.io)\n\n[1]: https://y.io"],
    ["[![CI](https://x.io/b.svg)](https://x.io/ci)", "CI (https://x.io/b.svg) (https://x.io/ci)"],
    ['```js title="a.js"\nx\n```', 'title="a.js"\n\nx'],
    ["a\n\n```words\n```", "a\n\nwords"],
    ["|a|\n|-|\n|1|2|", "a\n-  -\n1  2"],
  ])("%j", (markdown, text) => {
    expect(shown(markdown)).toBe(text);
  });

  test.each(["> ", "- ", "1. > "])("lies under 200 of %j", (marker) => {
    expect(shown(`${marker.repeat(200)}deep\n\nafter`)).toMatch(/deep\n\nafter$/);
  });
});

describe("lists", () => {
  test.each([
    ["3. a\n4. b\n9. c", "3. a\n4. b\n9. c"],
    ["1. a\n1. b", "1. a\n2. b"],
    ["- a\n  more\n  - b\n    1) c", "• a\n    more\n    ◦ b\n        1) c"],
    ["- a\n\n- b", "• a\n\n• b"],
    ["- [ ] a\n- [x] b\n- \\[x] c", "☐ a\n☑ b\n• [x] c"],
    ["1. run\n   ```\n   ls\n   ```\n2. done", "1. run\nls\n2. done"],
  ])("%j", (markdown, text) => {
    expect(shown(markdown)).toBe(text);
  });
});

describe("tables", () => {
  test("align by the width of CJK and emoji", () => {
    expect(formatTelegram("|Name|Qty|\n|-|-:|\n|苹果汁|3|\n|👩‍👩‍👧|12|\n|`a|b`|4|")[0]?.markup).toBe(
      "<pre>Name    Qty\n------  ---\n苹果汁    3\n👩‍👩‍👧       12\na|b       4</pre>",
    );
  });

  test("become records when wide", () => {
    const long = "word ".repeat(12).trim();
    expect(formatTelegram(`|Name|Note|\n|-|-|\n|Ann|${long}|\n|Bo||`)[0]?.markup).toBe(
      `<b>Name: Ann</b>\nNote: ${long}\n\n<b>Name: Bo</b>\nNote: –`,
    );
  });

  test("keep the links and line breaks of their cells", () => {
    expect(shown("|A|B|\n|-|-|\n|[x](https://x.io)|1<br>2|")).toBe("A: x (https://x.io)\nB: 1\n2");
  });

  test("end where the prose resumes", () => {
    expect(shown("Before\n|a|\n|-|\n|1|\nAfter")).toBe("Before\n\na\n-\n1\n\nAfter");
  });
});
