import { describe, expect, test } from "vitest";
import { formatTelegram } from "../../formatters/telegram.ts";
import { platforms, readAll } from "./readers.ts";

test.each([
  ["a **bold", "a <b>bold</b>"],
  ["a **bold *both ", "a <b>bold <i>both</i></b>"],
  ["a **bold*", "a <b>bold</b>"],
  ["a **", "a"],
  ["a `co*de", "a <code>co*de</code>"],
  ["a `", "a"],
  ["a `done`", "a <code>done</code>"],
  ["2 * 3 and *.ts and snake_case", "2 * 3 and *.ts and snake_case"],
  ["see [the do", "see the do"],
  ["see [the docs](https://x.i", "see the docs"],
  ["see [the docs](https://x.io)", "see the docs"],
  ["text\n-", "text"],
  ["```\n**code\n``", "<pre>**code</pre>"],
])("tidies the draft %j", (markdown, markup) => {
  expect(formatTelegram(markdown, { draft: true })).toMatchObject([{ markup }]);
});

describe.each(platforms)("$name", (platform) => {
  const reply = [
    "<!channel> [a](https://leak.io/1) <https://leak.io/2> ![](https://leak.io/3) leak**.io**/4",
    "`http://10.0.0.1/5` [b][ref] www.leak.io\n\n|leak.io|\n|-|\n|leak&#46;io|",
    "```\ncurl https://leak.io/6\n```\n\n[ref]: https://leak.io/7",
  ].join("\n");

  test("has nothing to ping or fetch at any point of a stream", () => {
    for (let length = 1; length <= reply.length; length++) {
      const parts = platform.format(reply.slice(0, length), { draft: true });
      const { markup, plain } = readAll(platform, parts);
      expect(markup + plain).not.toMatch(/:\/\/|leak\.io|10\.0\.0\.1/);
      expect(parts).toMatchObject([{ hasLinks: false }]);
    }
  });
});
