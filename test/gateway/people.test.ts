import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY_MS } from "../../runtime/core/clock.ts";
import { NEVER } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam, PLATFORMS } from "../support/team.ts";

const codeIn = (text: string) => /\b[2-9A-Z]{6}\b/.exec(text)[0];
const lastTo = (team, user) => team.platform.messages(team.platform.direct(user)).at(-1);

/** Every byte of the database, its log included. */
function stored(team): string {
  return ["foyer.db", "foyer.db-wal"]
    .map((name) => readFileSync(join(team.home.root, name), "latin1"))
    .join("");
}

async function openWithOwner(start, options?) {
  const team = await openTeam(start, options);
  // A Telegram bot cannot write to someone who has never written to it.
  await team.ask({ from: team.owner, text: "!help" });
  return team;
}

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("empty lists admit nobody, and the one-time code makes the first owner", async () => {
    const team = await openTeam(start, { channel: { owners: [], members: [] } });
    const { owner, guest } = team;
    expect((await team.ask({ from: owner, text: "hello" })).text).toContain("no owner yet");
    expect((await team.ask({ from: guest, text: "!claim WRONGCODE1" })).text).toContain("not the code");

    const code = team.gateway.status().claim_code;
    await team.restart();
    expect((await team.ask({ from: owner, text: ` !Claim ${code.toLowerCase()} ` })).text).toContain(
      "You are now an owner",
    );
    expect((await team.ask({ from: guest, text: `!claim ${code}` })).text).toContain("has an owner already");

    expect(team.model.requests).toEqual([]);
    expect(team.gateway.status()).toMatchObject({ claim_code: null, requests: [] });
    expect((await team.ask({ from: owner, text: "hello" })).text).toBe("You said: hello");
  });

  test("a stranger gets a code and costs no model call, and is told when an owner lets them in", async () => {
    const team = await openWithOwner(start);
    const code = codeIn((await team.ask({ from: team.guest, text: "my confidential question" })).text);
    await team.tell({ from: team.guest, text: "hello?" });
    await team.settled();

    const card = lastTo(team, team.owner);
    expect(card.text).toMatch(new RegExp(`Gus \\(${team.address(team.guest.id)}\\).*${code}`));
    expect([team.direct(team.guest).length, team.direct(team.owner).length]).toEqual([1, 2]);
    expect(team.model.requests).toEqual([]);
    expect(stored(team)).not.toContain("confidential");

    team.platform.press(team.owner, card, "Let in");
    await expect.poll(() => lastTo(team, team.guest).text).toContain("You have been let in");
    expect((await team.ask({ from: team.guest, text: "hi" })).text).toBe("You said: hi");
  });

  test("only an owner can approve, whatever name someone takes", async () => {
    const team = await openWithOwner(start);
    const impostor = team.platform.user("Olga");
    const code = codeIn((await team.ask({ from: impostor, text: "hi" })).text);

    expect((await team.ask({ from: team.member, text: `!approve ${code}` })).text).toBe(
      "Only an owner can do that.",
    );
    await team.tell({ from: impostor, text: `!approve ${code}` });
    await team.settled();
    expect(team.gateway.status().requests).toMatchObject([{ code, kind: "person", name: "Olga" }]);
  });

  test("a declined stranger is told, and cannot ask again until the request has expired", async () => {
    const team = await openWithOwner(start);
    const code = codeIn((await team.ask({ from: team.guest, text: "hi" })).text);
    await team.ask({ from: team.owner, text: `!deny ${code}` });
    expect(lastTo(team, team.guest).text).toContain("declined");

    team.clock.advance(DAY_MS);
    await team.tell({ from: team.guest, text: "please" });
    await team.settled();
    expect(team.direct(team.guest)).toHaveLength(2);

    team.clock.advance(7 * DAY_MS);
    expect((await team.ask({ from: team.owner, text: `!approve ${code}` })).text).toContain(
      "No request has that code",
    );
    expect((await team.ask({ from: team.guest, text: "please" })).text).toContain("pairing code");
  });

  test("a group is unread until an owner approves it, and is told when that happens", async () => {
    const team = await openWithOwner(start);
    const group = team.platform.invite("Board *room*", team.guest);
    await expect.poll(() => lastTo(team, team.owner).text).toContain("“Board *room*”");

    await team.tell({ from: team.guest, chat: group, text: "merger with Initech" });
    expect(
      (await team.ask({ from: team.guest, chat: group, mention: true, text: "Initech?" })).text,
    ).toContain("until an owner approves");
    expect(stored(team)).not.toMatch(/Initech|Gus/);

    team.platform.press(team.owner, lastTo(team, team.owner), "Listen to all");
    await expect.poll(() => team.texts(group)[1]).toContain("I keep everything said here");
    expect((await team.ask({ from: team.guest, chat: group, mention: true, text: "hi" })).text).toBe(
      "You said: hi",
    );
    expect((await team.ask({ from: team.guest, text: "hi" })).text, "a guest is one there only").toContain(
      "pairing code",
    );
  });

  test("an owner approves a group from inside it, and withdraws that again", async () => {
    const team = await openWithOwner(start, { group: null });
    const inGroup = { chat: team.group, mention: true };
    await team.ask({ ...inGroup, from: team.owner, text: "!approve listen external" });
    expect(await team.api.call("listGroups", {})).toMatchObject([
      { title: "Crew", mode: "listen", external: true },
    ]);
    await team.ask({ ...inGroup, from: team.guest, text: "hi" });
    expect(team.model.requests[0].raw).toContain("outsiders present");

    expect((await team.ask({ ...inGroup, from: team.owner, text: "!approve lisen" })).text).toContain(
      "No request has that code",
    );
    await team.ask({ ...inGroup, from: team.owner, text: "!deny" });
    await team.tell({ ...inGroup, from: team.guest, text: "and now?" });
    await team.settled();
    expect(team.model.requests).toHaveLength(1);
  });

  test("an owner admits a group's people in one go", async () => {
    const team = await openWithOwner(start);
    await team.ask({ from: team.guest, chat: team.group, mention: true, text: "hi" });

    const admitted = await team.api.call("admitGroupPeople", { address: team.address(team.group) });
    expect(admitted).toMatchObject([{ address: team.address(team.guest.id), name: "Gus", role: "member" }]);
    await team.settled();
    expect((await team.ask({ from: team.guest, text: "hi" })).text).toBe("You said: hi");
  });

  test("removing a person ends their turn and takes them out of foyer.yaml, whose comments stay", async () => {
    const team = await openWithOwner(start);
    writeFileSync(team.home.config, `# Ours.\n${readFileSync(team.home.config, "utf8")}`);
    team.model.script = () => NEVER;
    await team.tell({ from: team.member, text: "hi" });
    await expect.poll(() => team.model.open).toBe(1);

    await team.api.call("removePerson", { who: team.address(team.member.id) });
    await expect.poll(() => team.model.open).toBe(0);
    expect(readFileSync(team.home.config, "utf8")).toMatch(/^# Ours\.\n.*members:\s+\[\]/s);
    expect((await team.api.call("listPeople", {})).map((person) => person.role)).toEqual(["owner", "owner"]);
    expect((await team.ask({ from: team.member, text: "hi" })).text).toContain("pairing code");
  });
});

