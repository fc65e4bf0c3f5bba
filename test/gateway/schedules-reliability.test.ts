import { expect, onTestFinished, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { NEVER } from "../fakes/model/index.ts";
import { startWechat } from "../fakes/wechat/index.ts";
import { openOffice } from "../support/schedules.ts";

const daily = (to: string, text: string, more = {}) => ({
  when: "0 9 * * *",
  kind: "text" as const,
  text,
  to: [to],
  ...more,
});

test("after 42 hours off, a job with two hours' grace is reported, and a catch-up job runs once, marked late", async () => {
  const team = await openOffice();
  await team.api.call("createSchedule", daily(team.crew, "Strict", { grace_minutes: 120 }));
  await team.api.call("createSchedule", daily(team.crew, "Patient"));
  await team.stop();
  team.clock.advance(42 * HOUR_MS);
  await team.start();
  await team.rested();

  expect(team.texts(team.group)).toEqual(["(Late: this was due on Sat 2027-03-06 09:00.)\n\nPatient"]);
  expect(await team.runs(1)).toMatchObject([
    { state: "missed", occurrences: 2, due_at: "2027-03-05T08:00:00.000Z" },
  ]);
  expect(await team.runs(2)).toMatchObject([{ state: "done" }, { state: "missed", occurrences: 1 }]);
  expect(team.direct(team.owner)).toContainEqual(
    expect.stringMatching(/Strict.* missed 2 runs, from Fri 2027-03-05 09:00 on/),
  );
});

test("a clock that is set back repeats nothing, and one that was years ahead strands nothing", async () => {
  const team = await openOffice();
  await team.api.call("createSchedule", daily(team.crew, "Hi"));
  await team.pass(HOUR_MS + MINUTE_MS);
  team.clock.advance(-HOUR_MS);
  await team.restart();
  await team.pass(2 * HOUR_MS);
  expect(team.texts(team.group)).toEqual(["Hi"]);

  await team.pass(3650 * DAY_MS);
  await team.stop();
  team.clock.advance(-3650 * DAY_MS);
  await team.start();
  await expect
    .poll(async () => (await team.api.call("getSchedule", { id: 1 })).next_runs[0])
    .toBe("2027-03-06T08:00:00.000Z");
});

test("a run that a stop interrupts goes on after the start, and is posted once", async () => {
  const team = await openOffice();
  await team.api.call("createSchedule", daily(team.crew, "Report.", { kind: "prompt" }));
  team.model.script = () => NEVER;
  team.clock.advance(HOUR_MS);
  await expect.poll(() => team.model.open).toBe(1);
  await expect(team.api.call("runSchedule", { id: 1 })).rejects.toThrow("running already");
  await team.stop();

  team.model.script = () => "The report.";
  await team.start();
  await team.rested();
  expect(team.texts(team.group)).toEqual(["The report."]);
  expect(await team.runs(1)).toHaveLength(1);
});

test("when the topic is gone the run has succeeded, the delivery has failed, the text is kept and the author is told", async () => {
  const team = await openOffice();
  const thread = team.platform.topic(team.group, "A");
  await team.ask({
    from: team.member,
    ...team.inGroup,
    thread,
    text: "/schedules add hourly text: The figures",
  });
  team.platform.deleteTopic(team.group, thread);
  await team.pass(HOUR_MS);

  expect(await team.runs(1)).toMatchObject([
    { state: "done", posts: [{ state: "undelivered", text: "The figures" }] },
  ]);
  expect(team.texts(team.group)).not.toContain("The figures");
  expect(team.direct(team.member).at(-1)).toMatch(/ran, but its result could not be delivered/);
  expect((await team.ask({ from: team.member, text: "/schedules show 1" })).text).toMatch(
    /ran, not delivered.*Not delivered.*The figures/s,
  );

  for (let run = 0; run < 6; run++) await team.pass(HOUR_MS);
  expect(await team.runs(1)).toHaveLength(5);
  expect(team.direct(team.member).at(-1)).toMatch(/is paused.*last 5 runs/s);
  expect(team.platform.violations.splice(0)).toEqual(
    Array(5).fill(expect.stringContaining("thread not found")),
  );
});

test("each failure is told, a success forgives them, and five in a row pause it", async () => {
  const team = await openOffice();
  await team.ask({ from: team.member, text: "/schedules add hourly prompt: x" });
  for (const works of [false, false, false, false, true, false, false, false, false]) {
    team.model.script = () => (works ? "Fine." : { status: 400, error: "No." });
    await team.pass(HOUR_MS);
  }
  expect(team.direct(team.member).filter((text) => /Schedule 1 .* failed/.test(text))).toHaveLength(8);
  expect(await team.api.call("getSchedule", { id: 1 })).toMatchObject({ state: "active" });
  await team.pass(HOUR_MS);
  expect(await team.api.call("getSchedule", { id: 1 })).toMatchObject({ state: "paused" });
});

test("the fallback gets what WeChat's closed window does not take, also from behind a held message", async () => {
  const wechat = await startWechat();
  onTestFinished(() => wechat.close());
  const team = await openOffice();
  // The fakes stamp messages by the real clock, and the window is counted from that.
  team.clock.advance(Date.now() - team.clock.now());
  const wen = wechat.user("Wen");
  await team.reconfigure({
    channels: { telegram: team.channel, wechat: { ...wechat.settings, members: [wen.id], pacing: false } },
  });
  await expect.poll(() => wechat.connected).toBe(true);
  const address = `wechat:${wen.id}`;
  await team.api.call(
    "createSchedule",
    daily(address, "Pills", { when: "every 7 days", fallback: team.crew }),
  );
  await team.runNow(1);
  expect(team.texts(team.group)).toEqual([expect.stringMatching(/meant for another chat.*Pills/s)]);
  expect(await team.runs(1)).toMatchObject([
    { posts: [{ to: team.crew, state: "delivered", problem: expect.any(String) }] },
  ]);

  await team.api.call("postMessage", { address, text: "Held" });
  await expect.poll(() => team.gateway.status().waiting).toMatchObject([{ problem: expect.any(String) }]);
  await team.api.call("runSchedule", { id: 1 });
  await expect.poll(() => team.texts(team.group)).toHaveLength(2);

  wechat.say({ from: wen, text: "!more" });
  await expect.poll(() => wechat.messages().map(({ text }) => text)).toContain("Held");
  await team.rested();
  expect(wechat.messages().map(({ text }) => text)).not.toContain("Pills");
});

test("a paused schedule stays paused when it is edited", async () => {
  const team = await openOffice();
  const send = async (text: string, from = team.member) => (await team.ask({ from, text })).text;
  await send("/schedules add hourly text: One");
  await send("/schedules pause 1");
  expect(await send("/schedules edit 1 text: Two")).toMatch(/Two.*Paused/s);
  await team.api.call("createSchedule", { when: "hourly", kind: "text", text: "One", to: [team.crew] });
  await team.api.call("pauseSchedule", { id: 2 });
  expect(await team.api.call("updateSchedule", { id: 2, text: "Two" })).toMatchObject({ state: "paused" });
  await team.pass(HOUR_MS);
  expect([await team.runs(1), await team.runs(2)]).toEqual([[], []]);
  expect(await team.api.call("resumeSchedule", { id: 1 })).toMatchObject({ state: "active" });
});

test.each(["its author", "Foyer"])(
  "a schedule that %s paused is not resumed while its destination is gone",
  async (who) => {
    const team = await openOffice();
    await team.api.call("createSchedule", daily(team.crew, "Hi"));
    if (who !== "Foyer") await team.api.call("pauseSchedule", { id: 1 });
    await team.reconfigure({ channels: { telegram: { ...team.channel, chats: {} } } });
    await team.pass(HOUR_MS);

    await expect(team.api.call("resumeSchedule", { id: 1 })).rejects.toThrow("no longer posts to");
    await team.tell({ from: team.owner, text: "/schedules resume 1" });
    await expect
      .poll(() => team.direct(team.owner).at(-1))
      .toMatch(/^That schedule cannot run.*schedules edit 1/);
    const to = [team.address(team.owner.id)];
    expect(await team.api.call("updateSchedule", { id: 1, to })).toMatchObject({ state: "paused" });
    expect(await team.api.call("resumeSchedule", { id: 1 })).toMatchObject({ state: "active" });
  },
);
