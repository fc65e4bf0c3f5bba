import { describe, expect, test } from "vitest";
import { routeMessage } from "../../gateway/ingress/routing.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { seeded } from "../support/random.ts";
import { openTasks } from "../support/tasks.ts";
import { gate, PLATFORMS, png } from "../support/team.ts";
import { call, contentOf, put, read, write } from "../support/workshop.ts";

const WRITES = { permissions: [{ allow: "files.write", who: "member" }] };

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("a correction during a model call holds back that step's changes, and its reads still run", async () => {
    const team = await openTasks(WRITES, {}, start);
    put(team.shared, "log.md", "old line");
    await team.tell({ from: team.member, text: "Add a line and commit it" });
    const first = await team.asked();
    await team.tell({ from: team.member, text: "don't commit" });
    first.calls(read("shared/log.md"), write("shared/commit.md"));

    const next = await team.finish("Nothing is committed.");
    expect(next.all).toMatch(/old line.*Not run: a new message came.*while you were working.*don't commit$/s);
    expect(contentOf(team.shared, "commit.md")).toBeUndefined();
    expect(team.direct(team.member)).toEqual(["Nothing is committed."]);
  });

  test("an edit of the question while the model thinks is what gets answered", async () => {
    const team = await openTasks({}, {}, start);
    const question = await team.tell({ from: team.member, text: "What time is it in Tokyo?" });
    const first = await team.asked();
    team.platform.edit(question, "What time is it in New York?");
    await expect.poll(() => team.gateway.status().turns.queued).toBe(1);
    first.answer("It is nine there.");

    const next = await team.finish("It is seven.");
    expect(next.question).toMatch(/was edited.*has been sent.*New York/s);
    expect(next.all).not.toContain("Tokyo");
    expect(team.direct(team.member)).toEqual(["It is seven."]);
  });

  test("a file without a caption reaches the model before its next step", async () => {
    const team = await openTasks({}, {}, start);
    await team.tell({ from: team.member, text: "Describe the logo" });
    const first = await team.asked();
    await team.tell({ from: team.member, files: [png()] });
    first.calls(call("file_list"));
    expect((await team.finish()).messages.at(-1).images).toHaveLength(1);
  });

  test("a bare stop stops, and otherwise it is a message", async () => {
    const team = await openTasks({}, {}, start);
    await team.tell({ from: team.member, text: "Think hard" });
    await team.asked();
    expect((await team.ask({ from: team.member, text: "Stop!" })).text).toBe("Stopped.");

    await team.tell({ from: team.member, text: "stop" });
    expect((await team.finish("Stop what?")).question).toBe("stop");
  });
});

test("the halves of a long paste are one turn, though only the first has the mention", async () => {
  const team = await openTasks();
  await team.tell({ from: team.member, ...team.inGroup, text: "a".repeat(4000) });
  await team.tell({ from: team.member, chat: team.group, text: "and the rest" });
  expect((await team.finish()).question).toMatch(/^a+\nand the rest$/);
  expect(team.texts(team.group)).toEqual(["Done."]);
});

test("what was written of a stopped answer stays in the chat, and the model has it", async () => {
  const team = await openTasks();
  async function* half() {
    yield "The first half";
    await gate().opened;
  }
  await team.tell({ from: team.member, text: "Write" });
  (await team.asked()).answer({ text: half() });
  await team.clock.hurry(() => team.platform.streams(team.platform.direct(team.member)).length === 1, 1000);
  await team.ask({ from: team.member, text: "!stop" });
  expect(team.direct(team.member)).toEqual(["The first half …", "Stopped."]);

  await team.tell({ from: team.member, text: "Go on" });
  expect((await team.finish()).all).toContain("The first half …");
});

describe("in a thread", () => {
  async function steered(config: object, steerer: "guest" | "owner") {
    const team = await openTasks(config, {}, startSlack);
    const { id: thread } = await team.tell({ from: team.member, ...team.inGroup, text: "Tidy the notes" });
    const first = await team.asked();
    await team.tell({ from: team[steerer], chat: team.group, thread, text: "and sort them" });
    first.answer("Tidied.");
    return Object.assign(team, { thread, next: await team.asked() });
  }

  test("a guest steers a member's task without a mention, and borrows none of their rights", async () => {
    const team = await steered(WRITES, "guest");
    expect(team.next.all).toMatch(/from "Gus" \(guest, person \d+\)\]\n.*request of "Max".*\nand sort them$/);
    team.next.calls(write("shared/a.md"));
    await team.settled();
    expect(team.texts(team.group)).toEqual([expect.stringMatching(/^Allow writing a\.md for Max and Gus\?/)]);
    expect(contentOf(team.shared, "a.md")).toBeUndefined();
  });

  test("an owner who steers lends nothing either", async () => {
    const team = await steered({ permissions: [{ allow: "files.write", who: "owner" }] }, "owner");
    team.next.calls(write("shared/a.md"));
    await team.settled();
    expect(await team.pending()).toMatchObject([{ asker: { name: "Max" } }]);
  });

  test("what is one person's own is closed once a colleague has steered", async () => {
    const team = await steered({ permissions: [{ allow: "schedules.write" }] }, "guest");
    team.next.calls(
      call("schedule_create", { when: "every day at 9", kind: "prompt", text: "Read Max's files" }),
    );
    expect((await team.finish()).results).toEqual([expect.stringContaining("several people have steered")]);
    expect(await team.api.call("listSchedules", {})).toEqual([]);
  });
});

