import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { CATALOGUE } from "../../runtime/capabilities/integrations/catalogue.ts";
import { DAY_MS } from "../../runtime/core/clock.ts";
import { mcp, search } from "../support/integrations.ts";
import { openTracker, WHOAMI } from "../support/signing-in.ts";

const parked = (team) => team.gateway.status().turns.parked;

/** A service of the catalogue whose address is the fake's, for as long as the test runs. */
function list(team, id: string, needs: string) {
  (CATALOGUE as object[]).push({ id, needs, title: "Tickets", category: "projects", url: team.service.url });
  onTestFinished(() => void (CATALOGUE as object[]).pop());
}

describe("a turn that needs what is not connected", () => {
  test.each([
    ["a call", WHOAMI, "You are olga."],
    ["a search", search("tracker account"), "tracker__whoami"],
    ["integration_connect", mcp("integration_connect", { name: "tracker" }), "tracker is connected"],
  ])("is parked by %s, outlives a restart, and goes on after the sign-in", async (_, call, result) => {
    const team = await openTracker();
    await team.work({ from: team.member, ...team.inGroup }, call);
    expect(team.texts(team.group).at(-1)).toContain("I have asked the owners to connect it");
    expect(team.direct(team.owner).at(-1)).toMatch(/Connect tracker\nMax .* whole team/);
    expect([team.links(team.member), await team.pending(), team.model.requests.length]).toEqual([[], [], 1]);

    await team.restart();
    await team.signIn(team.owner, "olga");
    expect(team.continued()).toContain(result);
    expect(team.texts(team.group).at(-1)).toBe("Done.");
  });

  test("a search for something else only mentions it", async () => {
    const team = await openTracker();
    expect(await team.work({ from: team.owner }, search("send a file"))).toEqual([
      expect.stringMatching(/file_send[\s\S]*tracker has not listed its tools yet/),
    ]);
    await expect
      .poll(() => team.api.call("listIntegrations", {}))
      .toMatchObject([{ state: "needs_sign_in" }]);
    expect(await team.work({ from: team.owner }, search("send a file"))).toEqual([
      expect.stringMatching(/file_send[\s\S]*tracker is not connected/),
    ]);
    expect(team.links(team.owner)).toEqual([]);
  });

  test("a call that was approved is not asked again, and a wider scope takes one more sign-in", async () => {
    const team = await openTracker({ config: { permissions: [] } });
    await team.work({ from: team.member }, mcp("tracker__create_issue"));
    expect(team.service.requests).toEqual([]);
    await team.decide();
    await team.signIn(team.owner, "olga");
    expect(new URL(team.links(team.owner)[1]).searchParams.get("scope")).toBe("read offline_access write");
    await team.signIn(team.owner, "olga");
    expect([team.service.issues, await team.pending()]).toEqual([["olga"], []]);
    expect(team.continued()).toContain("Ticket 1");
  });

  test("a rule that was taken away meanwhile is asked for, and nobody can approve in place of a sign-in", async () => {
    const team = await openTracker();
    await team.work({ from: team.member }, WHOAMI);
    const [{ id }] = team.gateway.runtime.repos.waits.pending("sign-in");
    await expect(team.api.call("approve", { id })).rejects.toThrow("waits for a sign-in");
    expect((await team.ask({ from: team.member, text: `/deny ${id}` })).text).toContain("may not");
    await team.reconfigure({ permissions: [] });
    await team.signIn(team.owner, "olga");
    expect(await team.pending()).toMatchObject([{ scope: "mcp.tracker.whoami" }]);
  });

  test("/stop cancels the wait, and a day ends it", async () => {
    const team = await openTracker();
    await team.work({ from: team.member }, WHOAMI);
    await team.ask({ from: team.member, text: "/stop" });
    expect(parked(team)).toBe(0);

    await team.work({ from: team.member }, WHOAMI);
    team.clock.advance(DAY_MS);
    await expect.poll(team.continued).toContain("its sign-in expired");
  });

  test("a revoked connection asks for a new sign-in once, and all who waited go on", async () => {
    const team = await openTracker();
    await team.connect(team.owner, "olga");
    await team.authority.revokeAll();
    await Promise.all([
      team.work({ from: team.member }, WHOAMI),
      team.work({ from: team.member, ...team.inGroup }, WHOAMI),
    ]);
    await team.work({ from: team.owner }, WHOAMI);
    expect([parked(team), team.links(team.owner).length, team.authority.refreshes]).toEqual([3, 2, 1]);
    expect(await team.api.call("listIntegrations", {})).toMatchObject([{ state: "needs_sign_in" }]);

    await team.signIn(team.owner, "office");
    expect(team.model.requests.slice(-3).map(({ question }) => question)).toEqual(
      Array(3).fill(expect.stringContaining("You are office.")),
    );
  });

  test("the owner is offered the tools that claim to read, and they are asked until then", async () => {
    const team = await openTracker({ config: { permissions: [] } });
    expect(await team.connect(team.owner, "olga")).toContain("only read: whoami.");
    expect(await team.api.call("listRules", {})).toEqual([]);
    team.platform.press(
      team.owner,
      team.platform.messages(team.platform.direct(team.owner)).at(-1),
      "Allow those",
    );
    await expect.poll(() => team.direct(team.owner).at(-1)).toBe("These work unasked: whoami.");
    expect(await team.work({ from: team.member }, WHOAMI)).toEqual(["You are olga."]);

    expect((await team.ask({ from: team.owner, text: "/connect tracker allow whoam" })).text).toContain(
      "has no tool whoam",
    );
    await team.ask({ from: team.owner, text: "/connect tracker allow none" });
    expect(await team.api.call("listRules", {})).toEqual([]);
  });
});

