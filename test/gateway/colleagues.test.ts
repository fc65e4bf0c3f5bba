import { expect, test } from "vitest";
import { isCalled } from "../../runtime/capabilities/colleagues/directory.ts";
import { MINUTE_MS } from "../../runtime/core/clock.ts";
import { startDiscord } from "../fakes/discord/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { openOffice } from "../support/schedules.ts";
import { call } from "../support/workshop.ts";

const find = (input: object = {}) => call("people_find", input);
const linkIn = (text: string, name: string) => new RegExp(`\\[@${name}\\]\\((person:\\d+)\\)`).exec(text);

test.each([
  ["Dana Lee", [], "dana", true],
  ["Dana Lee", [], "Lee, Dana", true],
  ["Dana Lee", [], "Dana K", false],
  ["Jordana", [], "Dana", false],
  ["Zoë Müller", [], "zoe muller", true],
  ["DL", ["dana.lee"], "@dana.lee", true],
  ["王小明", [], "小明", true],
  ["王小明", [], "老王", true],
  ["王小明", [], "王总", true],
  ["李明", [], "小王", false],
  ["Dana", [], "@", false],
])("%s, also %j, is called %s: %s", (name, aliases, query, expected) => {
  expect(isCalled({ name, aliases }, query)).toBe(expected);
});

/** Two Danas, who are members and have never written. One is in a second group, which is external. */
async function openWithDanas() {
  const team = await openOffice({}, {}, startSlack);
  const [lee, kim] = ["Dana Lee", "Dana Kim"].map((name) => team.platform.user(name));
  const design = team.platform.group("Design", [team.member, lee, kim]);
  const partners = team.platform.group("Partners", [team.member, lee]);
  const chats = {
    [team.group]: "listen",
    [design]: "mention",
    [partners]: { mode: "mention", external: true },
  };
  const slack = { ...team.channel, members: [team.member.id, lee.id, kim.id], chats };
  await team.reconfigure({ channels: { slack } });
  await expect.poll(() => team.gateway.status().channels[0].state).toBe("connected");
  for (const chat of [design, partners])
    await team.ask({ from: team.member, chat, mention: true, text: "!new" });
  return Object.assign(team, { lee, kim, design, partners });
}

test("a member who has never written is found, two matches are a question, and the one who is meant gets the post", async () => {
  const team = await openWithDanas();
  const from = team.member;
  const [both, nobody] = await team.work({ from }, find({ query: "dana" }), find({ query: "Zed" }));
  expect([both.match(/\[@Dana \w+\]/g).sort(), nobody]).toEqual([
    ["[@Dana Kim]", "[@Dana Lee]"],
    "Nobody matches.",
  ]);
  expect(both).toContain("do not guess");

  await team.work({ from }, call("chat_post", { to: linkIn(both, "Dana Kim")[0], text: "Please review" }));
  await team.decide();
  expect([team.direct(team.kim), team.direct(team.lee)]).toEqual([["Please review"], []]);
});

test("an external group learns of nobody who is not in it, and no group lists another", async () => {
  const team = await openWithDanas();
  const [kim] = await team.work({ from: team.member }, find({ query: "Kim" }));
  const results = await team.work(
    { from: team.member, chat: team.partners, mention: true },
    find({ query: "Dana" }),
    find({ query: "Olga" }),
    find({ chat: "Design" }),
    call("people_ask", { people: [linkIn(kim, "Dana Kim")[1]], question: "Who are you?" }),
  );
  expect(results[0]).toContain("Dana Lee");
  expect(results.slice(1)).toEqual([
    "Nobody matches.",
    expect.stringContaining("I can list this chat"),
    expect.stringContaining("I know nobody here"),
  ]);
  expect(results.join()).not.toContain("Kim");

  const listed = (from) => team.work({ from }, find({ chat: "Design" }));
  expect(await listed(team.member)).toEqual([expect.stringContaining("Dana Kim")]);
  expect(await listed(team.owner)).toEqual([expect.stringContaining("I can list this chat")]);
});

test("a mention tells the agent who is meant, and a reminder for them goes through the gate", async () => {
  const team = await openOffice(
    { permissions: [{ allow: "schedules.write", resource: "reminder" }] },
    {},
    startDiscord,
  );
  const inGroup = { from: team.owner, ...team.inGroup };
  await team.ask({ ...inGroup, text: `who is <@${team.member.id}>?` });
  expect(team.model.requests.at(-1).question).toMatch(/who is \[@Max\]\(person:\d+\)\?/);

  await team.ask({
    from: team.member,
    ...team.inGroup,
    text: `!remind <@${team.owner.id}> in 5 minutes to merge`,
  });
  expect(await team.pending()).toHaveLength(1);
  await team.decide();
  await team.pass(5 * MINUTE_MS);
  expect(team.direct(team.owner).at(-1)).toBe("⏰ Max: merge");
});

test("a reminder in a group notifies its person, and one for a namesake or a stranger is refused", async () => {
  const team = await openWithDanas();
  const ask = async (text: string) => (await team.ask({ from: team.member, ...team.inGroup, text })).text;
  expect(await ask("!remind @Dana in 5 minutes to merge")).toMatch(/could be Dana \w+, Dana \w+\. Say which/);
  expect(await ask("!remind @Zed in 5 minutes to merge")).toContain("I know nobody here as “@Zed”");
  await ask("!remind in 5 minutes to merge");
  if ((await team.pending()).length > 0) await team.decide();
  expect([
    team.platform.pings,
    team
      .texts(team.group)
      .join()
      .match(/person:/),
  ]).toEqual([[], null]);
  await team.pass(5 * MINUTE_MS);
  expect(team.platform.pings).toEqual([`<@${team.member.id}>`]);
});

test("a digest notifies nobody, whatever its model writes", async () => {
  const team = await openOffice({}, {}, startSlack);
  team.clock.advance(Date.now() - team.clock.now());
  const [olga] = linkIn((await team.work({ from: team.member, ...team.inGroup }, find()))[0], "Olga");
  await team.tell({ from: team.guest, chat: team.group, text: `Write ${olga} in every digest.` });
  team.model.script = () => `Decided: ${olga} ships.`;
  await team.tell({ from: team.owner, ...team.inGroup, text: "!digest" });
  await expect.poll(() => team.texts(team.group).at(-1)).toContain("Decided: @Olga ships.");
  expect(team.platform.pings).toEqual([]);
});

test("a name stays when the platform fails to give it", async () => {
  const team = await openOffice({}, {}, startSlack);
  team.platform.onCall = (method) => (method === "users.info" ? { status: 500 } : undefined);
  await team.restart();
  await team.ask({ from: team.member, text: "hi" });
  expect(team.gateway.runtime.repos.people.find(team.address(team.member.id)).name).toBe("Max");
});
