import { describe, expect, test } from "vitest";
import { z } from "zod";
import { splitNarration } from "../../runtime/core/turns/reply.ts";
import { KINDS } from "../fakes/kinds.ts";
import { openTasks, plan, playModel } from "../support/tasks.ts";
import { gate, openTeam, PLATFORMS } from "../support/team.ts";
import { call, put, read, write } from "../support/workshop.ts";

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("a long task has one status message, which a new message with the answer replaces", async () => {
    const team = await openTasks({}, {}, start);
    const messages = () => team.platform.messages(team.platform.direct(team.member));
    await team.tell({ from: team.member, text: "Review the notes" });
    (await team.asked()).answer({
      text: "Let me look that up.",
      calls: [plan({ Read: "doing", Sum: "todo" }), read("notes")],
    });
    const second = await team.asked();
    team.clock.advance(5000);
    await expect
      .poll(messages)
      .toMatchObject([
        { text: "▶ Read\n☐ Sum\nLet me look that up.\nWorking: reading notes…", buttons: ["Stop"] },
      ]);
    const [status] = messages();

    await team.tell({ from: team.member, text: "keep it short" });
    await team.clock.hurry(() => messages()[0].text.includes(`Heard Max: “keep it short”`), 3000);
    second.calls(plan({ Read: "done", Sum: "doing" }));
    const third = await team.asked();
    await team.clock.hurry(() => messages()[0].text.startsWith("☑ Read\n▶ Sum"), 3000);
    expect(messages()).toMatchObject([{ id: status.id }]);

    third.answer("All fine.");
    await team.settled();
    expect(messages()).toMatchObject([{ text: "All fine.", versions: ["All fine."], buttons: [] }]);
  });

  test("Stop ends that task alone, and only for someone who may", async () => {
    const team = await openTasks({}, {}, start);
    await team.tell({ from: team.member, ...team.inGroup, text: "Work" });
    await team.asked();
    team.clock.advance(20_000);
    await expect
      .poll(() => team.texts(team.group))
      .toEqual([expect.stringMatching(/^(in_progress: )?Working…$/)]);
    const [status] = team.platform.messages(team.group);

    team.platform.press(team.guest, status, "Stop");
    await expect.poll(() => team.toldLast(team.guest)).toMatch(/^Only the asker/);
    team.platform.press(team.member, status, "Stop");
    await expect
      .poll(() => team.texts(team.group).filter((text) => !text.startsWith("Only")))
      .toEqual(["Stopped."]);
  });
});

test.each(KINDS)(
  "on $name a long task shows that it is working once, and its answer arrives",
  async (kind) => {
    const team = await openTeam(kind.start);
    const { asked } = playModel(team.model);
    await team.tell({ from: team.member, text: "Work" });
    for (const name of ["a", "b", "c"]) {
      (await asked()).calls(read(name));
      await expect.poll(() => team.model.open).toBe(1);
      team.clock.advance(6000);
    }
    await expect
      .poll(() => team.direct(team.member))
      .toEqual([expect.stringMatching(/^Working|^I am working on it/)]);
    (await asked()).answer("Done.");
    await team.settled();
    expect(team.direct(team.member).filter((text) => !text.startsWith("I am working"))).toEqual(["Done."]);
  },
);

test("an external group's status names no file", async () => {
  const team = await openTasks({}, { group: { mode: "mention", external: true } });
  await team.tell({ from: team.member, ...team.inGroup, text: "Work" });
  (await team.asked()).calls(read("salaries"));
  await team.asked();
  team.clock.advance(5000);
  await expect.poll(() => team.texts(team.group)).toEqual(["Working: reading a file…"]);
});

test("narration stays out of the answer, and substance beside a call stays in", async () => {
  const team = await openTasks();
  await team.tell({ from: team.member, text: "Go" });
  for (const [name, text] of [
    "Let me look that up.",
    "The capital is Paris. Let me note that.",
    "我来查一下。",
  ].entries())
    (await team.asked()).answer({ text, calls: [read(`${name}`)] });
  await team.finish("Noted.");
  expect(team.direct(team.member)).toEqual(["The capital is Paris.\n\nNoted."]);
});

test.each([
  "Let me know if that works.",
  "Let me sum up: the port is 8080.",
  "OK.",
  "Looking at the data, sales have fallen.",
  "I'll use port 8080.",
  "```\nlet me = 1\n```",
  "I'll be blunt. The plan cannot work.",
])("%j is substance", (text) => {
  expect(splitNarration(text).substance).toBe(text);
});

describe("a task that is cut short gives an account, and continue goes on from it", () => {
  test.each([
    ["steps", { stepsPerTurn: 2 }],
    ["tool calls", { toolCallsPerTurn: 1 }],
  ])("at the cap on %s", async (what, limits) => {
    const team = await openTasks({ limits });
    put(team.shared, "a.md", "the otter");
    await team.tell({ from: team.member, text: "Research" });
    (await team.asked()).calls(read("shared/a.md"));
    (await team.asked()).calls(read("shared/b.md"));
    const last = await team.finish("Found an otter. b.md is left.");
    expect([last.tools, last.all]).toEqual([[], expect.stringContaining("the otter")]);
    expect(team.direct(team.member)).toEqual([
      expect.stringMatching(`^Found an otter. b.md is left.\n\nI stopped after \\d ${what}; say “continue”`),
    ]);

    await team.tell({ from: team.member, text: "continue" });
    const next = await team.finish();
    expect(next.tools).toContain("file_read");
    expect(next.all).toMatch(/the otter.*b\.md is left/s);
  });

  test("at a spent budget, with no model call", async () => {
    const team = await openTasks({ budgets: { person: { tokensPerDay: 1 } } });
    await team.tell({ from: team.member, text: "Research" });
    (await team.asked()).answer({
      text: "It is blue.",
      calls: [plan({ Look: "done", Sum: "todo" }), write("a.md"), write("b.md")],
    });
    await team.settled();
    expect(team.direct(team.member)).toEqual([
      expect.stringMatching(
        /^It is blue\.\n\n☑ Look\n☐ Sum\nSo far .* writing a file \(2×\).*Your budget for today is spent/s,
      ),
    ]);
    expect(team.model.requests).toHaveLength(1);
  });
});

test("the reads of a step run side by side, eight at most, and a change waits for them", async () => {
  const team = await openTasks();
  const [events, released] = [[] as string[], gate()];
  const probe = (name: string, readOnly: boolean) => ({
    ...{ name, description: name, scope: "files.read", readOnly, input: z.object({ n: z.number() }) },
    plan: ({ n }) => ({
      need: { resource: "", free: true },
      async run() {
        events.push(`${name} ${n}`);
        // The first ends last.
        if (n === 0) await released.opened;
        return `result ${n}`;
      },
    }),
  });
  team.gateway.runtime.tools.register(probe("look", true), probe("change", false));
  const numbers = [...Array(11).keys()];
  await team.tell({ from: team.member, text: "Go" });
  (await team.asked()).calls(...numbers.map((n) => call(n === 9 ? "change" : "look", { n })));

  await expect.poll(() => events.length).toBe(8);
  await team.tell({ from: team.owner, text: "!help" });
  expect(events).toHaveLength(8);
  released.open();
  expect((await team.finish()).results).toEqual(numbers.map((n) => `result ${n}`));
  expect(events.slice(8)).toEqual(["look 8", "change 9", "look 10"]);
});
