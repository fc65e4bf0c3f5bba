import { describe, expect, test } from "vitest";
import type { Formatter } from "../../formatters/formatter.ts";
import { formatSlack } from "../../formatters/slack.ts";
import { formatTelegram } from "../../formatters/telegram.ts";
import { platforms, readAll } from "./readers.ts";

function markupOf(format: Formatter, markdown: string): string[] {
  return format(markdown).map((part) => part.markup);
}

describe("Telegram", () => {
  test.each([
    ["**a** *b* ~~c~~ `d`", "<b>a</b> <i>b</i> <s>c</s> <code>d</code>"],
    ["*a **b** c*", "<i>a <b>b</b> c</i>"],
    ["**注意：**请看", "<b>注意：</b>请看"],
    ["# Run `ls`\none\ntwo", "<b>Run </b><code>ls</code>\n\none\ntwo"],
    ["[`a` **b**](https://x.io/?p=1&q)", '<a href="https://x.io/?p=1&amp;q">a <b>b</b></a>'],
    ['[a](<https://x.io/" b>)', '<a href="https://x.io/%22%20b">a</a>'],
    ["![chart](https://x.io/c.png)", '<a href="https://x.io/c.png">chart</a>'],
    ["[Ann](tg://user?id=1)", "Ann (<code>tg://user?id=1</code>)"],
    ["[app](http://localhost:8080)", "app (http://localhost:8080)"],
    ["<tg-button>Yes</tg-button>", "&lt;tg-button&gt;Yes&lt;/tg-button&gt;"],
    ["```ts\na < b\n```", '<pre><code class="language-ts">a &lt; b</code></pre>'],
    ['```"><b>\nx\n```', '"&gt;&lt;b&gt;\n\n<pre>x</pre>'],
    ["> a\n> > b\nc", "<blockquote>a\n\n│ b</blockquote>\n\nc"],
    ["> a\n> ```\n> b\n> ```", "<blockquote>a</blockquote>\n\n<pre>b</pre>"],
  ])("%j", (markdown, html) => {
    expect(markupOf(formatTelegram, markdown)).toEqual([html]);
  });

  test("keeps every link of a message that has more than Telegram would", () => {
    const markdown = Array.from({ length: 150 }, (_, index) => `[a](https://x.io/${index})`).join(" ");
    const counts = markupOf(formatTelegram, markdown).map((html) => html.split("<a ").length - 1);
    expect(Math.max(...counts)).toBeLessThan(100);
    expect(counts.reduce((sum, count) => sum + count)).toBe(150);
  });

  test("counts the visible text, not its escapes", () => {
    expect(formatTelegram("&".repeat(4096))).toHaveLength(1);
    expect(formatTelegram("&".repeat(4097))).toHaveLength(2);
  });
});

describe("Slack", () => {
  test.each([
    ["**a** *b* ~~c~~ `d`", "*a* _b_ ~c~ `d`"],
    ["***a***, **b *c***", "*_a_*, *b _c_*"],
    ["# Title\n> a\n> b", "*Title*\n\n> a\n> b"],
    ["[a|b](https://x.io/?p=1&q=|) <https://x.io>", "<https://x.io/?p=1&amp;q=%7C|a|b> <https://x.io>"],
    ["[write](mailto:ann@x.io)", "<mailto:ann@x.io|write>"],
    ["```ts\na < *b*\n```", "```\na &lt; *b*\n```"],
    ["请**注意：**看", "请\u200b*注意：*\u200b看"],
    ["un**believ**able", "unbelievable"],
    ["snake_case, *.ts, ~5 min, 2*3*4, a ` b", "snake_case, *.ts, ~5 min, 2*3*4, a ` b"],
    ["edit __init__.py now", "edit `__init__.py` now"],
    ["\\*plain\\*", "`*plain*`"],
    ["*.ts is **typed**", "`*.ts` is *typed*"],
    ["https://x.io/_a_/b", "https://x.io/_a_/b"],
    ["``echo `date` ``", "``` echo `date`  ```"],
    ["\\`a\\`", "\u02cba\u02cb"],
    ["````\n```js\n````", "```\n`\u200b``js\n```"],
    ["\\> 5", "\u200b&gt; 5"],
  ])("%j", (markdown, mrkdwn) => {
    expect(markupOf(formatSlack, markdown)).toEqual([mrkdwn]);
  });

  test("counts bytes after escaping", () => {
    expect(formatSlack("&".repeat(800))).toHaveLength(1);
    expect(formatSlack("&".repeat(801))).toHaveLength(2);
    expect(formatSlack("字".repeat(1334))).toHaveLength(2);
  });
});

describe.each(platforms)("$name", (platform) => {
  const mentions = ["!channel", "!here|here", "!everyone", "!subteam^S1", "@U1", "#C1"];
  const disguises = ["<X>", "&lt;X&gt;", "\\<X>", "`<X>`", "```\n<X>\n```", "[a](X)", "[a](<X>)", "![](X)"];
  const insideLinks = ["[a><X](https://x.io)", "[a](https://x.io/><X>)", "[a](https://x.io '<X>')"];

  test.each([...disguises, ...insideLinks])("makes no mention of %j", (disguise) => {
    for (const mention of mentions) {
      for (const draft of [false, true]) {
        const parts = platform.format(disguise.replace("X", mention), { draft });
        expect(() => readAll(platform, parts)).not.toThrow();
      }
    }
  });

  test.each([
    ["[a](https://x.io)", true],
    ["see http://localhost/a", true],
    ["see example.com/a", true],
    ["see **example**.com", true],
    ["at 10.0.0.1", true],
    ["`notes.md`", true],
    ["Done. Version 1.2.3, e.g. in index.ts", false],
  ])("knows whether %j has links", (markdown, hasLinks) => {
    expect(platform.format(markdown)).toMatchObject([{ hasLinks }]);
  });
});
