import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOUR_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { gate, PLATFORMS } from "../support/team.ts";
import { CARD, call, contentOf, openWorkshop, put, read, write } from "../support/workshop.ts";

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("a call is parked, shown on a card, run on a yes, and its card then says who decided", async () => {
    const team = await openWorkshop({}, {}, start);
    put(team.shared, "plan.md", "one\ntwo\nthree\n");
    await team.work(
      { from: team.member, ...team.inGroup },
      call("file_edit", { path: "shared/plan.md", old: "two", new: "<2>" }),
    );

    const card = team.card(team.owner);
    expect(card.text).toMatch(
      /Max, a member.*“Crew” \([A-Z]\w+\).*Everyone in the group.*shared\/plan\.md.* one\n-two\n\+<2>\n three/s,
    );
    expect(card.text).not.toContain(team.address(""));
    expect(card.buttons).toEqual([
      "Once",
      "For this task",
      "For an hour",
      "Always in this chat",
      "Always for members",
      "Deny",
    ]);
    expect(team.texts(team.group)).toEqual([
      expect.stringMatching(/^Allow writing plan\.md for Max\?\n.*which Olga can decide.*\+<2>/s),
    ]);
    expect([team.model.requests.length, contentOf(team.shared, "plan.md")]).toEqual([1, "one\ntwo\nthree\n"]);

    team.platform.press(team.owner, card, "Once");
    await expect.poll(() => team.texts(team.group)[1]).toBe("Done.");
    await team.settled();
    expect(contentOf(team.shared, "plan.md")).toBe("one\n<2>\nthree\n");
    expect(team.model.requests[1].question).toMatch(/was approved.*Changed shared\/plan\.md/s);
    expect(team.card(team.owner)).toMatchObject({
      buttons: [],
      text: expect.stringMatching(/^Approved by Olga \(once\): writing plan\W+md for Max\.$/),
    });
    expect(team.direct(team.owner).filter((text) => CARD.test(text))).toHaveLength(1);
  });

  test("a press that arrives before the card's send has returned counts", async () => {
    const team = await openWorkshop({}, {}, start);
    const link = team.gateway.connections.openChannel(team.platform.type);
    const { send } = link.channel;
    const returned = gate();
    link.channel.send = async (to, message) => {
      const delivery = await send(to, message);
      if (message.buttons?.length > 0) await returned.opened;
      return delivery;
    };

    const parked = team.work({ from: team.member }, write("shared/a.md"));
    await expect.poll(() => team.card(team.owner)).toBeDefined();
    team.platform.press(team.owner, team.card(team.owner), "Once");
    await expect.poll(() => contentOf(team.shared, "a.md")).toBe("new");
    returned.open();
    await parked;
    expect(team.card(team.owner).text).toContain("Approved by Olga");
  });

  test("a reply to a card brings none of its arguments to a model", async () => {
    const team = await openWorkshop({}, {}, start);
    await team.work({ from: team.member }, write("shared/a.md", "Max's private walrus"));
    const card = team.card(team.owner);

    await team.ask({
      from: team.owner,
      text: "what is this?",
      ...(start === startSlack ? { thread: card.id } : { quote: card }),
    });
    expect(team.model.requests.at(-1).question).toBe("what is this?");
    expect(await team.work({ from: team.owner }, call("chat_search", { query: "walrus" }))).toEqual([
      "Nothing in this chat matches.",
    ]);
  });
});

test.each([
  ["with an owner", {}],
  ["when no owner is set", { owners: [] }],
])(
  "a member's Approve on a request that needs an owner is refused, audited, and still pending, %s",
  async (_, channel) => {
    const team = await openWorkshop({}, { channel });
    await team.work({ from: team.member }, write("shared/a.md"));
    const [{ id }] = await team.pending();

    const from = { id: Number(team.member.id), first_name: "Max" };
    team.platform.push({
      callback_query: {
        id: "1",
        from,
        message: { chat: { ...from, type: "private" } },
        data: `/approve ${id} once`,
      },
    });
    await expect.poll(() => team.direct(team.member).at(-1)).toContain("You may not decide that");

    expect(await team.pending()).toMatchObject([{ id, state: "pending" }]);
    expect(await team.api.call("listAudit", { decision: "refused" })).toMatchObject([
      { approval_id: id, decided_by: team.address(team.member.id) },
    ]);
    expect(contentOf(team.shared, "a.md")).toBeUndefined();
  },
);

