// Edits and deletions.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportOf } from "../../gateway/operations/backup/export.ts";
import { DAY_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { configFileOf } from "../support/home.ts";
import { columnsWith, storeOf, WORD } from "../support/privacy.ts";
import { hitsIn, NOTHING, openListening, readChat, search } from "../support/recall.ts";
import { swept } from "../support/retention.ts";
import { gate, PLATFORMS } from "../support/team.ts";
import { call } from "../support/workshop.ts";

test.each(PLATFORMS)("on $name, search follows an edit, which starts no turn", async ({ start }) => {
  const team = await openListening(start);
  const indexed = await team.chatter("meet on Monday");
  expect(await team.inside(search("Monday"))).toContain("meet on Monday");
  const fresh = await team.chatter("eat on Monday");
  const requests = team.model.requests.length;

  team.platform.edit(indexed, "meet on Tuesday");
  team.platform.edit(fresh, "eat on Tuesday");
  await expect.poll(() => textOf(team, fresh)).toBe("eat on Tuesday");
  expect(team.isIdle() && team.model.requests.length).toBe(requests);
  expect(await team.inside(search("Monday"))).toBe(NOTHING);
  expect(hitsIn(await team.inside(search("Tuesday")))).toHaveLength(2);
});

function textOf(team, { chat, id }): string | undefined {
  const { chats, messages } = team.gateway.runtime.repos;
  return messages.byPlatformId(chats.find(team.address(chat)).id, id)?.text;
}

async function remove(team, posted) {
  team.platform.remove(posted);
  await expect.poll(() => textOf(team, posted)).toBeUndefined();
}

test("an edit reaches what the model was already given: an overheard line, a quote and a question", async () => {
  const team = await openListening();
  const line = await team.chatter("the key is hunter2");
  await team.chatter("the key is hunter2, says a longer line");
  const question = await team.tell({
    from: team.member,
    ...team.inGroup,
    text: "is swordfish ok?",
    quote: line,
  });
  await team.settled();

  team.platform.edit(line, "the key is $& now");
  team.platform.edit(question, "is it ok?");
  await team.heard();
  await team.ask({ from: team.member, ...team.inGroup, text: "next" });
  const [{ text }] = team.model.requests.at(-1).messages;
  expect(text.match(/hunter2.*|swordfish/g)).toEqual(["hunter2, says a longer line"]);
  expect(text).toContain('<quote>\n"Olga": the key is $& now\n</quote>\nis it ok?');
  expect(hitsIn(await team.inside(search("hunter2")))).toHaveLength(1);
});

test("a deleted message is gone with its file, its copy in a thread and its place in later requests", async () => {
  const team = await openListening(startSlack);
  const files = [{ name: "keys.txt", mediaType: "text/plain", content: Buffer.from("swordfish") }];
  const posted = await team.chatter("the key is hunter2", { files });
  const inThread = { from: team.member, ...team.inGroup, thread: posted.id };
  await team.ask({ ...inThread, text: "is that safe?" });
  expect(team.model.requests[0].raw).toMatch(/hunter2.*swordfish/);
  const { workspaces, repos } = team.gateway.runtime;
  const inbox = join(workspaces.ownFolder(repos.chats.find(team.address(team.group))).root, "inbox");
  expect(existsSync(inbox) && readdirSync(inbox)).not.toEqual([]);

  await remove(team, posted);
  await expect.poll(() => readdirSync(inbox)).toEqual([]);
  const [found] = await team.work(inThread, search("key"), readChat());
  expect(found).toBe(NOTHING);
  expect(team.model.requests.at(-1).raw).not.toMatch(/hunter2|swordfish/);
});

test("a running turn outlives its deleted question, and a waiting one is dropped or takes the edit", async () => {
  const team = await openListening(startSlack);
  const model = gate();
  team.model.script = async ({ question }) => model.opened.then(() => `About ${question}`);
  const ask = (text: string) => team.tell({ from: team.member, text });

  const running = await ask("one");
  await expect.poll(() => team.model.open).toBe(1);
  await remove(team, running);
  await remove(team, await ask("two"));
  expect(team.gateway.status().turns.queued).toBe(0);
  const [dropped, edited] = [await ask("three"), await ask("fuor")];
  team.platform.edit(edited, "four");
  await remove(team, dropped);
  await expect.poll(() => textOf(team, edited)).toBe("four");

  model.open();
  await team.settled();
  expect(team.direct(team.member)).toEqual(["About [deleted]\nfour"]);
});

test("an edit keeps nothing new, and changes nothing in a group that is no longer approved", async () => {
  const team = await openListening(undefined, {}, { group: "mention" });
  const aside = await team.chatter("an aside");
  const asked = await team.tell({ from: team.member, ...team.inGroup, text: "a question" });
  await team.settled();
  team.platform.edit(aside, "an edited aside");
  await team.heard();
  await team.api.call("withdrawGroup", { address: team.address(team.group) });
  team.platform.edit(asked, "an edited question");
  await team.heard();
  expect([textOf(team, aside), textOf(team, asked)]).toEqual([undefined, "a question"]);
});

test.each(["deleted", "edited"])("a message that is %s after a summary leaves no copy", async (change) => {
  const team = await openListening(startSlack, {}, { model: { contextTokens: 8000 } });
  const from = team.member;
  const said = `my password is ${WORD}`;
  team.model.script = ({ raw }) => `Noted.${raw.includes(WORD) ? `\nYou said: ${said}` : ""}`;
  const posted = await team.tell({ from, text: said });
  await team.settled();
  const summary = () => storeOf(team).get("SELECT summary FROM conversations WHERE summary != ''")?.summary;
  while (!summary()) await team.paste({ from, text: "and so on ".repeat(390) });
  expect(summary()).toContain(WORD);

  if (change === "deleted") team.platform.remove(posted);
  else team.platform.edit(posted, "my password is safe");
  await expect.poll(() => textOf(team, posted)).not.toBe(said);
  expect([...exportOf(configFileOf(team.home, {}))].join("")).not.toContain(WORD);
  await team.ask({ from, text: "next" });
  expect(summary()).toBe("Noted.");
  expect(team.model.requests.at(-1).raw).not.toContain(WORD);
  await team.gateway.runtime.recall.index.catchUp();
  await swept(team, () => team.clock.advance(DAY_MS));
  expect(columnsWith(storeOf(team), WORD)).toEqual([]);
});

test("a deleted message leaves the results of those who searched for it, in any chat", async () => {
  const team = await openListening(startSlack);
  const posted = await team.chatter(`the key is ${WORD}\nand that is all`);
  await team.chatter("the key stays here");
  const from = team.owner;
  const [found] = await team.work(
    { from },
    call("chat_search", { query: "key", chat: team.address(team.group) }),
  );
  expect(found).toContain(WORD);

  await remove(team, posted);
  await team.ask({ from, text: "next" });
  expect(team.model.requests.at(-1).raw).not.toMatch(new RegExp(`${WORD}|that is all`));
  expect(team.model.requests.at(-1).raw).toContain("the key stays here");
});
