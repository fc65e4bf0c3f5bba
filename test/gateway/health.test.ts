import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { NEVER } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { gate, openTeam } from "../support/team.ts";
import { openWorkshop } from "../support/workshop.ts";

async function health(team): Promise<string> {
  const response = await fetch(`${team.gateway.url}/healthz`);
  return `${response.status} ${(await response.json()).status}`;
}

/** A tool that outlasts every limit, as only a fault lets a real one. Each call waits for its own gate. */
async function withEndlessTool(config = {}) {
  const team = await openWorkshop({ permissions: [{ allow: "files.read" }], ...config });
  const calls: ReturnType<typeof gate>[] = [];
  const run = () => calls[calls.push(gate()) - 1].opened.then(() => "Waited.");
  team.gateway.runtime.tools.register({
    name: "wait",
    description: "Waits.",
    scope: "files.read",
    input: z.object({ round: z.number() }),
    readOnly: true,
    plan: () => ({ need: { resource: "time" }, timeoutMs: 99 * HOUR_MS, run }),
  });
  team.model.script = () => ({ calls: [{ name: "wait", input: { round: calls.length } }] });
  await team.tell({ from: team.member, text: "go" });
  await expect.poll(() => calls).toHaveLength(1);
  return { team, calls };
}

test("a turn that goes on for hours is not stuck, nor are those behind it, until it falls silent", async () => {
  const { team, calls } = await withEndlessTool({ limits: { concurrentTurns: 1 } });
  await team.tell({ from: team.owner, text: "me too" });
  for (const round of [1, 2, 3]) {
    team.clock.advance(50 * MINUTE_MS);
    expect(await health(team)).toBe("200 ok");
    calls.at(-1).open();
    await expect.poll(() => calls).toHaveLength(round + 1);
  }

  team.clock.advance(70 * MINUTE_MS);
  expect(await health(team)).toBe("503 turns stuck");
  team.model.script = () => "Done.";
  calls.at(-1).open();
  await team.settled();
  expect(await health(team)).toBe("200 ok");
});

test("a tool gets all the time that the configuration gives it", async () => {
  const backUp = { description: "Back up", run: ["true"], timeoutSeconds: 4 * 3600 };
  const { team } = await withEndlessTool({ actions: { backUp } });
  team.clock.advance(4.5 * HOUR_MS);
  expect(await health(team)).toBe("200 ok");
  team.clock.advance(HOUR_MS);
  expect(await health(team)).toBe("503 turns stuck");
});

test("a queued turn that nothing takes up is stuck, and a restart mends it", async () => {
  const team = await openTeam(startTelegram);
  team.gateway.runtime.repos.turns.removeAllListeners("queued");
  team.clock.advance(HOUR_MS);
  await team.tell({ from: team.member, text: "hi" });
  expect(await health(team)).toBe("200 ok");
  team.clock.advance(16 * MINUTE_MS);
  expect(await health(team)).toBe("503 turns stuck");

  await team.restart();
  expect(await health(team)).toBe("200 ok");
  await expect.poll(() => team.direct(team.member)).toEqual(["You said: hi"]);
});

test("a turn that waits for approval is not stuck", async () => {
  const team = await openWorkshop();
  team.model.script = () => ({ calls: [{ name: "file_write", input: { path: "a.md", content: "a" } }] });
  await team.ask({ from: team.member, text: "write" });
  team.clock.advance(5 * HOUR_MS);
  expect(team.gateway.status().turns.parked).toBe(1);
  expect(await health(team)).toBe("200 ok");
});

test("a platform's outage is not a stuck outbox, but a send that never ends is", async () => {
  const team = await openTeam(startTelegram);
  team.platform.onSend = () => ({ status: 502 });
  await team.tell({ from: team.member, text: "hi" });
  await expect.poll(() => team.gateway.status().waiting[0]?.problem).toBeTruthy();
  await health(team);
  team.clock.advance(20 * MINUTE_MS);
  expect(await health(team)).toBe("200 ok");
  team.platform.onSend = undefined;
  await team.skipWaits();

  team.gateway.connections.openChannel("telegram").channel.send = () => NEVER;
  await team.tell({ from: team.member, text: "again" });
  await expect.poll(() => team.gateway.status().waiting).toHaveLength(1);
  await expect.poll(() => team.gateway.status().channels[0].state).toBe("connected");
  expect(await health(team)).toBe("200 ok");
  team.clock.advance(16 * MINUTE_MS);
  expect(await health(team)).toBe("503 outbox stuck");
});

/** Olga is an owner on Telegram, and on Slack, which the test can cut off. */
async function withSecondChannel() {
  const slack = await startSlack();
  onTestFinished(() => slack.close());
  const team = await openWorkshop();
  const second = { ...slack.settings, owners: [slack.user("Olga").id] };
  await team.reconfigure({ channels: { ...team.config.channels, slack: second } });
  const isIn = (state: string) => team.gateway.status().channels[1]?.state === state;
  await expect.poll(() => isIn("connected")).toBe(true);
  team.clock.advance(MINUTE_MS);

  return {
    team,
    slack,
    async cutOff(isCutOff: boolean) {
      slack.unreachable = isCutOff;
      await team.clock.hurry(() => isIn(isCutOff ? "reconnecting" : "connected"), 31_000);
    },
    async toldAfter(ms: number) {
      team.clock.advance(ms);
      await team.gateway.runtime.repos.store.write(() => {});
      const onTelegram = () =>
        team.gateway.status().waiting.filter(({ chat }) => chat.startsWith("telegram"));
      await expect.poll(onTelegram).toEqual([]);
      return team.direct(team.owner).filter((text) => text.startsWith("The channel"));
    },
  };
}

test("owners hear once of a channel that stays down, through another, and then that it is back", async () => {
  const { slack, cutOff, toldAfter } = await withSecondChannel();
  await cutOff(true);
  expect(await toldAfter(3 * MINUTE_MS)).toEqual([]);
  const down = expect.stringMatching(/^The channel slack has been down since .*keeps trying\./);
  expect(await toldAfter(3 * MINUTE_MS)).toEqual([down]);
  expect(await toldAfter(10 * MINUTE_MS)).toEqual([down]);

  await cutOff(false);
  expect(await toldAfter(MINUTE_MS)).toEqual([down, expect.stringMatching(/slack has been back since/)]);
  expect(JSON.stringify(slack.messages()), "no stale news on the channel itself").not.toContain("been down");
});

test("a short outage is not told of, but one that a moment's connection interrupts is", async () => {
  const { cutOff, toldAfter } = await withSecondChannel();
  await cutOff(true);
  await cutOff(false);
  expect(await toldAfter(10 * MINUTE_MS)).toEqual([]);

  await cutOff(true);
  expect(await toldAfter(3 * MINUTE_MS)).toEqual([]);
  await cutOff(false);
  await cutOff(true);
  expect(await toldAfter(3 * MINUTE_MS)).toEqual([expect.stringContaining("slack has been down")]);
});