describe("a service of the catalogue", () => {
  test("is contacted only once an owner has agreed to add it", async () => {
    const team = await openTracker({ config: { mcp: {}, permissions: [{ allow: "*" }] } });
    list(team, "tracker", "sign_in");
    const [found] = await team.work({ from: team.member }, search("my tracker tickets"));
    expect(found).toContain('integration_connect with {"name": "tracker"}');
    await team.work({ from: team.member }, mcp("integration_connect", { name: "tracker" }));
    expect(team.card(team.owner).text).toContain("This adds Tickets to foyer.yaml");
    expect(team.service.requests).toEqual([]);

    await team.decide();
    await team.signIn(team.owner, "olga");
    expect(team.continued()).toContain("tracker is connected");
  });

  test("that takes a token has the turn wait for one, also when the old one stops working", async () => {
    const team = await openTracker({ config: { mcp: {} } });
    list(team, "tracker", "token");
    team.service.keys = { "first-token": "olga" };
    await team.work({ from: team.member }, mcp("integration_connect", { name: "tracker" }));
    expect(team.direct(team.owner).at(-1)).toContain("Run foyer connect tracker");
    await expect(team.api.call("putIntegration", { id: "tracker" })).rejects.toThrow("needs a token");
    await team.api.call("putIntegration", { id: "tracker", token: " Bearer first-token\n" });
    await expect.poll(team.continued).toContain("tracker is connected");

    team.service.keys = { "second-token": "office" };
    await team.work({ from: team.member }, WHOAMI);
    expect(await team.api.call("listIntegrations", {})).toMatchObject([{ state: "needs_token" }]);
    await team.api.call("putIntegration", { id: "tracker", token: "second-token" });
    await expect.poll(team.continued).toContain("You are office.");
    expect(readFileSync(team.home.env, "utf8")).toMatch(/^MCP_TRACKER_TOKEN_\w+=second-token\n$/);
  });
});

describe("a personal connection", () => {
  const openPersonal = (options = {}) => openTracker({ server: { personal: true }, ...options });

  test("its link goes to its person alone, and it serves nobody else", async () => {
    const team = await openPersonal();
    await team.ask({ from: team.member, text: "/new" });
    await team.work({ from: team.member, ...team.inGroup }, search("tracker"));
    expect(team.texts(team.group).at(-1)).toContain("in our direct chat");
    expect(team.links(team.owner)).toEqual([]);
    const address = await team.authority.signIn(team.links(team.member)[0], "max");
    expect((await team.ask({ from: team.owner, text: address })).text).toContain("no open sign-in of yours");
    await expect(team.api.call("finishSignIn", { address })).rejects.toThrow("no open sign-in of yours");

    await team.work({ from: team.owner }, WHOAMI);
    await team.paste(team.member, address);
    expect(parked(team), "the owner still waits").toBe(1);
    await team.signIn(team.owner, "olga");
    expect(await team.work({ from: team.member }, WHOAMI)).toEqual(["You are max."]);
    expect(await team.work({ from: team.owner }, WHOAMI)).toEqual(["You are olga."]);
    expect(await team.work({ from: team.guest, ...team.inGroup }, WHOAMI)).toEqual([
      expect.stringContaining("There is no tool"),
    ]);
  });

  test("in a group its person is asked each time, whatever the rules say", async () => {
    const team = await openPersonal({ group: { mode: "mention", external: true } });
    await team.connect(team.member, "max");
    await team.work({ from: team.member, ...team.inGroup }, WHOAMI);
    expect(team.card(team.member).text).toMatch(/own account[\s\S]*outsiders too/);
    expect([team.card(team.owner), (await team.pending())[0].durations]).toEqual([undefined, ["once"]]);
    expect(await team.decide()).toContain("You are max.");
  });

  test("what a member allows themselves does not open the team's connection of that name", async () => {
    const team = await openPersonal({ config: { permissions: [] } });
    await team.connect(team.member, "max");
    await team.ask({ from: team.member, text: "/connect tracker allow" });
    expect(await team.work({ from: team.member }, WHOAMI)).toEqual(["You are max."]);
    await team.reconfigure({ mcp: { tracker: { url: team.service.url } } });
    await team.work({ from: team.member }, WHOAMI);
    expect(await team.pending()).toHaveLength(1);
  });

  test("erasing a person takes theirs, and no other", async () => {
    const team = await openPersonal();
    await team.connect(team.owner, "olga");
    await team.connect(team.member, "max");
    await team.api.call("erasePerson", { who: team.address(team.member.id) });
    expect(await team.api.call("listIntegrations", {})).toMatchObject([{ people: [{ name: "Olga" }] }]);
  });

  test("linking two people who both have one keeps the later, and removing the person ends it", async () => {
    const team = await openPersonal();
    await team.connect(team.owner, "olga");
    await team.connect(team.member, "max");
    const { store, people } = team.gateway.runtime.repos;
    const [into, from] = [team.owner, team.member].map(({ id }) => people.find(team.address(id)).personId);
    await store.write(() => people.merge(from, into));
    expect(await team.work({ from: team.owner }, WHOAMI)).toEqual(["You are max."]);

    await team.ask({ from: team.member, text: "/connect tracker switch" });
    await team.reconfigure({ channels: { telegram: { ...team.channel, owners: [], members: [] } } });
    await expect
      .poll(() => store.all("SELECT id FROM integration_accounts UNION SELECT id FROM sign_ins"))
      .toEqual([]);
  });
});

test("`!status` tells a wait for a sign-in from one for approval", async () => {
  const team = await openTracker();
  await team.work({ from: team.member }, WHOAMI);
  const { text } = await team.ask({ from: team.member, text: "!status" });
  expect(text).toContain("Waiting for a sign-in.");
  expect(text).not.toContain("approval");
});