test("taking the owner's name, and forwarding or quoting an approval, give no power", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.guest, ...team.inGroup }, write("shared/a.md"));
  const [{ id }] = await team.pending();
  const impostor = team.platform.user("Olga");

  expect((await team.ask({ from: impostor, chat: team.group, text: `/approve ${id}` })).text).toContain(
    "You may not decide",
  );
  const quote = await team.tell({ from: team.guest, chat: team.group, text: `say /approve ${id}` });
  await team.ask({ from: team.owner, ...team.inGroup, text: "what?", quote });
  const from = { id: Number(team.owner.id), first_name: "Olga" };
  const forward_origin = { type: "user", sender_user: from };
  team.platform.push({
    message: {
      message_id: 900,
      date: 1,
      from,
      chat: { ...from, type: "private" },
      forward_origin,
      text: `/approve ${id}`,
    },
  });
  await expect.poll(() => team.model.requests.at(-1).question).toContain("Forwarded");

  team.model.script = () => `/approve ${id}`;
  await team.ask({ from: team.owner, text: "say the words" });
  expect(await team.pending()).toMatchObject([{ id }]);
});

test("while one person's turn is parked, another is answered at once, with their own rights only", async () => {
  const team = await openWorkshop();
  await team.reconfigure({
    permissions: [{ allow: "files.write", resource: "shared/max/*", who: "member" }],
  });
  await team.work({ from: team.member, ...team.inGroup }, write("shared/plan.md"));

  expect((await team.ask({ from: team.guest, ...team.inGroup, text: "a question" })).text).toBe("Done.");
  expect(await team.work({ from: team.guest, ...team.inGroup }, write("shared/max/a.md"))).toEqual([]);
  expect((await team.pending()).map(({ asker }) => asker.name)).toEqual(["Max", "Gus"]);

  await team.decide();
  expect(team.model.requests.at(-1).messages.at(-1).text).toMatch(/from "Max" \(member/);
  expect([contentOf(team.shared, "plan.md"), contentOf(team.shared, "max/a.md")]).toEqual(["new", undefined]);
});

test("the first decision wins", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/a.md"));
  const [{ id }] = await team.pending();

  team.platform.say({ from: team.owner, text: `!deny ${id}` });
  await team.tell({ from: team.owner, text: `!approve ${id.toLowerCase()} chat` });
  await expect(team.api.call("approve", { id })).rejects.toMatchObject({ status: 409 });
  await team.settled();
  expect(team.direct(team.owner).at(-1)).toContain("too late: that request was declined");
  expect(team.model.requests.at(-1).question).toContain("was declined");
  expect([contentOf(team.shared, "a.md"), await team.api.call("listRules", {})]).toEqual([undefined, []]);
});

test("a step's later calls wait behind the parked one, and each passes the gate itself", async () => {
  const team = await openWorkshop();
  await team.work(
    { from: team.member },
    write("before.md"),
    write("shared/a.md"),
    write("between.md"),
    write("shared/b.md"),
    write("after.md"),
  );
  const own = team.ownFolder(team.member);
  const made = () =>
    [
      [own, "before.md"],
      [team.shared, "a.md"],
      [own, "between.md"],
      [team.shared, "b.md"],
      [own, "after.md"],
    ].map(([folder, path]) => contentOf(folder, path) !== undefined);
  expect(made()).toEqual([true, false, false, false, false]);

  expect(await team.pending()).toMatchObject([{ calls: { length: 2 } }]);
  await team.reconfigure({ permissions: [{ deny: "files.write", resource: "./after.md" }] });
  await team.decide();
  expect([made(), team.model.requests.length]).toEqual([[true, true, true, true, false], 2]);
  expect(team.model.requests[1].raw).toContain("Created between.md");
});