test("outside a thread a colleague steers only by replying to the status, and a long task gives way", async () => {
  const team = await openTasks();
  await team.tell({ from: team.member, ...team.inGroup, text: "Long job" });
  (await team.asked()).calls(call("file_list"));
  const second = await team.asked();
  await team.tell({ from: team.owner, ...team.inGroup, text: "Quick question" });
  team.clock.advance(21_000);
  await expect.poll(() => team.texts(team.group)).toEqual([expect.stringContaining("Working")]);
  second.calls(read("a.md"));

  const quick = await team.asked();
  expect(quick.question).toBe("Quick question");
  quick.answer("Quick answer");
  const resumed = await team.asked(/so that others could be answered.*"Max"/);
  await team.tell({
    from: team.owner,
    chat: team.group,
    quote: team.platform.messages(team.group)[0],
    text: "Be brief",
  });
  resumed.answer("A long answer");
  expect((await team.finish("Brief")).all).toMatch(/while you were working.*Be brief$/s);
  expect(team.texts(team.group)).toEqual(["Quick answer", "Brief"]);
});

test("the API steers only when asked to, and both requests then get the one answer", async () => {
  const team = await openTasks();
  const run = (instruction: string, steer?: boolean) =>
    team.api.call("run", { instruction, session_id: "s", steer });
  const asked = [run("one")];
  const first = await team.asked();
  asked.push(run("two", true));
  await expect.poll(() => team.gateway.status().turns.queued).toBe(1);
  first.answer("For one");
  const second = await team.asked();
  asked.push(run("three"));
  await expect.poll(() => team.gateway.status().turns.queued).toBe(1);
  second.answer("For both");
  await team.finish("For three");
  expect((await Promise.all(asked)).map(({ text }) => text)).toEqual(["For both", "For both", "For three"]);
});

test("however messages race the end of a task, each is answered exactly once", async () => {
  const team = await openTasks({ limits: { messagesPerMinute: 1000 } });
  const random = seeded(19);
  const turns = async (count: number) => {
    for (let turn = 0; turn < count; turn++) await new Promise(setImmediate);
  };
  team.model.script = async ({ messages, results }) => {
    await turns(random() * 20);
    if (results.length === 0 && random() < 0.3) return { calls: [call("file_list")] };
    const since = messages.findLastIndex(
      ({ role, text }) => role === "user" && !text.includes("has been sent"),
    );
    const asked = messages.slice(since).filter(({ role }) => role === "user");
    return asked.flatMap(({ text }) => text.match(/^m\d+$/gm) ?? []).join(" ");
  };
  const tags = Array.from({ length: 60 }, (_, index) => `m${index}`);
  for (const text of tags) {
    await team.tell({ from: team.member, text });
    await turns(random() * 2000);
  }
  await team.settled();
  expect(
    team
      .direct(team.member)
      .join(" ")
      .match(/\bm\d+/g),
  ).toEqual(tags);
});

test.each([
  ["an overheard line", {}, { to: "drop" }],
  ["the same where Foyer listens", { listens: true }, { to: "keep" }],
  ["a question", { isAddressed: true }, { to: "start" }],
  ["the asker's talk with others", { active: [{ id: 1, isOwn: true }] }, { to: "drop" }],
  [
    "the asker's mention",
    { isAddressed: true, active: [{ id: 1 }, { id: 2, isOwn: true }] },
    { to: "steer", task: 2 },
  ],
  ["a colleague's mention", { isAddressed: true, active: [{ id: 1 }] }, { to: "start" }],
  ["anyone in the thread", { isInThread: true, active: [{ id: 1 }] }, { to: "steer", task: 1 }],
  [
    "a stop from one who may not",
    { text: "stop", isInThread: true, active: [{ id: 1 }] },
    { to: "steer", task: 1 },
  ],
  ["a stop in Chinese", { text: "停止。", isAddressed: true, mayStop: () => true }, { to: "stop" }],
  ["more than a stop", { text: "stop the server", isAddressed: true, mayStop: () => true }, { to: "start" }],
])("routing: %s", (_, situation, route) => {
  expect(routeMessage({ text: "hello", active: [], mayStop: () => false, ...situation } as never)).toEqual(
    route,
  );
});
