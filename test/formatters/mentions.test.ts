import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDiscord } from "../../formatters/discord.ts";
import { formatFeishu } from "../../formatters/feishu.ts";
import { formatSlack } from "../../formatters/slack.ts";
import { formatTelegram } from "../../formatters/telegram.ts";
import { pingsIn as discordPings } from "../fakes/discord/content.ts";
import { readMarkdown } from "../fakes/feishu/markdown.ts";
import { pingsIn as slackPings } from "../fakes/slack/mrkdwn.ts";
import { render } from "../fakes/telegram/text.ts";

const people = new Map([[1, { id: "77", name: "Dana <@88> @other" }]]);
const MENTION = "[@Dana](person:1)";

/** What the fakes take for a ping. They share no code with the formatters. */
const PLATFORMS = [
  { name: "Slack", format: formatSlack, ping: "<@77>", pingsOf: ({ markup }) => slackPings(markup, false) },
  {
    name: "Discord",
    format: formatDiscord,
    ping: "<@77>",
    pingsOf: ({ markup, mentions: users }) =>
      discordPings({ content: markup, allowed_mentions: { parse: [], users } }),
  },
  {
    name: "Feishu",
    format: formatFeishu,
    ping: "<at id=77>",
    pingsOf: ({ markup }) => readMarkdown(markup).pings,
  },
  {
    name: "Telegram",
    format: formatTelegram,
    ping: "tg://user?id=77",
    pingsOf: ({ markup, plain }) => [...render(markup, "HTML").pings, ...render(plain, undefined).pings],
  },
];

const PIECES = [
  ...["<@77>", "<@88>", "<!here>", "<at id=88></at>", "@dana", "@", "everyone", "[x](tg://user?id=88)"],
  ...[
    "[@Far](person:2)",
    "[@Dana](person:)",
    "![@Dana](person:1)",
    "<person:1>",
    "[a]: person:1",
    "[a]",
    "\0",
    "&#0;",
  ],
  ...[
    "**",
    "*",
    "`",
    "```",
    "~~",
    "[",
    "]",
    "(",
    ")",
    "\\",
    "|",
    "> ",
    "- ",
    "\n",
    "\n\n",
    " ",
    "https://a.io/",
  ],
];
const texts = (more: string[]) =>
  fc.array(fc.constantFrom(...PIECES, ...more), { maxLength: 14 }).map((pieces) => pieces.join(""));

test.each(PLATFORMS)("on $name no text pings anyone but by the one syntax", ({ format, ping, pingsOf }) => {
  const pings = (text: string, options = {}) => format(text, { people, ...options }).flatMap(pingsOf);
  expect(pings(`Hi **${MENTION}**, see\n\n| Who |\n|---|\n| ${MENTION} |`)).toEqual([ping, ping]);
  expect(pings(`> ${MENTION}\n\n\`${MENTION}\`\n\n\`\`\`\n${MENTION}\n\`\`\``)).toEqual([]);

  const check = (more: string[], holds: (text: string) => void) =>
    fc.assert(fc.property(texts(more), holds), { seed: 1, numRuns: 1000 });
  // An escaped `!` makes a link of the image.
  check([], (text) => void (text.includes("\\![@") || expect(pings(text)).toEqual([])));
  check([MENTION], (text) => {
    expect(pings(text).filter((each) => each !== ping)).toEqual([]);
    expect(pings(text, { draft: true })).toEqual([]);
    expect(JSON.stringify(format(text, { people }))).not.toContain("\\u0000");
  });
});
