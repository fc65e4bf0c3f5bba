import { expect, onTestFinished, test } from "vitest";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam } from "../support/team.ts";
import { call, contentOf, openWorkshop, write } from "../support/workshop.ts";

/** What is left of a message without its code, which stays as it is typed. */
const englishIn = ({ markup }) =>
  markup.replace(/<(code|pre)>.*?<\/\1>/gs, "").match(/[a-z]{2,} [a-z]{2,}/gi);

test.each(["!help", "!status", "!usage", "!model", "!new", "!stop", "!undo", "!run", "!approve", "/nope"])(
  "%s is answered in the channel's language",
  async (text) => {
    const team = await openTeam(startTelegram, { channel: { language: "zh-CN" } });
    const answer = await team.ask({ from: team.owner, text });
    expect([answer.text, englishIn(answer)]).toEqual([expect.stringMatching(/\p{Script=Han}/u), null]);
  },
);

test("a model's failure is told in Chinese, and the API keeps to English", async () => {
  const team = await openTeam(startTelegram, { config: { language: "中文" }, model: { apiKey: "wrong" } });
  expect((await team.ask({ from: team.member, text: "hi" })).text).toContain("不接受这个 API 密钥");
  await expect(team.api.call("removePerson", { who: team.address("1") })).rejects.toThrow("neither");
});

test("each reader of one approval gets it in the language of their own channel", async () => {
  const team = await openWorkshop({}, { channel: { language: "zh" } });
  const slack = await startSlack();
  onTestFinished(() => slack.close());
  const sam = slack.user("Sam");
  await team.reconfigure({
    channels: { ...team.config.channels, slack: { ...slack.settings, owners: [sam.id] } },
  });
  await expect.poll(() => slack.connected).toBe(true);

  await team.work({ from: team.guest, ...team.inGroup }, call("chat_post", { to: "Crew", text: "walrus" }));
  const card = team.platform.messages(team.platform.direct(team.owner)).at(-1);
  expect([englishIn(card), card.buttons[0]]).toEqual([null, "仅此一次"]);
  expect(card.text).toContain("“Crew”里的所有人会看到这条消息。");
  expect(slack.messages(slack.direct(sam))[0].text).toContain("Everyone in “Crew” will read this.");

  await team.ask({ from: team.owner, text: "这是什么？", quote: card });
  expect(team.model.requests.at(-1).raw, "a Chinese card is a card too").not.toContain("walrus");
  await team.stop();
});

test("a code typed on a Chinese keyboard decides", async () => {
  const team = await openWorkshop({ language: "zh" });
  await team.work({ from: team.member }, write("shared/a.md"));
  const [{ id }] = await team.pending();
  await team.ask({ from: team.owner, text: `！approve\u3000${id}` });

  expect(contentOf(team.shared, "a.md")).toBe("new");
  expect(team.direct(team.owner).slice(1)).toEqual([
    expect.stringMatching(/^已批准，处理人 Olga（仅此一次）：为 Max 写入/),
    `已批准 ${id}：仅此一次。`,
  ]);
});
