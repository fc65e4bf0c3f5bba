import { expect, onTestFinished, test } from "vitest";
import { openNetwork } from "../../channels/network.ts";
import { ChannelError } from "../../channels/port.ts";
import { PLATFORMS } from "../../channels/registry.ts";
import { DAY_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import type { Kind } from "../fakes/platform.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { TestClock } from "../support/clock.ts";
import { openTeam } from "../support/team.ts";
import { openKind, when } from "./support.ts";

function secretsIn(type: string, settings: Record<string, string>): string[] {
  return PLATFORMS.get(type).credentials.flatMap(({ key, isPublic }) => (isPublic ? [] : [settings[key]]));
}

export function connections(kind: Kind) {
  when(kind.keepsWhileAway)(
    "what was said while Foyer was down is answered, before what is said afterwards",
    async () => {
      const team = await openKind(kind);
      await team.ask({ from: team.member, text: "before" });
      await team.stop();
      team.platform.say({ from: team.member, text: "meanwhile" });
      if (team.group) team.platform.say({ from: team.guest, ...team.inRoom, text: "anyone?" });

      await team.start();
      await team.tell({ from: team.member, text: "after" });
      if (team.group) await expect.poll(() => team.texts(team.group)).toEqual(["You said: anyone?"]);
      await team.settled();
      expect(team.direct(team.member).join("\n").replaceAll("You said: ", "")).toBe(
        "before\nmeanwhile\nafter",
      );
    },
  );

  when(kind.keepsWhileAway)(
    "so it is on a machine whose clock is fast, from the first restart on",
    async () => {
      const clock = new TestClock();
      clock.set(3 * MINUTE_MS);
      const team = await openKind(kind, { clock });
      for (const text of ["one", "two"]) {
        await team.stop();
        team.platform.say({ from: team.member, text });
        await team.start();
        await expect.poll(() => team.direct(team.member).at(-1)).toBe(`You said: ${text}`);
        await team.settled();
        clock.set(60 * MINUTE_MS);
      }
      expect(team.direct(team.member)).toHaveLength(2);
    },
  );

  test("the owners are told, once, of a gap in which the platform drops messages", async () => {
    const clock = new TestClock();
    clock.advance(-2 * DAY_MS);
    const team = await openKind(kind, { clock });
    await team.stop();

    clock.advance(2 * DAY_MS);
    await team.start();
    await team.ask({ from: team.owner, text: "!new" });
    const notices = team.direct(team.owner).filter((text) => text.includes("was away from"));
    const notice = expect.stringMatching(new RegExp(`Foyer was away from ${kind.name} .* are lost`));
    expect(notices).toEqual([notice]);

    await team.restart();
    await team.ask({ from: team.owner, text: "!new" });
    const start = notices[0].split(" to ")[0];
    expect(team.direct(team.owner).filter((text) => text.includes(start))).toEqual(notices);
  });

  test("what the platform loses is said in Chinese too", async () => {
    const team = await openKind(kind);
    const { loses } = team.gateway.connections.openChannel(team.platform.type).channel.offline;
    expect(loses).toEqual({ en: expect.any(String), zh: expect.stringMatching(/^[^a-z]+$/i) });
  });

  test("a frame that makes no sense disturbs nothing", async () => {
    const team = await openKind(kind);
    team.platform.garble();
    await team.clock.hurry(() => team.state() === "connected" && team.platform.connected);
    expect((await team.ask({ from: team.member, text: "hi" })).text).toBe("You said: hi");
  });

  test("credentials are checked without taking a message, and a refusal quotes no secret", async () => {
    const fake = await kind.start();
    onTestFinished(() => fake.close());
    const platform = PLATFORMS.get(fake.type);
    const check = async (settings) =>
      platform.check(
        platform.settings.parse(settings),
        await openNetwork(undefined),
        AbortSignal.timeout(20_000),
      );

    expect(await check(fake.settings)).toMatchObject({ id: expect.any(String), name: expect.any(String) });
    const refusal = await check(fake.badSettings).catch((error) => error);
    expect(refusal).toBeInstanceOf(ChannelError);
    expect(refusal.permanent).toBe(true);
    for (const secret of secretsIn(fake.type, fake.badSettings))
      expect(refusal.message).not.toContain(secret);
  });

  test("revoked credentials stop the channel with a remedy, and no secret is in the log", async () => {
    const team = await openKind(kind);
    team.platform.revoke();
    await team.clock.hurry(() => team.state() === "stopped", 31_000);

    const status = team.gateway.status();
    expect(status.warnings.at(-1).text).toMatch(/has stopped\. .{20,}/);
    for (const secret of secretsIn(team.platform.type, team.platform.settings))
      expect(JSON.stringify([team.log, status])).not.toContain(secret);
    expect(team.log.join(), "an adapter hides its own secrets").not.toContain("[secret]");
  });

  test("bad credentials stop that channel only, say what to do, and good ones revive it", async () => {
    const team = await openTeam(startTelegram);
    await team.ask({ from: team.owner, text: "!new" });
    const other = await kind.start();
    onTestFinished(() => other.close());
    const withOther = (settings) => ({
      channels: { ...team.config.channels, other: { type: other.type, ...settings } },
    });
    const otherStatus = () => team.gateway.status().channels.find(({ id }) => id === "other");

    await team.reconfigure(withOther(other.badSettings));
    await expect
      .poll(otherStatus)
      .toMatchObject({ state: "stopped", problem: expect.stringMatching(/token|secret|scan/i) });
    await expect.poll(() => team.direct(team.owner)[1]).toContain("The channel other has stopped");
    expect((await team.ask({ from: team.member, text: "hi" })).text).toBe("You said: hi");

    await team.reconfigure(withOther(other.settings));
    await expect.poll(otherStatus).toMatchObject({ state: "connected", problem: null });
    await team.stop();
  });

  test("a full disk acknowledges nothing, and the message is answered once there is room", async () => {
    const team = await openKind(kind);
    await team.ask({ from: team.member, text: "before" });
    const { store } = team.gateway.runtime.repos;
    await store.write(() => {
      store.run("CREATE TABLE ballast (bytes BLOB)");
      store.run("INSERT INTO ballast SELECT zeroblob(freelist_count * 4096) FROM pragma_freelist_count");
    });
    store.get("PRAGMA max_page_count = 1");

    const text = "big ".repeat(1000).trim();
    team.model.script = ({ question }) => `${question.length} characters`;
    const posted = team.platform.say({ from: team.member, text });
    await expect
      .poll(() => team.gateway.status().problems)
      .toEqual([expect.stringContaining("The disk is full")]);
    await expect.poll(async () => (await fetch(`${team.gateway.url}/healthz`)).status).toBe(503);
    expect(team.platform.acknowledged?.(posted)).toBeFalsy();

    store.get("PRAGMA max_page_count = 1000000");
    await team.skipWaits(() => team.direct(team.member).length === 2, 8000);
    expect(team.direct(team.member)[1]).toBe("3999 characters");
    team.clock.advance(30_000);
    expect((await fetch(`${team.gateway.url}/healthz`)).status).toBe(200);
  });
}
