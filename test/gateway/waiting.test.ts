import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { needsSandbox } from "../support/sandbox.ts";
import { delegate, openTasks, wait } from "../support/tasks.ts";
import { call, contentOf, put, read, shell, write } from "../support/workshop.ts";

describe("waiting for a time", () => {
  test("the task goes on in its thread, with what was said there meanwhile", async () => {
    const team = await openTasks({}, {}, startSlack);
    const { id: thread } = await team.tell({
      from: team.member,
      ...team.inGroup,
      text: "Follow up tomorrow",
    });
    (await team.asked()).calls(wait("in 24 hours", "see who has answered"), write("early.md"));
    await team.settled();
    expect(team.texts(team.group)).toEqual([
      expect.stringMatching(/^I will go on at .* Europe\/Berlin: see who has answered/),
    ]);
    await team.tell({ from: team.guest, chat: team.group, thread, text: "I have signed it" });

    team.clock.advance(DAY_MS - MINUTE_MS);
    expect(team.waits()).toHaveLength(1);
    team.clock.advance(MINUTE_MS);
    const woken = await team.finish("Gus has signed.");
    expect(woken.all).toMatch(
      /Not run: the task waits first.*Your wait is over.*see who has answered.*"Gus": I have signed it/s,
    );
    expect(team.platform.messages(team.group).at(-1)).toMatchObject({ thread, text: "Gus has signed." });
  });

  test.each([
    ["2020-01-01T10:00:00Z", "is in the past"],
    ["in 40 days", "A wait can last 31 days"],
    ["every day at 9", "What repeats is a schedule"],
    ["when pigs fly", "could not read a time"],
  ])("%s comes back as an error", async (until, problem) => {
    const team = await openTasks();
    await team.tell({ from: team.member, text: "Wait" });
    (await team.asked()).calls(wait(until), call("task_wait", { job: "ABCDEF", reason: "x" }));
    expect((await team.finish()).results).toEqual([
      expect.stringContaining(problem),
      expect.stringContaining("has no job ABCDEF"),
    ]);
  });

  test("a time without an offset is the installation's", async () => {
    const team = await openTasks();
    const day = new Date(Date.now() + 3 * DAY_MS).toISOString().slice(0, 10);
    await team.tell({ from: team.member, text: "Wait" });
    (await team.asked()).calls(wait(`${day}T03:30`));
    await team.settled();
    expect(team.direct(team.member)[0]).toContain(`${day} 03:30 Europe/Berlin`);
  });

  test("the chat stays usable, /status lists it, and only its asker's agent can cancel it", async () => {
    const team = await openTasks();
    await team.tell({ from: team.member, ...team.inGroup, text: "Check later" });
    (await team.asked()).calls(wait("in 2 hours", "check the deploy"));
    await team.settled();
    const [{ id }] = team.waits();
    expect((await team.ask({ from: team.guest, chat: team.group, text: "!status" })).text).toMatch(
      new RegExp(`Waiting for .*check the deploy.*!stop ${id}`),
    );

    for (const [from, result] of [
      [team.guest, "Only its asker or an owner can cancel that."],
      [team.member, "Cancelled."],
    ] as const) {
      await team.tell({ from, ...team.inGroup, text: "Never mind" });
      const asked = await team.asked();
      expect(asked.all).toContain(`${id} for `);
      asked.calls(call("task_cancel", { id }));
      expect((await team.finish()).results).toEqual([result]);
    }
    expect(team.waits()).toEqual([]);
  });

  test.each(["!stop", "!new", "stop"])("%s ends it", async (text) => {
    const team = await openTasks();
    await team.tell({ from: team.member, text: "Wait" });
    (await team.asked()).calls(wait("in 2 hours"));
    await team.settled();
    expect((await team.ask({ from: team.member, text })).text).toMatch(/^Stopped/);
    expect(team.waits()).toEqual([]);
  });

  test("its asker's rights are those of the time at which it wakes", async () => {
    const team = await openTasks({ permissions: [{ allow: "files.write" }] });
    await team.tell({ from: team.member, text: "Wait" });
    (await team.asked()).calls(wait("in 2 hours"));
    await team.settled();
    await team.reconfigure({ permissions: [{ deny: "files.write" }] });
    team.clock.advance(DAY_MS);
    (await team.asked()).calls(write("shared/a.md"), wait("in 2 hours"));
    await team.settled();
    expect(contentOf(team.shared, "a.md")).toBeUndefined();

    await team.reconfigure({ channels: { telegram: { ...team.channel, members: [] } } });
    await expect.poll(team.waits).toEqual([]);
  });

  test("a task cannot wake itself without end", async () => {
    const team = await openTasks();
    await team.tell({ from: team.member, text: "Keep checking" });
    for (let round = 0; round < 30; round++) {
      (await team.asked()).calls(wait("in 5 minutes"));
      await team.settled();
      team.clock.advance(5 * MINUTE_MS);
    }
    (await team.asked()).calls(wait("in 5 minutes"));
    expect((await team.finish()).results).toEqual([expect.stringContaining("A task can wait 30 times")]);
  });

  test("a schedule's run can wait, and posts only its result", async () => {
    const team = await openTasks();
    await team.ask({ from: team.owner, text: "!schedules add in 5 minutes prompt: Watch the deploy" });
    const before = team.direct(team.owner).length;
    team.clock.advance(5 * MINUTE_MS);
    (await team.asked()).calls(wait("in 20 minutes"));
    await team.settled();
    team.clock.advance(20 * MINUTE_MS);
    await team.finish("It is live.");
    expect(team.direct(team.owner).slice(before)).toEqual([expect.stringContaining("It is live.")]);
  });
});

