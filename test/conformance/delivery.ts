import { expect, test } from "vitest";
import { MINUTE_MS } from "../../runtime/core/clock.ts";
import type { Kind } from "../fakes/platform.ts";
import { gate } from "../support/team.ts";
import { openKind, when } from "./support.ts";

const CODE_LINES = Array.from(
  { length: 400 },
  (_, line) => `if (a${line} < b && c) send("🎉 <b>&amp;</b> ${"x".repeat(8)}");`,
);

export function delivery(kind: Kind) {
  test.each([500, 502] as const)("a reply outlasts ten seconds of %i, and arrives once", async (status) => {
    const team = await openKind(kind);
    const attempts: number[] = [];
    team.platform.onSend = () => {
      attempts.push(team.clock.now());
      return team.clock.now() < attempts[0] + 10_000 ? { status } : undefined;
    };

    await team.tell({ from: team.member, text: "hi" });
    await team.skipWaits();
    expect(team.direct(team.member)).toEqual(["You said: hi"]);
    expect(attempts.length, "it backs off").toBeLessThanOrEqual(5);
  });

  when(kind.rateLimit !== "held")(
    "a reply outlasts five rate limits running, and waits after each",
    async () => {
      const team = await openKind(kind);
      const attempts: number[] = [];
      team.platform.onSend = () =>
        attempts.push(team.clock.now()) <= 5 ? { retryAfterSeconds: 7 } : undefined;

      await team.tell({ from: team.member, text: "hi" });
      await team.skipWaits(team.isIdle, kind.rateLimit === "bare" ? 61_000 : undefined);
      expect(team.direct(team.member)).toEqual(["You said: hi"]);
      expect(attempts[5] - attempts[0]).toBeGreaterThanOrEqual(kind.rateLimit === "bare" ? 5000 : 35_000);
    },
  );

  when(kind.rateLimit === "held")(
    "a reply that meets a rate limit is held until its reader writes",
    async () => {
      const team = await openKind(kind);
      team.platform.onSend = () => ({ retryAfterSeconds: 7 });
      await team.tell({ from: team.member, text: "hi" });
      await expect.poll(() => team.gateway.status().waiting[0]?.problem).toEqual(expect.any(String));

      team.platform.onSend = undefined;
      await team.ask({ from: team.member, text: "hello?" });
      expect(team.direct(team.member)).toEqual(["You said: hi", "You said: hello?"]);
    },
  );

  test(`a reply whose confirmation is lost arrives ${kind.exactlyOnce ? "once" : "twice, rather than perhaps never"}`, async () => {
    const team = await openKind(kind);
    let attempts = 0;
    team.platform.onSend = () => (++attempts === 1 ? "lostAnswer" : undefined);
    await team.tell({ from: team.member, text: "hi" });
    await team.skipWaits();
    expect(team.direct(team.member)).toEqual(Array(kind.exactlyOnce ? 1 : 2).fill("You said: hi"));
  });

  test("a post that answers nobody arrives, also after a restart", async () => {
    const team = await openKind(kind);
    await team.ask({ from: team.member, ...team.inRoom, text: "hi" });
    await team.restart();

    for (const id of [team.owner.id, team.room])
      await team.api.call("postMessage", { address: team.address(id), text: "**Backup** done" });
    await team.settled();
    expect([team.reports(), team.texts(team.room).slice(1)]).toEqual([["Backup done"], ["Backup done"]]);
  });

  test("a long code block arrives whole, cut at line ends, and goes on after a restart where it stopped", async () => {
    const team = await openKind(kind, { native: false });
    const code = CODE_LINES.join("\n");
    expect(code.length).toBeGreaterThan(9000);
    team.model.script = () => `\`\`\`js\n${code}\n\`\`\``;
    team.platform.onSend = () => (team.direct(team.member).length === 1 ? { status: 500 } : undefined);

    await team.tell({ from: team.member, text: "code, please" });
    const heldUp = () =>
      expect.poll(() => team.gateway.status().waiting[0]?.problem).toEqual(expect.any(String));
    await heldUp();
    // The fault outlasts the restart, so that no send that the stop cut short can arrive late.
    await team.restart();
    await heldUp();
    team.platform.onSend = undefined;
    await team.skipWaits();

    const parts = team.direct(team.member);
    expect(parts.length).toBeGreaterThan(1);
    expect(parts.flatMap((part) => part.trim().split("\n"))).toEqual(CODE_LINES);
    expect(team.model.requests).toHaveLength(1);
  });

  test("prose with angle brackets arrives as written", async () => {
    const team = await openKind(kind);
    team.model.script = () => "Use List<String> and run git checkout <branch> & wait.";
    expect((await team.ask({ from: team.member, text: "how?" })).text).toBe(
      "Use List<String> and run git checkout <branch> & wait.",
    );
  });

  test("markup that the platform refuses is sent again as plain text", async () => {
    const team = await openKind(kind);
    team.platform.onSend = () => "badMarkup";
    team.model.script = () => "**Bold** news for <!channel>";

    expect((await team.ask({ from: team.member, text: "news?" })).text).toBe("Bold news for <!channel>");
    expect(team.platform.pings).toEqual([]);
  });

  test("a reply that is refused for good is kept, the owners are told, and it can be sent again", async () => {
    const team = await openKind(kind);
    const blocked = team.platform.direct(team.member);
    team.platform.onSend = ({ chat }) => (chat === blocked ? "forbidden" : undefined);
    await team.tell({ from: team.member, text: "my secret" });
    await team.settled();

    const [{ id }] = team.gateway.status().undelivered;
    expect(team.reports()[0]).toMatch(
      new RegExp(`to Max could not be delivered.*foyer outbox retry ${id}`, "s"),
    );
    expect(team.reports()[0]).not.toContain("my secret");

    team.platform.onSend = undefined;
    await team.api.call("retryUndelivered", { id });
    await team.settled();
    expect(team.direct(team.member)).toEqual(["You said: my secret"]);
    expect(team.gateway.status().undelivered).toEqual([]);
  });

  test("a reply waits while the platform is unreachable, the state shows why, and Foyer reconnects", async () => {
    const team = await openKind(kind);
    const model = gate();
    team.model.script = () => model.opened.then(() => "still here");
    await team.tell({ from: team.member, text: "hi" });

    team.platform.unreachable = true;
    await expect
      .poll(() => team.gateway.status().channels[0])
      .toMatchObject({ state: "reconnecting", problem: expect.any(String) });
    model.open();
    const later = team.clock.now() + 5 * MINUTE_MS;
    await expect.poll(() => team.gateway.status().waiting).toHaveLength(1);
    await team.clock.hurry(() => team.clock.now() > later, 30_000);

    team.platform.unreachable = false;
    await team.clock.hurry(
      () => team.isIdle() && team.gateway.status().channels[0].state === "connected",
      30_000,
    );
    expect(team.direct(team.member)).toEqual(["still here"]);
    expect((await team.ask({ from: team.member, text: "back?" })).text).toBe("still here");
  });
}
