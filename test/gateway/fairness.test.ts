import { expect, onTestFinished, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { startEmbeddings } from "../fakes/embeddings.ts";
import { openOffice } from "../support/schedules.ts";
import { gate } from "../support/team.ts";
import { put } from "../support/workshop.ts";

const SECRET = "a-secret-of-some-length";

/** Books tokens as if a call had used them, for a person in a chat. */
function spend(team, account: string, chat: string, inputTokens: number) {
  const { store, usage, people, chats } = team.gateway.runtime.repos;
  const payer = { askerId: people.find(account).personId, chatId: chats.find(chat).id };
  const used = { model: "main", inputTokens, cachedTokens: 0, outputTokens: 0, usd: 0 };
  return store.write(() => usage.record(payer, used, "2027-03-05"));
}

const matching = (texts: string[], pattern: RegExp) => texts.filter((text) => pattern.test(text));

test("while one member's runs hang, another's run starts and everyone is answered", async () => {
  const team = await openOffice({ limits: { concurrentTurns: 4 } });
  const model = gate();
  team.model.script = ({ question }) =>
    question.includes("slow") ? model.opened.then(() => "Late.") : "Now.";
  for (let made = 0; made < 6; made++)
    await team.ask({ from: team.member, text: "/schedules add in 1 hour prompt: slow" });
  await team.ask({ from: team.owner, text: "/schedules add in 61 minutes prompt: quick" });

  team.clock.advance(HOUR_MS);
  await expect.poll(() => team.gateway.status().turns).toMatchObject({ running: 1, queued: 5 });
  team.clock.advance(MINUTE_MS);
  await expect.poll(() => team.direct(team.owner).at(-1)).toBe("Now.");
  await team.tell({ from: team.member, text: "hi" });
  await expect.poll(() => team.direct(team.member).at(-1)).toBe("Now.");

  model.open();
  await team.rested();
  expect(matching(team.direct(team.member), /^Late/)).toHaveLength(6);
});

test("with no budgets a person has 20 million tokens, and they and the owners are told once at 80%", async () => {
  const team = await openOffice();
  const max = team.address(team.member.id);
  await spend(team, max, max, 15_900_000);
  await team.ask({ from: team.member, text: "one" });
  expect(matching(team.direct(team.member), /budget/)).toEqual([]);

  await spend(team, max, max, 100_000);
  for (const text of ["two", "three"]) await team.ask({ from: team.member, ...team.inGroup, text });
  expect(team.texts(team.group)).toEqual(["Done.", "Done."]);
  expect(matching(team.direct(team.member), /budget/)).toEqual([
    expect.stringMatching(/^You have used most of today's budget: 16,0[\d,]+ of 20,000,000 tokens/),
  ]);
  expect(matching(team.direct(team.owner), /budget/)).toEqual([
    expect.stringMatching(/^Most of today's budget for Max is used.*raise it under Usage/),
  ]);

  await spend(team, max, max, 4_000_000);
  expect((await team.ask({ from: team.member, text: "four" })).text).toMatch(
    /^Your budget for today is spent/,
  );
  await team.reconfigure({ budgets: { person: { tokensPerDay: "none" } } });
  expect((await team.ask({ from: team.member, text: "five" })).text).toBe("Done.");
});

test.each([
  [{ total: { usdPerDay: 5 } }, 20_000_000, 5_000_000],
  [{ person: { usdPerDay: 5 } }, 20_000_000, 5_000_000],
  [{ person: { tokensPerDay: 400 } }, 400, 100],
  [{ person: { tokensPerDay: "none" } }, undefined, undefined],
  [{ unattended: { tokensPerDay: "none" } }, 20_000_000, undefined],
])("the budgets %j leave a person %s tokens and their schedules %s", async (budgets, person, unattended) => {
  const { current } = (await openOffice({ budgets })).gateway.context.config;
  expect([current.budgets.person.tokensPerDay, current.budgets.unattended.tokensPerDay]).toEqual([
    person,
    unattended,
  ]);
});

test("schedules that have used their quarter stop with one notice, leave their author's messages alone, and go on next day", async () => {
  const team = await openOffice();
  for (const name of ["a", "b"])
    await team.ask({ from: team.member, text: `/schedules add hourly prompt: ${name}` });
  await spend(team, team.address(team.member.id), "schedule:1", 4_000_000);
  await team.pass(HOUR_MS);
  await spend(team, team.address(team.member.id), "schedule:1", 1_000_000);
  for (let hour = 0; hour < 6; hour++) await team.pass(HOUR_MS);

  expect(team.model.requests).toHaveLength(2);
  expect(matching(team.direct(team.member), /budget/)).toEqual([
    expect.stringMatching(/^Your schedules have used most of their budget.* of 5,000,000 tokens/),
    expect.stringMatching(/failed.*scheduled and triggered work for today is spent/s),
  ]);
  expect(matching(team.direct(team.owner), /scheduled and triggered work of Max/)).toHaveLength(2);
  expect((await team.ask({ from: team.member, text: "hi" })).text).toBe("Done.");
  await team.pass(DAY_MS / 2);
  expect([(await team.runs(1))[0].state, (await team.runs(2))[0].state]).toEqual(["done", "done"]);
});

test("a trigger has a quarter, unless an owner gave it a budget of its own", async () => {
  const team = await openOffice();
  const alerts = { bearer: SECRET, to: team.crew, prompt: "Look." };
  async function fire(body: string) {
    const headers = { authorization: `Bearer ${SECRET}` };
    await fetch(`${team.gateway.url}/hooks/alerts`, { method: "POST", headers, body });
    await team.rested();
    return (await team.api.call("listTriggerRuns", { name: "alerts" }))[0].state;
  }
  await team.reconfigure({ triggers: { alerts } });
  expect(await fire("one")).toBe("done");
  await spend(team, "trigger:alerts", "trigger:alerts", 5_000_000);
  expect(await fire("two")).toBe("failed");
  await team.reconfigure({ triggers: { alerts: { ...alerts, budget: { tokensPerDay: 10_000_000 } } } });
  expect(await fire("three")).toBe("done");
});

test("embeddings count for whoever asks and whose memory it is, and none is made on a spent budget", async () => {
  const endpoint = await startEmbeddings();
  onTestFinished(endpoint.close);
  endpoint.tokensPerText = 1_000_000;
  const budgets = { person: { tokensPerDay: 2_000_000 } };
  const team = await openOffice({ embeddings: endpoint.settings, budgets });
  const used = async () =>
    (await team.api.call("getUsage", {})).models.find(({ model }) => model === "embeddings")?.tokens;
  put(team.sharedMemory, "van.md", "The vehicle is blue.");
  await expect.poll(used).toBe(1_000_000);
  await team.ask({ from: team.member, text: "/remember My car is red." });
  await expect.poll(used).toBe(2_000_000);
  expect((await team.api.call("getUsage", {})).today).toMatchObject([{ name: "Max", tokens: 1_000_000 }]);

  for (const text of ["Which automobile?", "And now?"])
    expect((await team.ask({ from: team.member, text })).text).toMatch(/^Your budget for today is spent/);
  expect(await used()).toBe(3_000_000);
});

test("a member's schedules that together call a model more than 100 times a day are put to an owner", async () => {
  const team = await openOffice({ permissions: [{ allow: "schedules.write" }] });
  const send = async (text: string) =>
    (await team.ask({ from: team.member, text: `/schedules ${text}` })).text;
  expect(await send("add every minute text: no model")).toMatch(/^Schedule 1/);
  expect(await send("add every 15 minutes monitor: 96 a day")).toMatch(/^Schedule 2/);
  await send("pause 2");
  expect(await send("add 0 9-12 * * 1 prompt: 4 more")).toMatch(/^Schedule 3/);

  expect(await send("add every day at 9 prompt: one too many")).toMatch(/Waiting for Olga/);
  expect(team.card(team.owner).text).toContain("would call a model more than 100 times a day");
  expect(team.card(team.member)).toBeUndefined();
  await team.decide();
  expect(await team.api.call("listSchedules", {})).toHaveLength(4);

  expect(await send("edit 4 prompt: other words")).toMatch(/^Schedule 4/);
  expect(await send("edit 4 every minute")).toMatch(/Waiting for Olga/);
  const own = await team.ask({ from: team.owner, text: "/schedules add every minute monitor: mine" });
  expect(own.text).toMatch(/^Schedule 5/);
});

test("schedules that are made at the same moment do not slip under that limit together", async () => {
  const team = await openOffice();
  for (let made = 0; made < 5; made++)
    team.platform.say({ from: team.member, text: `/schedules add every 15 minutes monitor: ${made}` });
  await expect.poll(() => team.direct(team.member)).toHaveLength(6);
  expect(await team.api.call("listSchedules", {})).toHaveLength(1);
});

test("faults that follow one within ten minutes are told when these are over, or at a stop", async () => {
  const team = await openOffice();
  const fault = (text: string) => team.gateway.context.owners.reportFault(new Error(text), "testing");
  const told = () => matching(team.direct(team.owner), /fault/);
  for (const text of ["first", "second", "third"]) fault(text);
  await expect.poll(told).toEqual([expect.stringContaining("first")]);
  team.clock.advance(10 * MINUTE_MS);
  await expect.poll(() => told()[1]).toMatch(/since the last report: 2.*third/);

  fault("fourth");
  await team.restart();
  await expect.poll(() => told()[2]).toContain("fourth");
  expect(matching(team.log.splice(0), /"level":"error"/)).toHaveLength(4);
});

test.each([
  ["", false],
  [", but not the one that was under way at a restart", true],
])("an answer overtakes the posts of schedules that wait in its chat%s", async (_, restarts) => {
  const team = await openOffice();
  for (const text of ["A", "B", "C"])
    await team.api.call("createSchedule", { when: "in 1 hour", kind: "text", text, to: [team.crew] });
  team.platform.onSend = () => ({ retryAfterSeconds: 30 });
  team.clock.advance(HOUR_MS);
  await expect.poll(() => team.gateway.status().waiting).toMatchObject([{ count: 3 }]);
  await team.tell({ from: team.member, ...team.inGroup, text: "hi" });
  await expect.poll(() => team.gateway.status().waiting).toMatchObject([{ count: 4 }]);
  if (restarts) await team.stop();
  team.platform.onSend = undefined;
  if (restarts) await team.start();
  await team.skipWaits(team.isIdle, MINUTE_MS / 2);
  expect(team.texts(team.group)).toEqual(["A", "Done.", "B", "C"]);
});
