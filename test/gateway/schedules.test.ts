import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { foyer } from "../support/process.ts";
import { openOffice } from "../support/schedules.ts";
import { call, contentOf, tally } from "../support/workshop.ts";

const create = (spec: object) => call("schedule_create", spec);

test("a reminder needs no model and no owner, and comes once", async () => {
  const team = await openOffice();
  const from = team.member;
  expect((await team.ask({ from, text: "/remind me in 20 minutes to stretch" })).text).toMatch(
    /once, on Fri 2027-03-05 08:20 \(Europe\/Berlin\).*stretch/s,
  );
  await team.ask({ from, text: "/remind 明天下午3点提醒我开会" });
  await team.pass(19 * MINUTE_MS);
  expect(team.direct(from).at(-1)).toContain("Sat 2027-03-06 15:00");
  await team.pass(MINUTE_MS);
  await team.restart();
  await team.passTo("2027-03-06T14:00:00Z");
  await team.pass(DAY_MS);
  expect(team.direct(from).slice(-2)).toEqual(["⏰ stretch", "⏰ 开会"]);
  expect(team.model.requests).toEqual([]);
});

test("someone in Auckland gets 13:00 in their own zone, and is shown the next three runs in it", async () => {
  const team = await openOffice({ timezone: "UTC" });
  await team.work(
    { from: team.member },
    create({ when: "daily at 13:00", timezone: "pacific/auckland", kind: "text", text: "Lunch" }),
  );
  expect(team.card(team.owner), "it is the member's own").toBeUndefined();
  await team.decide();
  expect(team.direct(team.member).join("\n")).toMatch(
    /every day at 13:00 \(Pacific\/Auckland\).*Next: Sat 2027-03-06 13:00, Sun 2027-03-07 13:00, Mon 2027-03-08 13:00/s,
  );
  expect(await team.api.call("listSchedules", {})).toMatchObject([{ timezone: "Pacific/Auckland" }]);
  await team.passTo("2027-03-06T00:00:00Z");
  expect(team.direct(team.member).at(-1)).toBe("Lunch");
});

test("“in ten minutes” counts from the asking, however long the approval takes", async () => {
  const team = await openOffice();
  await team.ask({ from: team.guest, ...team.inGroup, text: "/remind in 10 minutes tea" });
  await team.pass(HOUR_MS);
  await team.decide();
  await team.rested();
  expect(team.texts(team.group)).toContainEqual(
    expect.stringMatching(/Late: this was due on Fri 2027-03-05 08:10.*tea \(Gus\)/s),
  );
});

test("a job posts to its own topic, whichever was used last", async () => {
  const team = await openOffice();
  const [a, b] = ["A", "B"].map((name) => team.platform.topic(team.group, name));
  await team.ask({ from: team.member, ...team.inGroup, thread: a, text: "/remind every hour water" });
  await team.ask({ from: team.member, ...team.inGroup, thread: b, text: "hello" });
  await team.pass(HOUR_MS);
  const posts = team.platform.messages(team.group).filter(({ text }) => text.startsWith("⏰"));
  expect(posts).toMatchObject([{ thread: a }]);
});

test("on Slack, “here” is the channel and not the thread that the answer opened", async () => {
  const team = await openOffice({ permissions: [{ allow: "schedules.write" }] }, {}, startSlack);
  await team.work(
    { from: team.member, ...team.inGroup },
    create({ when: "hourly", kind: "text", text: "Stand up" }),
  );
  await team.pass(HOUR_MS);
  expect(team.platform.messages(team.group).at(-1)).toMatchObject({ text: "Stand up", thread: undefined });
});

test("a prompt at home has its chat's memory, and one that posts elsewhere has only the team's", async () => {
  const team = await openOffice();
  const from = team.owner;
  await team.ask({ from, text: "/remember The plan is cerulean." });
  await team.api.call("saveMemory", { text: "The plan is public.", shared: true });
  await team.ask({ from, text: "/schedules add hourly prompt: What is the plan?" });
  await team.ask({ from, text: `/schedules add hourly to ${team.crew} prompt: Tell the plan.` });
  await team.pass(HOUR_MS);

  const [home, away] = ["What is", "Tell"].map((start) =>
    team.model.requests.find(({ raw }) => raw.includes(`${start} the plan`)),
  );
  expect(home.raw).toContain("cerulean");
  expect(away.raw).toContain("public");
  expect(away.raw).not.toContain("cerulean");
  expect([team.direct(from).at(-1), team.texts(team.group).at(-1)]).toEqual(["Done.", "Done."]);
});