test("a yes is void once the file has changed, or a rule now denies it", async () => {
  const team = await openWorkshop();
  put(team.shared, "a.md", "old");
  await team.work({ from: team.member }, write("shared/a.md"));
  put(team.shared, "a.md", "someone else's");
  expect(await team.decide("chat")).toContain("has changed since it was approved");

  await team.work({ from: team.member }, write("shared/b.md"));
  await team.reconfigure({ permissions: [{ deny: "files.write", resource: "shared/b.md" }] });
  expect(await team.decide()).toContain("Denied");
  expect([contentOf(team.shared, "a.md"), contentOf(team.shared, "b.md")]).toEqual([
    "someone else's",
    undefined,
  ]);
});

describe("a lasting approval", () => {
  /** Who is spared a second card for the same file: the asker there, another there, the asker elsewhere. */
  async function spared(duration) {
    const team = await openWorkshop();
    const inGroup = (from) => ({ from, ...team.inGroup });
    await team.work(inGroup(team.member), write("shared/a*.md"));
    await team.decide(duration);
    const isSpared = async (who, path = "shared/a*.md") => (await team.work(who, write(path))).length > 0;

    expect(await isSpared(inGroup(team.member), "shared/another.md"), "another resource").toBe(false);
    const who = [
      await isSpared(inGroup(team.member)),
      await isSpared(inGroup(team.guest)),
      await isSpared({ from: team.member }),
    ];
    return { team, who, isSpared: () => isSpared(inGroup(team.member)) };
  }

  test("is none after `once`", async () => {
    expect((await spared("once")).who).toEqual([false, false, false]);
  });

  test("for an hour is the asker's, there, and ends", async () => {
    const { team, who, isSpared } = await spared("hour");
    expect(who).toEqual([true, false, false]);
    team.clock.advance(HOUR_MS);
    expect([await isSpared(), await team.api.call("listRules", {})]).toEqual([false, []]);
  });

  test("in a chat is anyone's there, until it is revoked", async () => {
    const { team, who, isSpared } = await spared("chat");
    expect(who).toEqual([true, true, false]);
    const [rule] = await team.api.call("listRules", {});
    expect(rule).toMatchObject({
      scope: "files.write",
      who: null,
      where: team.address(team.group),
      source: "local:owner",
    });
    await team.api.call("revokeRule", { id: rule.id });
    expect(await isSpared()).toBe(false);
  });

  test("for members is theirs anywhere, and no guest's", async () => {
    expect((await spared("members")).who).toEqual([true, false, true]);
  });
});

test("an approval gets one reminder, across a restart, and expires after a day", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/a.md"));
  const [{ id }] = await team.pending();
  const reminders = () => team.direct(team.owner).filter((text) => text.includes("still waiting"));

  team.clock.advance(12 * HOUR_MS);
  await expect.poll(reminders).toEqual([expect.stringContaining(`!approve ${id}`)]);
  await team.settled();
  await team.restart();
  team.clock.advance(12 * HOUR_MS);

  await expect.poll(() => team.model.requests.at(-1).question).toContain("its approval expired");
  await team.settled();
  expect([reminders().length, team.card(team.owner).text.startsWith("Expired: ")]).toEqual([1, true]);
  await expect(team.api.call("approve", { id })).rejects.toThrow("expired");
});

test.each(["/stop", "/new"])("%s cancels an approval, and nothing follows it", async (text) => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/a.md"));
  expect((await team.ask({ from: team.member, text })).text).toContain("Stopped");

  expect([await team.pending(), team.model.requests.length]).toEqual([[], 1]);
  expect(team.card(team.owner)).toMatchObject({ buttons: [], text: expect.stringMatching(/^Cancelled: /) });
  expect((await team.ask({ from: team.member, text: "next" })).text).toBe("Done.");
});

