// `test/formatters/properties.ts` has Markdown's syntax. This has the rest of Unicode.
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDingTalk } from "../../formatters/dingtalk.ts";
import { formatDiscord } from "../../formatters/discord.ts";
import { formatFeishu } from "../../formatters/feishu.ts";
import { formatSlack } from "../../formatters/slack.ts";
import { formatTelegram } from "../../formatters/telegram.ts";
import { formatWechat } from "../../formatters/wechat.ts";
import { formatWecom } from "../../formatters/wecom.ts";
import { fuzzing, textOf } from "./fuzzing.ts";

const characters = (text: string) => text.length;
const bytes = (text: string) => Buffer.byteLength(text);

const runs = fc.tuple(
  fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.string({ unit: "grapheme", maxLength: 4 }),
    textOf(["é", "\u0301", "\u200d", "👩‍👩‍👧", "🇩🇪", "\u202e", "**", "`", "|", "\n", "\n> ", " ", "鑫"], 4),
  ),
  fc.oneof(fc.constant(1), fc.nat(1500)),
);
const texts = fc
  .array(runs, { maxLength: 4 })
  .map((runs) => runs.map(([text, count]) => text.repeat(count)).join(" 鑫"));

test.each([
  ["Telegram", formatTelegram, 4096, characters],
  ["Slack", formatSlack, 4000, bytes],
  ["Discord", formatDiscord, 2000, characters],
  ["Feishu", formatFeishu, 16_000, bytes],
  ["DingTalk", formatDingTalk, 3500, characters],
  ["WeChat", formatWechat, 4000, characters],
  ["WeCom", formatWecom, 20_480, bytes],
])("any characters reach %s whole and within its limit", (_, format, limit, sizeOf) => {
  const marksIn = (text: string) => text.split("鑫").length - 1;
  fc.assert(
    fc.property(texts, (text) => {
      const parts = format(text);
      for (const { markup, plain } of parts) {
        expect(markup.isWellFormed() && plain.isWellFormed() && !`${markup}${plain}`.includes("\0")).toBe(
          true,
        );
        expect(sizeOf(plain)).toBeLessThanOrEqual(limit);
      }
      for (const form of ["markup", "plain"])
        expect(marksIn(parts.map((part) => part[form]).join(""))).toBeGreaterThanOrEqual(marksIn(text));
    }),
    fuzzing(40),
  );
});
