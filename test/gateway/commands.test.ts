import { expect, test } from "vitest";
import { NEVER } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam } from "../support/team.ts";

test.each(["/help", "!help", "/HELP", "！help", "`!help`", "/start"])(
  "%s lists the commands with no model call",
  async (text) => {
    const team = await openTeam(startTelegram);
    const help = (await team.ask({ from: team.member, text })).text;

    for (const name of ["help", "status", "new", "stop", "model", "usage"])
      expect(help).toContain(`/${name}`);
    expect(help).not.toContain("/claim");
    expect(team.model.requests).toEqual([]);
  },
);

test.each(["/etc/hosts is odd", "!important", "/tmp is full", "/new\nYork is big"])(
  "%j is no command",
  async (text) => {
    const team = await openTeam(startTelegram);
    await team.ask({ from: team.member, text });
    expect(team.model.requests[0].question).toBe(text);
  },
);

test("an unknown command is named in a direct chat, and left to other bots in a group", async () => {
  const team = await openTeam(startTelegram);
  await team.tell({ from: team.member, chat: team.group, text: "/roll" });
  await team.tell({ from: team.member, chat: team.group, text: "/help@another_bot" });
  expect((await team.ask({ from: team.member, text: "/halp" })).text).toContain("no command /halp");
  expect(team.texts(team.group)).toEqual([]);
});

test("/status tells of the installation only in an owner's direct chat", async () => {
  const team = await openTeam(startTelegram);
  expect((await team.ask({ from: team.owner, text: "/status" })).text).toMatch(
    /You: owner.*main \(fake-model\).*telegram: connected/s,
  );
  expect((await team.ask({ from: team.owner, chat: team.group, text: "/status" })).text).toMatch(
    /This group: mention, internal(?!.*connected)/s,
  );
  expect((await team.ask({ from: team.member, text: "/status" })).text).not.toContain("connected");
});

test("/new forgets the conversation, which can still be searched", async () => {
  const team = await openTeam(startTelegram);
  await team.ask({ from: team.member, text: "the code word is heron" });
  await team.ask({ from: team.member, text: "/new" });
  team.model.script = ({ results }) =>
    results[0] ?? { calls: [{ name: "chat_search", input: { query: "code word" } }] };

  expect((await team.ask({ from: team.member, text: "what was the code word?" })).text).toContain(
    '"Max": the code word is heron',
  );
  expect(team.model.requests[1].raw).not.toContain("heron");
});

test.each(["/stop", "/new"])("%s frees a chat whose model is silent, and ends the request", async (text) => {
  const team = await openTeam(startTelegram);
  team.model.script = ({ question }) => (question === "hang" ? NEVER : "back again");
  await team.tell({ from: team.member, text: "hang" });
  await expect.poll(() => team.model.open).toBe(1);

  expect((await team.ask({ from: team.member, text })).text).toContain("Stopped");
  await expect.poll(() => team.model.open).toBe(0);
  expect((await team.ask({ from: team.member, text: "and now?" })).text).toBe("back again");
});

test("in a group, a turn is stopped by its asker or an owner, from the top level too", async () => {
  const team = await openTeam(startSlack);
  team.model.script = () => NEVER;
  await team.tell({ from: team.member, chat: team.group, mention: true, text: "hang" });

  await team.tell({ from: team.guest, chat: team.group, text: "!stop" });
  await expect.poll(() => team.texts(team.group)).toEqual(["Only the asker or an owner can stop that."]);
  expect((await team.ask({ from: team.owner, chat: team.group, text: "!stop" })).text).toBe("Stopped.");
  expect((await team.ask({ from: team.owner, chat: team.group, text: "!stop" })).text).toBe(
    "Nothing is running here.",
  );
});

test("/model chooses for one chat and its threads, and a guest cannot", async () => {
  const team = await openTeam(startSlack);
  await team.reconfigure({
    models: { ...team.config.models, Fast: { ...team.model.settings(), model: "fake-fast" } },
  });
  const inGroup = { chat: team.group, mention: true };

  expect((await team.ask({ ...inGroup, from: team.guest, text: "!model fast" })).text).toContain(
    "Only a member",
  );
  expect((await team.ask({ ...inGroup, from: team.member, text: "!model slow" })).text).toContain(
    "Choose from: main, Fast",
  );
  await team.ask({ ...inGroup, from: team.member, text: "!model fast" });
  expect((await team.ask({ ...inGroup, from: team.guest, text: "!model" })).text).toContain(
    "Fast: fake-fast (in use here)",
  );

  await team.ask({ ...inGroup, from: team.guest, text: "hi" });
  await team.ask({ from: team.member, text: "hi" });
  await team.ask({ ...inGroup, from: team.member, text: "!model default" });
  await team.ask({ ...inGroup, from: team.guest, text: "hi" });
  expect(team.model.requests.map((request) => request.model)).toEqual([
    "fake-fast",
    "fake-model",
    "fake-model",
  ]);
});

test("/usage counts each person's and each group's tokens", async () => {
  const team = await openTeam(startTelegram);
  await team.ask({ from: team.member, text: "one" });
  await team.ask({ from: team.member, chat: team.group, mention: true, text: "two" });
  await team.ask({ from: team.guest, chat: team.group, mention: true, text: "three" });
  const outputs = async (said) =>
    (await team.ask({ ...said, text: "/usage" })).text.match(/(?<=24 hours: .* )\d+(?= out)/g);

  expect(await outputs({ from: team.member })).toEqual(["14"]);
  expect(await outputs({ from: team.member, chat: team.group })).toEqual(["14", "7"]);
  expect(await outputs({ from: team.owner })).toEqual(["0", "21"]);
});

test("a flood gets one refusal, other people are served, and /stop still works", async () => {
  const team = await openTeam(startTelegram, { config: { limits: { messagesPerMinute: 5 } } });
  team.model.script = ({ question }) => (question === "hi" ? "hello" : NEVER);
  for (let index = 0; index < 40; index++) team.platform.say({ from: team.member, text: `spam ${index}` });
  await team.tell({ from: team.owner, text: "hi" });
  await expect.poll(() => team.direct(team.owner)).toEqual(["hello"]);

  await team.tell({ from: team.member, text: "/stop" });
  await team.settled();
  expect(team.direct(team.member)).toEqual([
    expect.stringContaining("more than 5 messages in a minute"),
    "Stopped.",
  ]);
  expect(JSON.stringify(team.model.requests)).not.toContain("spam 5");
});

test("a backlog that was sent slowly is no flood, although it arrives at once", async () => {
  const team = await openTeam(startTelegram, { config: { limits: { messagesPerMinute: 2 } } });
  await team.ask({ from: team.member, text: "/new" });
  const from = { id: Number(team.member.id), first_name: "Max" };
  for (let index = 0; index < 6; index++) {
    team.platform.push({
      message: {
        message_id: 100 + index,
        date: index * 40,
        from,
        chat: { ...from, type: "private" },
        text: `note ${index}`,
      },
    });
  }
  await expect
    .poll(() =>
      team
        .direct(team.member)
        .join()
        .match(/note \d/g),
    )
    .toHaveLength(6);
});

test("an oversized message is refused with the limit", async () => {
  const team = await openTeam(startTelegram, { config: { limits: { messageCharacters: 1000 } } });
  expect((await team.ask({ from: team.member, text: "x".repeat(1001) })).text).toContain(
    "1,001 characters, and I take 1,000",
  );
  expect(team.model.requests).toEqual([]);
});