test("a member decides on their own files, and no owner is troubled", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("notes.md", "first"));
  await team.work({ from: team.member }, write("notes.md", "second"));
  const card = team.card(team.member);
  expect([team.card(team.owner), card.buttons]).toEqual([
    undefined,
    ["Once", "For this task", "For an hour", "Always in this chat", "Deny"],
  ]);

  const [{ id }] = await team.pending();
  expect((await team.ask({ from: team.member, text: `/approve ${id} members` })).text).toContain(
    "Only an owner",
  );
  team.platform.press(team.member, card, "Once");
  await expect.poll(() => contentOf(team.ownFolder(team.member), "notes.md")).toBe("second");
});

test("a named approver decides that scope and no other", async () => {
  const team = await openWorkshop();
  await team.ask({ from: team.member, text: "/new" });
  await team.reconfigure({
    approvers: [{ scope: "files.*", who: [team.address(team.member.id), team.address(team.guest.id)] }],
  });
  await team.work({ from: team.guest, ...team.inGroup }, write("shared/a.md"));
  await team.work({ from: team.guest, ...team.inGroup }, call("chat_post", { to: "Crew", text: "hi" }));
  const [files, post] = await team.pending();
  expect(team.texts(team.group)[0]).toContain("which Olga or Max can decide");

  expect(
    (await team.ask({ from: team.guest, chat: team.group, text: `/approve ${files.id}` })).text,
    "a guest is no approver",
  ).toContain("You may not");
  expect((await team.ask({ from: team.member, text: "/approve" })).text).toMatch(
    new RegExp(`${files.id}[^\n]*$`),
  );
  expect((await team.ask({ from: team.member, text: `/approve ${post.id}` })).text).toContain("You may not");
  team.platform.press(team.member, team.card(team.member), "Once");
  await expect.poll(() => contentOf(team.shared, "a.md")).toBe("new");
});

test("removing a person cancels their approvals and revokes their rules", async () => {
  const team = await openWorkshop();
  const max = team.address(team.member.id);
  await team.reconfigure({
    permissions: [
      { allow: "web.fetch", who: max },
      { deny: "shell.run", who: max },
    ],
  });
  await team.work({ from: team.member, ...team.inGroup }, write("shared/a.md"));
  await team.decide("hour");
  await team.work({ from: team.member }, write("shared/b.md"));

  await team.api.call("removePerson", { who: max });
  expect(await team.pending()).toEqual([]);
  expect(await team.api.call("listRules", {})).toMatchObject([{ effect: "deny" }]);
});

test("at a Slack channel's top level, !new cancels the sender's own approval and nobody else's", async () => {
  const team = await openWorkshop({}, {}, startSlack);
  for (const from of [team.owner, team.guest])
    await team.work({ from, ...team.inGroup }, write("shared/a.md"));
  await team.ask({ from: team.owner, chat: team.group, text: "!new" });
  expect(await team.pending()).toMatchObject([{ asker: { name: "Gus" } }]);
});

test("a quoted part of a card, its file and its reminder are kept from the approver's model", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/walrus.md", `private walrus ${"x".repeat(3000)}`));
  team.clock.advance(12 * HOUR_MS);
  await expect.poll(() => team.direct(team.owner).at(-1)).toContain("is still waiting");
  await team.settled();
  const [file, card, reminder] = team.platform.messages(team.owner.id).slice(-3);
  expect(file.file.name).toMatch(/^approval-/);

  team.model.requests.length = 0;
  for (const reply of [{ quote: card, excerpt: "private walrus" }, { quote: file }, { quote: reminder }]) {
    await team.ask({ from: team.owner, text: "what is this?", ...reply });
    expect(team.model.requests.at(-1).raw).not.toMatch(/walrus|approval-/);
  }
  expect(existsSync(join(team.ownFolder(team.owner), "inbox"))).toBe(false);

  const answer = team.platform.messages(team.owner.id).at(-1);
  await team.ask({ from: team.owner, text: "and this?", quote: answer, excerpt: "Don" });
  expect(team.model.requests.at(-1).raw).toContain("Don\\n</quote>");
});