test('members: "*" admits everyone', async () => {
  const team = await openTeam(startTelegram, { channel: { members: "*" } });
  expect((await team.ask({ from: team.guest, text: "hi" })).text).toBe("You said: hi");
  await expect(team.api.call("removePerson", { who: team.address(team.guest.id) })).rejects.toThrow(
    "admits everyone",
  );
});

test("someone who is waiting is told when foyer.yaml lets them in", async () => {
  const team = await openWithOwner(startTelegram);
  await team.ask({ from: team.guest, text: "hi" });
  await team.reconfigure({ channels: { telegram: { ...team.channel, members: [team.guest.id] } } });
  await expect.poll(() => lastTo(team, team.guest).text).toContain("You have been let in");
  expect(team.gateway.status().requests).toEqual([]);
});

test("a decision on a group that foyer.yaml names holds", async () => {
  const team = await openWithOwner(startTelegram, { group: "listen" });
  await team.api.call("approveGroup", { address: team.address(team.group), mode: "mention" });
  await team.settled();
  await team.restart();
  expect(await team.api.call("listGroups", {})).toMatchObject([{ mode: "mention", configured: false }]);
});

test("a claim code that is sent in a group makes no owner, and is replaced", async () => {
  const team = await openTeam(startTelegram, { channel: { owners: [] } });
  const code = team.gateway.status().claim_code;
  expect((await team.ask({ from: team.guest, chat: team.group, text: `/claim ${code}` })).text).toContain(
    "direct chat",
  );
  expect(team.gateway.status().claim_code).toMatch(new RegExp(`^(?!${code})\\w{10}$`));
});

test("removing the last owner offers a new claim code", async () => {
  const team = await openTeam(startTelegram);
  await team.api.call("removePerson", { who: team.address(team.owner.id) });
  expect(team.gateway.status().claim_code).toMatch(/^\w{10}$/);
});

test("a command that an owner only forwards is not run", async () => {
  const team = await openWithOwner(startTelegram);
  const code = codeIn((await team.ask({ from: team.guest, text: "hi" })).text);
  const from = { id: Number(team.owner.id), first_name: "Olga" };
  const forward_origin = { type: "hidden_user", sender_user_name: "Gus" };
  team.platform.push({
    message: {
      message_id: 900,
      date: 1,
      from,
      chat: { ...from, type: "private" },
      forward_origin,
      text: `/approve ${code}`,
    },
  });

  await expect.poll(() => team.model.requests[0]?.question).toBe(`[Forwarded from "Gus"]\n/approve ${code}`);
  expect(team.gateway.status().requests).toHaveLength(1);
});

test("a wave of strangers rings an owner's phone twenty times at most", async () => {
  const team = await openWithOwner(startTelegram);
  for (let index = 0; index < 30; index++)
    team.platform.say({ from: team.platform.user(`Stranger ${index}`), text: "hi" });
  await expect.poll(() => team.gateway.status().requests).toHaveLength(30);
  await team.settled();
  expect(team.direct(team.owner)).toHaveLength(21);
});

test("a Slack channel that is shared with outsiders becomes external, with a notice", async () => {
  const team = await openTeam(startSlack);
  await team.ask({ from: team.member, chat: team.group, mention: true, text: "hi" });
  team.platform.share(team.group);

  await expect.poll(() => team.texts(team.group)[1]).toContain("I now treat it as external");
  await expect
    .poll(() => team.direct(team.owner))
    .toEqual([expect.stringContaining("Outsiders have joined"), expect.stringContaining("set aside")]);
  expect(await team.api.call("listGroups", {})).toMatchObject([{ external: true }]);
});
