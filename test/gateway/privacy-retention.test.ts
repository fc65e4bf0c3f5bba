import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS } from "../../runtime/core/clock.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { savedFiles, textFile } from "../support/files.ts";
import { columnsWith, filesWith, storeOf, WORD } from "../support/privacy.ts";
import { swept } from "../support/retention.ts";
import { gate, openTeam } from "../support/team.ts";
import { contentOf, openWorkshop, put, write } from "../support/workshop.ts";

const retention = { messageDays: 30 };
const texts = (team) =>
  storeOf(team)
    .all("SELECT text FROM messages")
    .map(({ text }) => text);

/** Makes everything so far look older. The fake platforms date their messages by the real clock. */
function age(team, days: number) {
  const store = storeOf(team);
  return store.write(() => {
    store.run("UPDATE messages SET sent_at = sent_at - ?", days * DAY_MS);
    for (const table of ["turns", "outbox"])
      store.run(`UPDATE ${table} SET created_at = created_at - ?`, days * DAY_MS);
  });
}

const turnOn = (team) => swept(team, () => team.reconfigure({ retention }));

test("what was said too long ago leaves every file, and the rest stays", async () => {
  const team = await openTeam(startTelegram, { group: "listen" });
  const { member: from, group: chat } = team;
  await team.ask({ from, text: `an old ${WORD}`, files: [textFile("old.txt", WORD)] });
  await team.tell({ from, chat, text: `overheard ${WORD}` });
  await team.ask({ from, text: "!remember I like plums" });
  await team.gateway.runtime.recall.index.catchUp();
  await age(team, 2);
  await team.ask({ from, text: "a newer question", files: [textFile("new.txt", "new")] });
  await age(team, 29);
  const folder = team.gateway.runtime.workspaces.ownFolder(
    team.gateway.runtime.repos.chats.directWith(team.address(from.id)),
  ).root;
  put(folder, "inbox/notes.md", "mine");
  expect(columnsWith(storeOf(team), WORD)).toEqual([
    "chat_index_data.block",
    "messages.text",
    "outbox.text",
    "steps.entry",
    "turns.result",
  ]);

  await turnOn(team);
  expect(filesWith(team.home.root, WORD)).toEqual([]);
  expect(savedFiles(team)).toHaveLength(2);
  expect(contentOf(folder, "inbox/notes.md")).toBe("mine");
  await team.ask({ from, text: "plums?" });
  expect(team.model.requests.at(-1).raw).toMatch(/a newer question.*I like plums/s);
});

test("it runs at the start and then daily, and takes no message once it is unset", async () => {
  const team = await openTeam(startTelegram);
  await team.ask({ from: team.member, text: "first" });
  await age(team, 31);
  await team.ask({ from: team.member, text: "second" });
  await age(team, 29.5);

  await team.stop();
  team.home.configure({ ...team.config, retention });
  await swept(team, () => team.start());
  expect(texts(team)).toEqual(["second", "You said: second"]);
  await swept(team, () => team.clock.advance(DAY_MS + HOUR_MS));
  expect(texts(team)).toEqual([]);

  await team.ask({ from: team.member, text: "third" });
  await age(team, 31);
  await swept(team, () => team.reconfigure({}));
  expect(texts(team)).toEqual(["third", "You said: third"]);
});

test("a summary goes with the first turn that it covers, and a later one stays", async () => {
  const team = await openTeam(startTelegram);
  const { conversations } = team.gateway.runtime.repos;
  const summarise = (text: string) =>
    storeOf(team).write(() => conversations.summarise(1, text, conversations.transcript(1).steps.at(-1).id));
  await team.ask({ from: team.member, text: "one" });
  await age(team, 31);
  await team.ask({ from: team.member, text: "two" });
  await summarise("of one and two");
  await turnOn(team);
  expect(conversations.transcript(1).summary).toBe("");

  await age(team, 31);
  await team.ask({ from: team.member, text: "three" });
  await summarise("of three");
  await swept(team, () => team.clock.advance(DAY_MS));
  expect(conversations.transcript(1).summary).toBe("of three");
});

test("an open turn, a pending approval and an undelivered reply are left alone", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/a.md", "approved late"));
  team.platform.onSend = () => "forbidden";
  await team.tell({ from: team.guest, ...team.inGroup, text: "refused" });
  await team.settled();
  team.platform.onSend = undefined;
  const answer = gate();
  team.model.script = () => answer.opened.then(() => "At last.");
  await team.tell({ from: team.owner, text: "slow" });
  await expect.poll(() => team.model.open).toBe(1);

  await age(team, 31);
  await turnOn(team);
  expect(texts(team)).toEqual(["job 0", "slow"]);
  expect(team.gateway.runtime.repos.outbox.undelivered(10).map(({ text }) => text)).toContain("Done.");
  answer.open();
  await team.decide();
  expect(contentOf(team.shared, "a.md")).toBe("approved late");
  expect(team.model.requests.at(-1).raw).toContain("job 0");
  expect(team.direct(team.owner)).toContain("At last.");
});

test("a backlog of many batches is worked off, also after a stop in the middle", async () => {
  const team = await openTeam(startTelegram);
  await team.ask({ from: team.member, text: "hi" });
  const { messages, sessions, conversations, outbox } = team.gateway.runtime.repos;
  const store = storeOf(team);
  await store.write(() => {
    const session = sessions.enter({
      chatId: store.one("SELECT chat_id AS id FROM sessions").id,
      thread: "",
    });
    for (let count = 0; count < 1500; count++) {
      messages.add(session, { author: "Max", text: `${WORD} ${count}`, sentAt: team.clock.now() });
      conversations.append(1, 1, { role: "assistant", text: WORD, calls: [] });
      outbox.markSent(outbox.add(session, { kind: "reply", text: WORD }), undefined);
    }
  });
  await team.gateway.runtime.recall.index.catchUp();
  await age(team, 31);
  await team.reconfigure({ retention });
  await team.stop();
  await swept(team, () => team.start());
  expect(filesWith(team.home.root, WORD)).toEqual([]);
});