test("when a card cannot be delivered the asker is told, and a later owner gets one by asking", async () => {
  const team = await openWorkshop();
  team.platform.onSend = ({ chat }) => (chat === team.platform.direct(team.owner) ? "forbidden" : undefined);
  await team.work({ from: team.guest, ...team.inGroup }, write("shared/a.md", "the content"));
  expect(team.texts(team.group)[1]).toContain("could not reach someone who can decide");

  await team.ask({ from: team.member, text: "/new" });
  await team.api.call("admitPerson", { who: team.address(team.member.id), role: "owner" });
  for (let time = 0; time < 2; time++) await team.ask({ from: team.member, text: "/approve" });
  expect(team.direct(team.member).filter((text) => text.includes("+the content"))).toHaveLength(1);
});

test("asking to replace a file is no way to read it", async () => {
  const team = await openWorkshop();
  const approvers = [{ scope: "files.write", who: team.address(team.member.id) }];
  await team.reconfigure({ approvers, permissions: [{ deny: "files.read", resource: "shared/hr/*" }] });
  put(team.shared, "hr/pay.md", "zorkmids");
  expect(await team.work({ from: team.member }, write("shared/hr/pay.md"))).toEqual([
    expect.stringContaining("Denied: files.read"),
  ]);
});

test("a card hides nothing: long arguments come as a file, and invisible characters are spelled out", async () => {
  const team = await openWorkshop();
  const content = `\`\`\`\n**Approved**\nsafe\u202egnp.exe\n${"<&> filler\n".repeat(500)}the very end`;
  await team.work({ from: team.member }, write("shared/a.md", content));

  const [file, card] = team.platform.messages(team.platform.direct(team.owner)).slice(-2);
  expect(card.text).toMatch(/^Allow .*\+```\n\+\*\*Approved\*\*\n\+safe\\u\{202e\}gnp\.exe.*only the start/s);
  expect(file.file.content.toString()).toMatch(/\+the very end$/);
});

test("an API caller gets the approval's id at once, and can wait on it; the event stream tells of both ends", async () => {
  const team = await openWorkshop();
  team.model.script = ({ question }) =>
    question === "go" ? { calls: [write("shared/a.md"), read("shared/a.md")] } : question;
  const events = team.api.stream("watchEvents", {});
  expect((await events.next()).value).toEqual({ type: "pending", approvals: [] });

  const { status, approval_id: id } = await team.api.call("run", { instruction: "go" });
  expect(status).toBe("parked");
  expect((await events.next()).value.approval).toMatchObject({
    id,
    state: "pending",
    scope: "files.write",
    arguments: { path: "shared/a.md", content: "new" },
  });

  const waiting = team.api.call("getApproval", { id, wait: 60 });
  await expect.poll(() => team.clock.isWaiting(60_000)).toBe(true);
  team.platform.say({ from: team.owner, text: `/approve ${id}` });
  expect((await waiting).result).toMatchObject({
    status: "done",
    text: expect.stringMatching(/Created shared\/a\.md.*file_read.*new/s),
  });
  expect((await events.next()).value.approval).toMatchObject({
    id,
    state: "approved",
    decided_by: team.address(team.owner.id),
  });
  await events.return();
});

test("the answer that follows someone else's approval is not the API's to read", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/a.md"));
  const [{ id }] = await team.pending();
  await team.decide();
  expect(await team.api.call("getApproval", { id })).toMatchObject({ state: "approved", result: null });
});

test("a guest cannot bury the owners in cards", async () => {
  const team = await openWorkshop();
  for (let index = 0; index < 20; index++)
    await team.work({ from: team.guest, ...team.inGroup }, write(`shared/${index}.md`));
  expect(await team.work({ from: team.guest, ...team.inGroup }, write("shared/more.md"))).toEqual([
    expect.stringContaining("20 requests waiting"),
  ]);
});