test("a monitor that finds nothing leaves no post and no preview, and then gives the whole warning", async () => {
  const team = await openOffice();
  await team.api.call("createSchedule", {
    when: "hourly",
    kind: "monitor",
    text: "Check the disk.",
    to: [team.crew],
  });
  async function* slowly() {
    yield "Looking. ";
    team.clock.advance(2000);
    yield "All is well.";
  }
  team.model.script = () => ({ text: slowly(), calls: [call("stay_silent")] });
  await team.pass(HOUR_MS);
  expect(team.model.requests).toMatchObject([{ tools: expect.arrayContaining(["stay_silent"]) }]);
  expect(team.texts(team.group)).toEqual([]);

  const warning = "NO_REPLY is no marker here. The disk is full.";
  team.model.script = () => warning;
  await team.pass(HOUR_MS);
  await team.pass(HOUR_MS);
  expect(team.texts(team.group)[0]).toBe(warning);
  expect(team.model.requests.at(-1).question, "it knows what it said last").toContain(warning);
  expect((await team.runs(1)).map(({ state }) => state)).toEqual(["done", "done", "silent"]);
});

test("an action's output goes to several chats and is filed, with no model call", async () => {
  const team = await openOffice();
  await team.reconfigure({ actions: { note: tally(join(team.home.root, "tally")) } });
  const to = [team.crew, team.address(team.member.id)];
  await team.api.call("createSchedule", {
    when: "0 9 * * *",
    action: ["note", "nginx"],
    to,
    file_in: "shared/reports/",
  });
  await team.pass(HOUR_MS);
  for (const texts of [team.texts(team.group), team.direct(team.member)])
    expect(texts.at(-1)).toContain("noted nginx");
  expect(readdirSync(join(team.shared, "reports"))).toEqual(["2027-03-05-0900-1.md"]);
  expect(contentOf(team.shared, "reports/2027-03-05-0900-1.md")).toContain("noted nginx");
  expect(team.model.requests).toEqual([]);
});

