import { existsSync, renameSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { MINUTE_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { call, contentOf, openWorkshop, put } from "../support/workshop.ts";

const codeIn = ({ text }: { text: string }) => /!link (\w{8})/.exec(text)[1];

test("memory, files and history follow a person to another platform once both accounts have said yes", async () => {
  const slack = await startSlack();
  onTestFinished(() => slack.close());
  const team = await openWorkshop();
  await team.reconfigure({
    channels: { telegram: team.channel, slack: { ...slack.settings, pacing: false } },
  });
  await expect.poll(() => slack.connected).toBe(true);
  const [from, onSlack] = [team.member, slack.user("Maximilian")];
  const askOnSlack = async (text: string) => {
    const next = slack.next(slack.direct(onSlack));
    slack.say({ from: onSlack, text });
    const answer = await next;
    await team.settled();
    return answer;
  };
  await team.ask({ from, text: "/remember My bicycle is teal." });

  const code = codeIn(await team.ask({ from, text: "/link" }));
  expect((await askOnSlack(`!link ${code.toLowerCase()}`)).text).toContain(
    `Is Max (telegram:${from.id}) your own`,
  );
  const question = team.platform.messages(team.platform.direct(from)).at(-1);
  expect(question.text).toContain(`Is Maximilian (slack:${onSlack.id}) your own`);

  await askOnSlack(`!link yes ${code}`);
  expect((await askOnSlack(`!link yes ${code}`)).text, "one account's yes, twice").toContain(
    "Now say yes from",
  );
  team.platform.press(from, question, "Yes, that is me");
  await expect.poll(() => slack.messages().at(-1).text).toContain("Linked with Max");

  await askOnSlack("Which colour is my bicycle?");
  expect(team.model.requests.at(-1).question).toContain("teal");
  expect(await team.work({ from }, call("chat_search", { query: "colour" }))).toEqual([
    expect.stringContaining("Which colour is my bicycle?"),
  ]);

  await team.api.call("removePerson", { who: `slack:${onSlack.id}` });
  expect((await team.api.call("listPeople", {})).map(({ name }) => name)).not.toContain("Max");
});

test("a code links nobody when it is declined, expired, taken, or sent in a group", async () => {
  const team = await openWorkshop();
  const { owner, member, guest } = team;
  const ask = async (from, text: string) => (await team.ask({ from, text })).text;
  expect((await team.ask({ from: owner, ...team.inGroup, text: "/link" })).text).toContain("direct chat");
  expect(await ask(guest, "/link")).toContain("an account that I know");

  const code = codeIn(await team.ask({ from: owner, text: "/link" }));
  expect(await ask(owner, `/link ${code}`)).toContain("your other account");
  await ask(guest, `/link ${code}`);
  await ask(guest, `/link yes ${code}`);
  expect(await ask(member, `/link ${code}`)).toContain("wrong or has expired");
  expect(await ask(member, `/link yes ${code}`)).toContain("wrong or has expired");
  expect(await ask(owner, `/link no ${code}`)).toContain("not linked");
  expect(await ask(owner, `/link yes ${code}`)).toContain("wrong or has expired");

  const late = codeIn(await team.ask({ from: owner, text: "/link" }));
  team.clock.advance(10 * MINUTE_MS);
  expect(await ask(guest, `/link ${late}`)).toContain("wrong or has expired");
  expect((await team.api.call("listPeople", {})).flatMap(({ linked }) => linked)).toEqual([]);
});

test("an owner links two accounts without losing a file of either, and unlinks one", async () => {
  const team = await openWorkshop();
  const { member, guest } = team;
  await team.api.call("admitPerson", { who: team.address(guest.id) });
  for (const from of [member, guest]) {
    await team.ask({ from, text: "hello" });
    put(team.ownFolder(from), "notes/plan.md", from.name);
    put(team.ownMemory(from), "me.md", `${from.name} collects stamps.`);
  }
  const folders = [member, guest].map(team.ownFolder);
  const [who, other] = [member, guest].map(({ id }) => team.address(id));
  await team.api.call("linkAccounts", { who, other });

  const kept = team.ownFolder(member);
  expect(["plan.md", "plan-linked.md"].map((name) => contentOf(kept, `notes/${name}`)).sort()).toEqual([
    "Gus",
    "Max",
  ]);
  await expect
    .poll(async () => (await team.ask({ from: guest, text: "/memory stamps" })).text)
    .toMatch(/stamps.*stamps/s);
  await expect(team.api.call("linkAccounts", { who, other })).rejects.toThrow("linked already");

  // As after a crash between the link and the move.
  await team.stop();
  renameSync(
    kept,
    folders.find((folder) => folder !== kept),
  );
  await team.start();
  expect(folders.filter((folder) => existsSync(folder))).toEqual([kept]);

  await team.ask({ from: guest, text: "Do I collect stamps?" });
  expect(await team.api.call("unlinkAccount", { who: other })).toEqual({ accounts: [who] });
  await team.api.call("admitPerson", { who: other });
  await team.settled();
  await team.ask({ from: guest, text: "Do I collect stamps?" });
  expect(team.model.requests.at(-1).raw).not.toContain("Max collects");
});

test("the terminal shares an owner's memory once it is linked", async () => {
  const team = await openWorkshop();
  await team.ask({ from: team.owner, text: "/remember The safe is behind the fern." });
  await team.api.call("linkAccounts", { who: "local:owner", other: team.address(team.owner.id) });
  await expect.poll(() => team.api.call("searchMemory", { q: "safe" })).toMatchObject([{ author: "Olga" }]);
  await expect(team.api.call("removePerson", { who: team.address(team.owner.id) })).rejects.toThrow("unlink");
});
