import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS } from "../../runtime/core/clock.ts";
import { openOffice } from "../support/schedules.ts";
import { call, contentOf, write } from "../support/workshop.ts";

async function withPost(config = {}) {
  const team = await openOffice(config);
  await team.ask({ from: team.member, text: `/schedules add hourly to ${team.crew} text: Hello` });
  if ((await team.pending()).length > 0) await team.decide();
  return Object.assign(team, {
    posts: () => team.texts(team.group).filter((text) => text === "Hello").length,
  });
}

test("all that a schedule needs is on one card, and holds for that schedule alone", async () => {
  const team = await openOffice();
  const from = team.member;
  const allow = [{ scope: "files.write", resource: "shared/news/*" }];
  await team.work(
    { from },
    call("schedule_create", { when: "hourly", kind: "prompt", text: "Write.", to: [team.crew], allow }),
  );
  expect(await team.pending()).toHaveLength(1);
  expect(team.card(team.owner).text).toMatch(
    /posting to another chat and writing files in shared\/news.*every hour.*Write\./s,
  );
  expect(team.card(team.owner).buttons).toEqual(["Once", "Deny"]);
  await team.decide();

  const work = team.model.script;
  team.model.script = ({ results }) => results[0] ?? { calls: [write("shared/news/a.md")] };
  await team.pass(HOUR_MS);
  expect(team.texts(team.group).at(-1)).toContain("Created shared/news/a.md");

  team.model.script = work;
  await team.work({ from }, call("chat_post", { to: team.crew, text: "x" }));
  expect(await team.pending(), "its author has gained nothing").toHaveLength(1);
  await team.decide("deny");
  await team.ask({ from, text: "/schedules edit 1 prompt: Something else." });
  expect(await team.pending(), "an edit is asked again").toHaveLength(1);
});

test("a run that needs more is parked and says so, overlaps with no other, and goes on after a yes", async () => {
  const team = await openOffice();
  await team.ask({ from: team.member, text: "/schedules add hourly prompt: Write." });
  team.model.script = ({ question }) =>
    question.includes("was approved") ? "Written." : { calls: [write("shared/a.md")] };
  await team.pass(HOUR_MS);
  expect(team.direct(team.member).at(-1)).toMatch(/Schedule 1 .* is waiting.*Olga to allow writing a\.md/s);
  expect(team.card(team.owner).text).toContain("schedule:1");

  await team.restart();
  await team.pass(3 * HOUR_MS);
  expect(await team.runs(1)).toMatchObject([{ state: "parked" }]);

  await team.decide("chat");
  await team.rested();
  expect(contentOf(team.shared, "a.md")).toBe("new");
  expect(team.direct(team.member)).toContainEqual(expect.stringMatching(/Late.*Written/s));
  expect(team.direct(team.member)).toContainEqual(expect.stringMatching(/missed 2 runs.*had not ended/s));
});

test("a run whose request is declined or expires fails, and posts nothing", async () => {
  const team = await openOffice();
  await team.api.call("createSchedule", { when: "every 7 days", kind: "prompt", text: "x", to: [team.crew] });
  team.model.script = ({ question }) =>
    question.includes("was dropped") ? "I may not." : { calls: [write("shared/a.md")] };
  await team.runNow(1);
  await team.decide("deny");
  await team.runNow(1);
  team.clock.advance(DAY_MS);
  await expect.poll(async () => (await team.runs(1)).map(({ state }) => state)).toEqual(["failed", "failed"]);
  await team.rested();
  expect(team.texts(team.group)).toEqual([]);
  expect(team.direct(team.owner).at(-1)).toContain("was not approved");
});

test.each([
  ["its own rule", {}],
  ["the rule in foyer.yaml", { permissions: [{ allow: "chat.post", who: "member" }] }],
])("revoking %s pauses it, and resuming asks again", async (_name, config) => {
  const team = await withPost(config);
  await team.pass(HOUR_MS);
  const [{ id }] = await team.api.call("listRules", {});
  await team.api.call("revokeRule", { id });
  await team.pass(HOUR_MS);
  await team.pass(HOUR_MS);
  expect(team.posts()).toBe(1);
  expect(team.direct(team.member).at(-1)).toMatch(/is paused.*No rule allows posting/s);
  expect(team.gateway.status().problems).toEqual([expect.stringContaining("Schedule 1 is paused")]);

  await team.ask({ from: team.member, text: "/schedules resume 1" });
  await team.decide();
  await team.pass(HOUR_MS);
  expect(team.posts()).toBe(2);
});