test("a schedule has its own model and budget, and the configured budget holds as well", async () => {
  const team = await openOffice();
  const { main } = team.config.models;
  const models = { main, small: { ...main, model: "fake-small" } };
  await team.reconfigure({ models });
  await team.ask({ from: team.member, text: "/schedules add hourly prompt: News?" });
  await team.api.call("createSchedule", {
    when: "hourly",
    kind: "prompt",
    text: "x",
    to: [team.crew],
    model: "Small",
    tokens_per_day: 10,
  });
  await team.pass(HOUR_MS);
  await team.pass(HOUR_MS);
  expect(team.model.requests.map(({ model }) => model).sort()).toEqual([
    "fake-model",
    "fake-model",
    "fake-small",
  ]);

  await team.reconfigure({ models, budgets: { schedule: { tokensPerDay: 10 } } });
  await team.pass(HOUR_MS);
  expect(team.model.requests).toHaveLength(3);
  expect(team.direct(team.member).at(-1)).toMatch(/Schedule 1 .* failed.*This schedule's budget/s);
});

test("/schedules lists, edits, pauses, runs and deletes, each only what the chat may see", async () => {
  const team = await openOffice();
  const ask = async (text: string, who: object = { from: team.member }) =>
    (await team.ask({ ...who, text })).text;
  await ask("/remind every monday at 10 about the secret");
  expect(await ask("/schedules", { from: team.member, ...team.inGroup })).toContain("no schedules here");
  expect(await ask("/schedules delete 1", { from: team.guest, ...team.inGroup })).toContain(
    "no such schedule",
  );
  expect(await team.work({ from: team.owner }, call("schedule_list")), "not even an owner's model").toEqual([
    expect.stringContaining("no schedules here"),
  ]);
  expect(await ask("/schedules", { from: team.owner })).toContain("1: (private), every Monday");

  expect(await ask("/schedules edit 1 30 7 * * *")).toMatch(/every day at 07:30.*secret/s);
  expect(await ask("/schedules edit 1 text: Bins")).toMatch(/Schedule 1: Bins.*07:30/s);
  await ask("/schedules pause 1");
  await team.pass(3 * DAY_MS);
  expect(await ask("/schedules resume 1")).toContain("Next: Tue 2027-03-09 07:30");
  await ask("/schedules run 1");
  await team.rested();
  expect(team.direct(team.member).filter((text) => text === "Bins")).toHaveLength(1);
  expect(await ask("/schedules show 1")).toContain("ran, delivered");
  await ask("/schedules delete 1");
  expect(await team.api.call("listSchedules", {})).toEqual([]);
  expect(await ask("/schedules what")).toContain("!schedules add");
});

test("what cannot work is refused with its cause, and nothing is half made", async () => {
  const team = await openOffice({ permissions: [{ deny: "web.fetch" }] });
  const sound = { when: "hourly", kind: "prompt", text: "x", to: [team.crew] };
  for (const [change, cause] of [
    [{ when: "0 0 31 2 *" }, "never comes"],
    [{ when: "2026-01-01 09:00" }, "in the past"],
    [{ when: "4/5 at 9am" }, "two different days"],
    [{ timezone: "Mars/Olympus" }, "no time zone"],
    [{ to: [team.crew, "telegram:-404"] }, "neither an approved group nor a member"],
    [{ kind: "digest", chats: [team.address(team.member.id)] }, "listen"],
    [{ kind: "action", action: ["nope"] }, "no such action"],
    [{ text: "" }, "no text"],
    [{ model: "huge" }, "not one of: main"],
    [{ file_in: "../out" }, "outside"],
    [{ allow: [{ scope: "*" }] }, "no scope"],
    [{ allow: [{ scope: "web.fetch" }] }, "a rule denies"],
  ])
    await expect(team.api.call("createSchedule", { ...sound, ...change }), cause).rejects.toThrow(cause);
  expect((await team.ask({ from: team.member, text: "/remind every 5 seconds x" })).text).toContain(
    "Only an owner",
  );
  expect(await team.api.call("listSchedules", {})).toEqual([]);
  expect((await team.api.call("listRules", {})).map(({ scope }) => scope)).toEqual(["web.fetch"]);
});

test("the CLI previews, adds, edits and runs", async () => {
  const team = await openOffice();
  const cli = async (line: string, ...more: string[]) => {
    const command = foyer(team.home, ["schedules", ...line.split(" "), ...more]);
    expect(await command.exited, command.stderr).toBe(0);
    return command.stdout;
  };
  const preview = await cli(
    "preview --json --timezone America/New_York --from 2026-03-07T00:00:00Z --count 2 --cron",
    "0 9 * * *",
  );
  expect(JSON.parse(preview)).toEqual(["2026-03-07T14:00:00.000Z", "2026-03-08T13:00:00.000Z"]);

  expect(await cli(`add --to ${team.crew} --text Hello --grace 120 --cron`, "0 9 * * 1-5")).toMatch(
    /every weekday at 09:00.*Mon 2027-03-08/s,
  );
  expect(JSON.parse(await cli("edit 1 --grace none --timezone Asia/Tokyo --json"))).toMatchObject({
    grace_minutes: null,
    text: "Hello",
    rule: "every weekday at 09:00 (Asia/Tokyo)",
  });
  await team.runNow(1);
  expect(await cli("runs 1")).toMatch(/done +delivered/);
});

test("a reminder for every other Friday is confirmed in those words, and skips a week", async () => {
  const team = await openOffice();
  const { text } = await team.ask({
    from: team.owner,
    text: "!remind every other Friday at 9 and 17 to pay",
  });
  expect(text).toMatch(/every 2 weeks on Friday at 09:00 and 17:00, starting \d{4}/);
  const nextAt = () => team.gateway.runtime.scheduling.schedules.nextDueAt();
  const fired: number[] = [];
  while (fired.length < 4) {
    fired.push(nextAt());
    team.clock.advance(nextAt() - team.clock.now());
    await expect
      .poll(() => team.direct(team.owner).filter((said) => said === "⏰ pay"))
      .toHaveLength(fired.length);
  }
  expect(Math.round((fired[2] - fired[0]) / 86_400_000)).toBe(14);
});

test("a schedule about this thread reads it and posts in it, also where the question opened it", async () => {
  const team = await openOffice({ permissions: [{ allow: "schedules.write" }] }, {}, startSlack);
  const spec = { when: "in 1 hour", kind: "prompt", text: "Sum up this thread", to: ["thread"] };
  await team.work({ from: team.member, ...team.inGroup }, create(spec));
  const { thread } = team.platform.messages(team.group).at(-1);
  await team.tell({ from: team.guest, chat: team.group, thread, text: "The walrus is back" });
  await team.tell({ from: team.guest, chat: team.group, text: "The heron is elsewhere" });
  team.model.script = ({ question, results: [read] }) =>
    read
      ? `Seen: ${read.match(/walrus|heron/g)}`
      : { calls: [call("chat_read", JSON.parse(/chat_read (\{.*\})/.exec(question)[1]))] };
  await team.pass(HOUR_MS);
  expect(team.platform.messages(team.group).at(-1)).toMatchObject({
    thread,
    text: expect.stringMatching(/Seen: walrus$/),
  });
});