describe("jobs", () => {
  const SHELL = { permissions: [{ allow: "shell.run" }] };
  const UNTIL_GO = "until [ -e go ]; do sleep 0.02; done; echo 3 tests failed; exit 1";
  const jobIn = (text: string) => /job (\w{6})/.exec(text)[1];

  async function started(context, command = UNTIL_GO) {
    await needsSandbox(context);
    const team = await openTasks(SHELL);
    await team.tell({ from: team.member, text: "Run the tests" });
    (await team.asked()).calls(shell(command, { background: true }));
    const next = await team.asked();
    const go = () => put(team.ownFolder(team.member), "go", "");
    return Object.assign(team, { next, go, job: jobIn(next.results[0]) });
  }

  test("its end wakes a task that waits for it, once", async (context) => {
    const team = await started(context);
    team.next.calls(call("task_wait", { job: team.job, reason: "report the tests" }));
    await team.settled();
    team.go();
    expect((await team.finish("Three failed.")).question).toMatch(
      /The job has ended.*3 tests failed\n\[Exit code 1/s,
    );
    expect([team.waits(), team.unanswered, team.direct(team.member).at(-1)]).toEqual([
      [],
      [],
      "Three failed.",
    ]);
  });

  test("it also wakes one that has answered, and other commands run beside it, without writing", async (context) => {
    const team = await started(context);
    team.next.calls(shell("echo beside; touch other"));
    expect((await team.finish("Started.")).results[1]).toMatch(/^beside\n.*read-only while a job uses it/s);
    team.go();
    await team.finish("Three failed.");
    expect(team.direct(team.member).slice(-2)).toEqual(["Started.", "Three failed."]);
  });

  test("one that ends during a model call is told of before the next step", async (context) => {
    const team = await started(context);
    team.go();
    await expect.poll(team.waits).toEqual([]);
    team.next.calls(call("task_wait", { job: team.job, reason: "report" }));
    expect((await team.finish()).all).toMatch(/already ended.*A job has ended.*3 tests failed/s);
    expect(team.direct(team.member).at(-1)).toBe("Done.");
  });

  test("/stop ends its process", async (context) => {
    const team = await started(context, "touch began; sleep 1000");
    await expect.poll(() => existsSync(join(team.ownFolder(team.member), "began"))).toBe(true);
    await team.ask({ from: team.member, text: "!stop" });
    await team.tell({ from: team.member, text: "Write" });
    // The folder is released only once the process has gone.
    const touch = async () => {
      (await team.asked()).calls(shell(`touch after-${team.model.requests.length}`));
      await expect.poll(() => team.unanswered.length).toBe(1);
      return team.unanswered[0].results.at(-1);
    };
    await expect.poll(touch).toBe("(no output)");
    await team.finish();
    expect(team.waits()).toEqual([]);
  });

  test("it is ended after an hour", async (context) => {
    const team = await started(context);
    team.next.answer("Started.");
    await team.settled();
    await expect.poll(() => team.clock.isWaiting(60 * MINUTE_MS)).toBe(true);
    team.clock.advance(60 * MINUTE_MS);
    expect((await team.finish()).question).toContain("Timed out after 3,600 seconds");
  });
});

describe("helpers", () => {
  test("they work side by side on their briefs alone, and only their reports come back", async () => {
    const team = await openTasks();
    put(team.shared, "a.md", "a very long otter");
    await team.tell({ from: team.member, text: "Compare the secret plans" });
    (await team.asked()).calls(delegate("Read A", "Read B", "Read C"));
    const [a, b, c] = [await team.asked(/Read A$/), await team.asked(/Read B$/), await team.asked(/Read C$/)];
    expect(a.all).not.toMatch(/secret plans|Read B/);
    c.answer({ status: 401, error: "No" });
    b.calls(delegate("Deeper"), wait("in 5 minutes"));
    const refused = await team.asked(/Read B$/);
    expect(refused.results).toEqual(Array(2).fill(expect.stringContaining("A helper cannot do that")));
    refused.answer("B is short.");
    a.calls(read("shared/a.md"));
    (await team.asked(/Read A$/)).answer("A is long.");

    const parent = await team.finish("A wins.");
    expect(parent.question).toMatch(
      /helper="1">\nA is long.*helper="2">\nB is short.*helper="3" unfinished>\n.*refused the API key/s,
    );
    expect(parent.all).not.toContain("otter");
    expect(team.direct(team.member)).toEqual(["A wins."]);
    await team.tell({ from: team.member, text: "Thanks" });
    expect((await team.finish()).all).toContain("secret plans");
  });

  test("five are too many", async () => {
    const team = await openTasks();
    await team.tell({ from: team.member, text: "Go" });
    (await team.asked()).calls(delegate(..."abcde"));
    expect((await team.finish()).results[0]).toContain("At most 4 helpers");
  });

  test("a helper's approval is asked in the task's chat, and a yes for the task covers its parent", async () => {
    const team = await openTasks();
    await team.tell({ from: team.member, ...team.inGroup, text: "Go" });
    (await team.asked()).calls(delegate("Write A"));
    (await team.asked()).calls(write("shared/a.md"));
    await team.settled();
    team.platform.press(team.owner, team.platform.messages(team.group)[0], "For this task");
    (await team.asked(/was approved/)).answer("Written.");
    (await team.asked(/Written/)).calls(write("shared/b.md"));
    await team.finish();
    expect([contentOf(team.shared, "a.md"), contentOf(team.shared, "b.md")]).toEqual(["new", "new"]);
  });

  test("they share the task's cap on steps", async () => {
    const team = await openTasks({ limits: { stepsPerTurn: 2 } });
    await team.tell({ from: team.member, text: "Go" });
    (await team.asked()).calls(delegate("Look"));
    (await team.asked()).calls(read("a"));
    const helper = await team.asked();
    helper.answer("Half done.");
    const parent = await team.finish("So far, half.");
    expect([helper.tools, parent.tools, parent.question]).toEqual([
      [],
      [],
      expect.stringContaining("Half done."),
    ]);
  });

  test("the status message shows their work, and Stop ends them all and takes it down", async () => {
    const team = await openTasks();
    await team.tell({ from: team.member, text: "Go" });
    (await team.asked()).calls(delegate("One", "Two"));
    (await team.asked(/One$/)).calls(read("notes"));
    await Promise.all([team.asked(/One$/), team.asked(/Two$/)]);
    team.clock.advance(5000);
    await expect.poll(() => team.direct(team.member)).toEqual(["Working: reading notes…"]);

    team.platform.press(team.member, team.platform.messages(team.platform.direct(team.member))[0], "Stop");
    await expect.poll(() => team.direct(team.member)).toEqual(["Stopped."]);
    await team.settled();
    expect([team.waits(), team.unanswered]).toEqual([[], []]);
  });
});
