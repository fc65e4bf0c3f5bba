// Erasing one person leaves every audience that could not see their words as it was.
import fc from "fast-check";
import { expect, test } from "vitest";
import { HOUR_MS } from "../../runtime/core/clock.ts";
import { columnsWith, storeOf, WORD } from "../support/privacy.ts";
import { openOffice } from "../support/schedules.ts";
import { call, write } from "../support/workshop.ts";

/** Everyone uses the same words, so nothing can be told apart by its text. */
const SAME = "send the weekly report";
const CONFIG = {
  permissions: ["files.*", "memory.*", "chat.post", "tasks.*", "schedules.*"].map((allow) => ({ allow })),
  apps: { tasks: { builtin: true } },
  limits: { messagesPerMinute: 600 },
};

const ACTS = {
  ask: () => `${SAME}, Ann said`,
  remember: () => `/remember ${SAME}`,
  remind: () => `/remind every hour to ${SAME}`,
  list: () => "/schedules",
  search: () => [call("memory_search", { query: "" }), call("chat_search", { query: "report" })],
  file: () => [write("report.md", SAME)],
  post: (home: string) => [call("chat_post", { to: home, text: SAME })],
};

/** Every row that belongs to one of these chats, or to the runs of their schedules. */
function rowsOf(team, addresses: string[]) {
  const direct = "SELECT id FROM chats WHERE address IN (SELECT value FROM json_each(?1))";
  const chats = `(${direct} UNION SELECT id FROM chats WHERE unattended ->> 'standsFor' IN (${direct}))`;
  const sessions = `(SELECT id FROM sessions WHERE chat_id IN ${chats})`;
  const conversations = `(SELECT id FROM conversations WHERE session_id IN ${sessions})`;
  const tables = {
    chats: `id IN ${chats}`,
    conversations: `id IN ${conversations}`,
    turns: `session_id IN ${sessions}`,
    steps: `conversation_id IN ${conversations}`,
    step_sources: `conversation_id IN ${conversations}`,
    ...Object.fromEntries(
      ["messages", "outbox", "audit", "waits", "changes", "schedules"].map((table) => [
        table,
        `chat_id IN ${chats}`,
      ]),
    ),
  };
  return Object.entries(tables).map(([table, where]) => [
    table,
    storeOf(team).all(`SELECT * FROM ${table} WHERE ${where}`, { 1: JSON.stringify(addresses) }),
  ]);
}

test.each([1, 2, 3])(
  "erasing someone changes no row of an audience that could not see them (seed %i)",
  async (seed) => {
    const team = await openOffice(CONFIG, { channel: { members: "*" } });
    const { platform, owner } = team;
    const [ann, bob] = [platform.user("Ann"), platform.user("Bob")];
    const other = platform.group("Other", [owner, bob]);
    await team.api.call("approveGroup", { address: team.address(other), mode: "listen" });
    const byJob = team.model.script;
    team.model.script = (request) => (/job \d+$/.test(request.question) ? byJob(request) : `Ann: ${SAME}`);

    const places = [
      { from: ann },
      { from: ann, chat: team.group, mention: true },
      { from: bob },
      { from: bob, chat: other, mention: true },
    ];
    const all = places.flatMap((who) => Object.values(ACTS).map((act) => ({ who, act })));
    const [steps] = fc.sample(fc.shuffledSubarray(all, { minLength: 22 }), { seed, numRuns: 1 });
    for (const { who, act } of steps) {
      const said = act(team.address(who.chat ?? who.from.id));
      await (typeof said === "string" ? team.ask({ ...who, text: said }) : team.work(who, ...said));
    }
    // The board is open to Bob, who never looks at it.
    await team.work({ from: ann }, call("tasks_add", { title: SAME }));
    await team.pass(HOUR_MS);

    const bystanders = [platform.direct(bob), other].map(team.address);
    const before = rowsOf(team, bystanders);
    expect(JSON.stringify(before)).toContain(SAME);
    const count = () => storeOf(team).one("SELECT count(*) AS n FROM messages").n;
    const messages = count();
    const preview = await team.api.call("previewErasure", { who: team.address(ann.id) });

    expect(await team.api.call("erasePerson", { who: team.address(ann.id) })).toEqual(preview);
    expect(rowsOf(team, bystanders)).toEqual(before);
    expect(messages - count()).toBe(preview.messages);
    expect(preview.cards).toBe(1);
  },
);

test("the preview counts what other people lose, who were shown an entry, a card or a post", async () => {
  const team = await openOffice(CONFIG, { channel: { members: "*" } });
  const [ann, reader, planner, reminded] = ["Ann", "Rea", "Pat", "Rem"].map((name) =>
    team.platform.user(name),
  );
  await team.ask({ from: reminded, text: "hello" });
  await team.work(
    { from: ann },
    call("memory_save", { text: `the boiler needs ${WORD}`, shared: true }),
    call("tasks_add", { title: `order more ${WORD}` }),
    call("schedule_create", {
      kind: "text",
      when: "every hour",
      text: `please fetch ${WORD}`,
      to: [team.address(reminded.id)],
    }),
  );
  await team.pass(HOUR_MS);
  await team.work({ from: planner }, call("tasks_list"));
  await team.ask({ from: reminded, text: "what was that?" });
  expect(team.model.requests.at(-1).raw).toContain(`fetch ${WORD}`);
  team.model.script = () => `I found this:\nthe boiler needs ${WORD}`;
  await team.ask({ from: reader, text: "what about the boiler?" });

  const who = team.address(ann.id);
  expect(await team.api.call("previewErasure", { who })).toMatchObject({
    schedules: 1,
    cards: 1,
    conversations: 3,
    changed_messages: 2,
  });
  await team.api.call("erasePerson", { who });
  expect(columnsWith(storeOf(team), WORD)).toEqual([]);
});

test("a conversation that ended before they came stays, and an answer from an entry that has gone since does not", async () => {
  const team = await openOffice(CONFIG);
  const { owner, member, inGroup } = team;
  await team.ask({ from: owner, ...inGroup, text: "long before" });
  await team.ask({ from: owner, ...inGroup, text: "/new" });
  await team.pass(48 * HOUR_MS);
  await team.work(
    { from: member, ...inGroup },
    call("memory_save", { text: `the boiler needs ${WORD}`, shared: true }),
  );
  // The fake platform goes by the real clock.
  await storeOf(team).write(() => storeOf(team).run("UPDATE messages SET sent_at = ?", team.clock.now()));
  team.model.script = ({ question }) => (question.includes(WORD) ? `So: the boiler needs ${WORD}` : "Fine.");
  await team.ask({ from: owner, text: "what about the boiler?" });
  await team.ask({ from: owner, text: "/forget boiler" });
  await team.ask({ from: owner, text: "thanks" });

  await team.api.call("erasePerson", { who: team.address(member.id) });
  expect(columnsWith(storeOf(team), WORD)).toEqual([]);
  expect(columnsWith(storeOf(team), "long before")).toContain("steps.entry");
});
