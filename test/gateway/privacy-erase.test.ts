import { chmodSync, copyFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { HOUR_MS } from "../../runtime/core/clock.ts";
import { NEVER } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { textFile } from "../support/files.ts";
import { columnsWith, filesWith, storeOf, WORD } from "../support/privacy.ts";
import { openOffice } from "../support/schedules.ts";
import { openTeam, PLATFORMS } from "../support/team.ts";
import { call, contentOf, openWorkshop, put, write } from "../support/workshop.ts";

const NAME = "Yxgardt";

const erase = (team, user) => team.api.call("erasePerson", { who: team.address(user.id) });
const lines = (team) => storeOf(team).all("SELECT author, text, quote FROM messages");

/** A member who has put the word into every kind of record. */
async function withTalkativeMember(start) {
  const permissions = [
    { allow: "files.write", resource: "./*" },
    { allow: "chat.post" },
    { allow: "chat.read" },
  ];
  const team = await openWorkshop({ permissions }, { group: "listen" }, start);
  const { owner, guest, group, inGroup, platform, model } = team;
  // As in a database from before Foyer overwrote what it deletes.
  storeOf(team).get("PRAGMA secure_delete = OFF");
  const from = platform.user(NAME);
  await team.ask({ from, text: "let me in" });
  await team.api.call("admitPerson", { who: team.address(from.id) });
  await team.settled();
  const byJob = model.script;
  // It repeats the lines that it is shown. What a model takes from a file cannot be told from its own words.
  model.script = (request) =>
    /job \d+$/.test(request.question)
      ? byJob(request)
      : `Heard:\n${request.question.replace(/<file.*?<\/file>/gs, "")}`;

  await team.ask({ from, text: `my ${WORD} is private`, files: [textFile(`${WORD}.txt`, WORD)] });
  await team.ask({ from, text: `!remember I keep a ${WORD}` });
  await team.work({ from }, write(`${WORD}/a.md`, WORD), write(`${WORD}/a.md`, "later"));
  await team.work({ from }, call("chat_post", { to: team.address(group), text: `posted ${WORD}` }));
  await team.work({ from }, call("memory_save", { text: WORD, shared: true }));
  await team.decide();
  await team.ask({ from: owner, text: `!memory` });

  const overheard = await team.tell({ from, chat: group, text: `the ${WORD} is in the shed` });
  await team.tell({ from, chat: group, text: "a list", files: [textFile("list.txt", WORD)] });
  await team.tell({ from: guest, chat: group, text: "Gus was here", quote: overheard });
  await team.ask({ from: owner, ...inGroup, text: "what is new?" });
  await team.ask({ from, ...inGroup, text: `is the ${WORD} safe?` });
  await team.ask({ from, ...inGroup, text: `!remember the crew owns a ${WORD}` });
  await team.work({ from: owner }, call("chat_search", { query: "shed", chat: team.address(group) }));
  await team.work({ from: team.member }, call("memory_search", { query: "" }));
  await team.work({ from, ...inGroup }, write(`shared/${WORD}.md`, WORD.repeat(400)));

  const { runtime } = team.gateway;
  await runtime.recall.index.catchUp();
  await storeOf(team).write(() =>
    storeOf(team).run(
      "UPDATE conversations SET summary = ? WHERE id IN (SELECT conversation_id FROM steps WHERE instr(entry, ?))",
      WORD,
      WORD,
    ),
  );
  const id = runtime.repos.people.find(team.address(from.id)).personId;
  put(join(runtime.workspaces.root, "old", "memory/people", String(id)), "note.md", WORD);
  put(join(runtime.workspaces.root, "old", "files/people", String(id)), "locked/note.md", WORD);
  chmodSync(join(runtime.workspaces.root, "old", "files/people", String(id), "locked"), 0o500);
  storeOf(team).emptyLog();
  copyFileSync(storeOf(team).path, `${storeOf(team).path}.format-3.bak`);
  return Object.assign(team, { from });
}

test.each(PLATFORMS)(
  "on $name, an erased person's word and name are in no file and no later request",
  async ({ start }) => {
    const team = await withTalkativeMember(start);
    const { from, owner, member, inGroup, model } = team;
    expect(columnsWith(storeOf(team), WORD)).toEqual(
      expect.arrayContaining(
        `attachments.name audit.arguments audit.needs changes.before changes.label
       chat_index_data.block conversations.summary memory_index_data.block messages.text outbox.text
       steps.entry turns.call turns.result waits.request`.split(/\s+/),
      ),
    );
    const audited = await team.api.call("listAudit", { who: team.address(from.id) });

    expect(await erase(team, from)).toMatchObject({
      accounts: [{ name: NAME }],
      attachments: 2,
      memory_entries: 4,
      backups: ["foyer.db.format-3.bak"],
    });
    await team.settled();
    expect(columnsWith(storeOf(team), WORD)).toEqual([]);
    expect(filesWith(team.home.root, WORD)).toEqual([]);
    expect(filesWith(team.home.root, NAME)).toEqual([]);

    const asked = model.requests.length;
    for (const who of [{ from: owner }, { from: member }, { from: owner, ...inGroup }]) {
      const results = await team.work(
        who,
        call("chat_search", { query: "shed safe Gus" }),
        call("memory_search", { query: "" }),
      );
      expect(results).toHaveLength(2);
    }
    expect(model.requests.at(-1).raw).toContain("Gus was here");
    expect(model.requests.slice(asked).filter(({ raw }) => raw.includes(WORD))).toEqual([]);

    const redacted = await team.api.call("listAudit", { who: team.address(from.id) });
    expect(redacted.map(({ id }) => id)).toEqual(expect.arrayContaining(audited.map(({ id }) => id)));
    for (const row of redacted) expect(row.arguments).toEqual({ erased: true });
    expect(
      (await team.api.call("listAudit", { who: team.address(owner.id) })).at(-2).arguments,
    ).toHaveProperty("query", "shed");
    expect(await team.pending()).toEqual([]);
    expect(storeOf(team).all("PRAGMA foreign_key_check")).toEqual([]);
    expect((await team.ask({ from, text: "hello?" })).text).toContain("pairing code");
  },
);

test("an erasure that broke off halfway is finished by running it again", async () => {
  const team = await withTalkativeMember(startTelegram);
  const { runtime } = team.gateway;
  vi.spyOn(runtime.memory, "purge").mockRejectedValueOnce(new Error("The power failed."));
  await expect(erase(team, team.from)).rejects.toThrow("power");
  team.log.length = 0;
  await team.restart();
  expect(filesWith(team.home.root, WORD)).not.toEqual([]);

  await erase(team, team.from);
  expect(filesWith(team.home.root, WORD)).toEqual([]);
});

test("what is other people's stays, and a link is not followed", async () => {
  const team = await openWorkshop({}, { group: "listen" });
  const { owner, member, guest, group } = team;
  await team.ask({ from: owner, text: "my own secret" });
  await team.ask({ from: owner, text: "!remember shared: the office opens at nine" });
  await team.ask({ from: member, text: "hi" });
  const line = await team.tell({ from: guest, chat: group, text: "lunch at noon" });
  await team.tell({ from: owner, chat: group, text: "agreed", quote: line });
  await team.tell({ from: member, chat: group, text: "me too" });
  put(team.shared, "plan.md", "ours");
  put(team.ownFolder(member), "mine.md", "mine");
  symlinkSync(team.shared, join(team.ownFolder(member), "link"));

  await erase(team, member);
  expect(existsSync(team.ownFolder(member))).toBe(false);
  expect(contentOf(team.shared, "plan.md")).toBe("ours");
  expect(readFileSync(team.home.config, "utf8")).not.toContain(`"${member.id}"`);
  expect(lines(team).slice(-2)).toEqual([
    { author: "Gus", text: "lunch at noon", quote: null },
    { author: "Olga", text: "agreed", quote: '"Gus": lunch at noon' },
  ]);
  await team.ask({ from: owner, text: "when does the office open?" });
  expect(team.model.requests.at(-1).raw).toMatch(/my own secret.*opens at nine/s);
});

test("an entry that someone else has forgotten, and a file that came with a quote, go too", async () => {
  const team = await openWorkshop();
  const { owner, guest, member, group, inGroup } = team;
  await team.ask({ from: guest, ...inGroup, text: `!remember the ${WORD} needs water` });
  await team.ask({ from: member, ...inGroup, text: "!forget water" });
  await team.decide();
  const sent = await team
    .ask({ from: guest, ...inGroup, text: "see", files: [textFile("a.txt", WORD)] })
    .then(() => team.tell({ from: guest, chat: group, text: "again", files: [textFile("a.txt", WORD)] }));
  await team.ask({ from: owner, ...inGroup, text: "read it", quote: sent });
  expect(filesWith(team.home.root, WORD).filter((path) => path.includes("inbox"))).toHaveLength(2);

  await erase(team, guest);
  expect(columnsWith(storeOf(team), WORD)).toEqual([]);
  expect(filesWith(team.home.root, WORD)).toEqual([]);
});

test("Foyer's answer to someone else loses only the lines that name or repeat the person", async () => {
  const team = await openTeam(startTelegram, { group: "listen" });
  await team.tell({ from: team.guest, chat: team.group, text: "The boiler is broken again!" });
  team.model.script = () => "Gus has a complaint.\n> the **boiler** is broken again\nGusts are forecast.";
  await team.ask({ from: team.owner, chat: team.group, mention: true, text: "What did Gus say?" });
  await erase(team, team.guest);
  expect(lines(team).map(({ text }) => text)).toEqual([
    "What did Gus say?",
    "[erased]\n[erased]\nGusts are forecast.",
  ]);
});

test("a turn that holds their words is stopped, and its asker is told", async () => {
  const team = await openTeam(startTelegram, { group: "listen" });
  await team.tell({ from: team.guest, chat: team.group, text: WORD });
  team.model.script = () => NEVER;
  await team.tell({ from: team.owner, chat: team.group, mention: true, text: "well?" });
  await expect.poll(() => team.model.open).toBe(1);

  await erase(team, team.guest);
  await team.settled();
  expect(team.texts(team.group).at(-1)).toContain("Please ask again");
  await expect.poll(() => team.model.open).toBe(0);
  expect(filesWith(team.home.root, WORD)).toEqual([]);
});

test("a reply that could not be delivered goes too", async () => {
  const team = await openTeam(startTelegram);
  team.platform.onSend = () => "forbidden";
  await team.tell({ from: team.member, text: WORD });
  await team.settled();
  expect(team.gateway.status().undelivered).not.toEqual([]);
  await erase(team, team.member);
  expect(filesWith(team.home.root, WORD)).toEqual([]);
});

test("a thread does not bring their lines back, but what they say later is kept", async () => {
  const team = await openTeam(startSlack);
  const { owner, guest, group: chat, model } = team;
  const { id: thread } = await team.tell({ from: guest, chat, text: WORD });
  await team.ask({ from: owner, chat, thread, mention: true, text: "well?" });
  expect(model.requests.at(-1).raw).toContain(WORD);

  await erase(team, guest);
  await team.ask({ from: owner, chat, thread, mention: true, text: "and now?" });
  expect(model.requests.at(-1).raw).not.toContain(WORD);
  expect((await team.ask({ from: guest, chat, thread, mention: true, text: "I am back" })).text).toContain(
    "I am back",
  );
});

test("their schedules go too, with what those said and posted", async () => {
  const team = await openOffice();
  const from = team.member;
  team.model.script = ({ question }) => question.split("\n").at(-1);
  await team.ask({ from, text: `/schedules add hourly prompt: Repeat ${WORD}` });
  await team.ask({ from, ...team.inGroup, text: `/remind every hour to feed the ${WORD} its dinner` });
  await team.pass(HOUR_MS);
  expect([team.direct(from).at(-1), team.texts(team.group).at(-1)]).toEqual([
    expect.stringContaining(WORD),
    expect.stringContaining(WORD),
  ]);

  await erase(team, from);
  await team.settled();
  expect(filesWith(team.home.root, WORD), String(columnsWith(storeOf(team), WORD))).toEqual([]);
  expect(team.log.join()).not.toContain(WORD);
});

test("all of a person's linked accounts are erased", async () => {
  const team = await openTeam(startTelegram);
  const second = team.platform.user("Max at home");
  await team.api.call("linkAccounts", { who: team.address(team.member.id), other: team.address(second.id) });
  await team.ask({ from: second, text: WORD });
  expect((await erase(team, team.member)).accounts).toHaveLength(2);
  expect(filesWith(team.home.root, WORD)).toEqual([]);
});

test("a stranger, someone removed and someone on an open channel can be erased; nobody cannot", async () => {
  const team = await openTeam(startTelegram);
  await team.ask({ from: team.owner, text: "hi" });
  const stranger = team.platform.user(NAME);
  const [code] = /\b[A-Z\d]{6}\b/.exec((await team.ask({ from: stranger, text: "hi" })).text);
  await team.api.call("erasePerson", { who: code });
  expect(filesWith(team.home.root, NAME)).toEqual([]);

  await team.ask({ from: team.member, text: WORD });
  await team.api.call("removePerson", { who: team.address(team.member.id) });
  expect(await erase(team, team.member)).toMatchObject({ messages: 2, keeps_role: false });
  expect(await erase(team, team.member)).toMatchObject({ messages: 0 });

  await team.reconfigure({ channels: { telegram: { ...team.channel, members: "*" } } });
  await team.ask({ from: team.guest, text: WORD });
  expect(await erase(team, team.guest)).toMatchObject({ messages: 2, keeps_role: true });
  expect(filesWith(team.home.root, WORD)).toEqual([]);

  await expect(erase(team, { id: "404404" })).rejects.toMatchObject({ status: 404 });
  await expect(team.api.call("erasePerson", { who: "irc:1" })).rejects.toThrow("CHANNEL:ID");
});