test("removing the author pauses it, and an owner takes it over", async () => {
  const team = await withPost();
  await team.api.call("removePerson", { who: team.address(team.member.id) });
  await team.pass(HOUR_MS);
  expect(team.posts()).toBe(0);
  await expect.poll(() => team.direct(team.owner).at(-1)).toMatch(/is paused.*takes it over/s);

  await team.ask({ from: team.owner, text: "/schedules resume 1" });
  await team.pass(HOUR_MS);
  expect(team.posts()).toBe(1);
  expect(await team.api.call("getSchedule", { id: 1 })).toMatchObject({
    author: { name: "Olga" },
    state: "active",
  });
});

test("outsiders joining the destination pause it, and afterwards its runs see nothing shared", async () => {
  const team = await openOffice();
  await team.api.call("saveMemory", { text: "The margin is quixotic.", shared: true });
  await team.api.call("createSchedule", {
    when: "hourly",
    kind: "prompt",
    text: "The margin?",
    to: [team.crew],
  });
  await team.api.call("approveGroup", { address: team.crew, external: true });
  await team.pass(HOUR_MS);
  expect(await team.api.call("getSchedule", { id: 1 })).toMatchObject({
    pause_reason: expect.stringContaining("Outsiders"),
  });

  await team.api.call("resumeSchedule", { id: 1 });
  await team.pass(HOUR_MS);
  expect(team.model.requests).toMatchObject([{ raw: expect.not.stringContaining("quixotic") }]);
});

test("a run that is under way when outsiders join its destination posts nothing", async () => {
  const team = await openOffice();
  team.model.script = () => ({ calls: [write("shared/a.md")] });
  await team.api.call("createSchedule", { when: "hourly", kind: "prompt", text: "Margin?", to: [team.crew] });
  await team.pass(HOUR_MS);
  await team.api.call("approveGroup", { address: team.crew, external: true });
  team.model.script = () => "The margin is quixotic.";
  await team.decide();
  await team.rested();

  expect(team.texts(team.group).join()).not.toContain("quixotic");
  expect(await team.runs(1)).toMatchObject([{ problem: expect.stringContaining("Outsiders") }]);
});

test("a schedule that is sent elsewhere takes nothing of its earlier runs along", async () => {
  const team = await openOffice();
  const from = team.owner;
  await team.ask({ from, text: "/schedules add hourly prompt: How is my health?" });
  team.model.script = () => "Your health is sanguine.";
  await team.pass(HOUR_MS);
  team.model.script = () => ({ calls: [write("shared/a.md")] });
  await team.pass(HOUR_MS);

  await team.ask({ from, text: `/schedules edit 1 to ${team.crew} prompt: Look back.` });
  expect(await team.pending(), "the parked run is not finished for the group").toEqual([]);
  team.model.script = ({ results }) => results[0] ?? { calls: [call("chat_search", { query: "health" })] };
  await team.pass(HOUR_MS);
  expect(team.texts(team.group)).toEqual(["Nothing in this chat matches."]);
});

test("the rules of a single post end with it", async () => {
  const team = await openOffice();
  await team.api.call("createSchedule", { when: "in 1 hour", kind: "text", text: "x", to: [team.crew] });
  expect(await team.api.call("listRules", {})).toMatchObject([{ scope: "chat.post", where: "schedule:1" }]);
  await team.pass(HOUR_MS);
  expect(await team.api.call("listRules", {})).toEqual([]);
});

test("a run cannot make schedules, and deleting a schedule cancels its waiting run", async () => {
  const team = await openOffice({ permissions: [{ allow: "schedules.*" }] });
  await team.ask({ from: team.member, text: "/schedules add hourly prompt: Breed." });
  team.model.script = () => ({
    calls: [call("schedule_remind", { sentence: "hourly x" }), write("shared/a.md")],
  });
  await team.pass(HOUR_MS);
  expect(await team.api.call("listSchedules", {})).toHaveLength(1);
  expect(await team.pending()).toHaveLength(1);

  await team.api.call("deleteSchedule", { id: 1 });
  await team.rested();
  expect(await team.pending()).toEqual([]);
});
