import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HOUR_MS } from "../../runtime/core/clock.ts";
import { openOffice } from "../support/schedules.ts";
import { call, put, read, write } from "../support/workshop.ts";

test("a rule is edited in place with its comments, and never over a newer edit", async () => {
  const team = await openOffice();
  const { api, home } = team;
  appendFileSync(
    home.config,
    `permissions:
  # Asked for by legal
  - allow: files.read # was files.*
    resource: shared/hr/* # the old folder
    who: Members # everyone
  - { allow: web.search } # cheap
`,
  );
  await expect.poll(() => api.call("listRules", {})).toHaveLength(2);
  const [{ id }] = await api.call("listRules", {});
  const draft = { effect: "deny", scope: "files.*", who: "member", where: team.crew } as const;

  const rule = await api.call("updateRule", { id, ...draft });
  expect(rule).toMatchObject({ ...draft, resource: "*" });
  const text = readFileSync(home.config, "utf8");
  for (const kept of [
    "# Asked for by legal",
    "deny: files.* # was files.*",
    "# the old folder",
    "who: Members # everyone",
    "# cheap",
  ])
    expect(text).toContain(kept);

  await expect(api.call("updateRule", { id, ...draft })).rejects.toMatchObject({ status: 409 });
  await expect(api.call("addRule", draft)).rejects.toThrow("such a rule already");
  writeFileSync(home.config, text.replace("deny: files.*", "deny: memory.*"));
  await expect(api.call("updateRule", { ...draft, id: rule.id })).rejects.toMatchObject({ status: 409 });
});

test("what is wrong with a rule is named by its field, and nothing is saved", async () => {
  const { api, home } = await openOffice();
  const before = readFileSync(home.config, "utf8");
  const faults = {
    scope: ["web.fetsh", "shell"],
    resource: ["https://example.com/a", `\${HOME}`, "null"],
    who: ["Max", "nowhere:1"],
    where: ["workspace:none"],
    until: ["2020-01-01", "soon"],
  };
  for (const [field, values] of Object.entries(faults)) {
    for (const value of values) {
      const error = await api
        .call("addRule", { effect: "allow", scope: "web.fetch", [field]: value })
        .catch((e) => e);
      expect(Object.keys(error.fields ?? {}), value).toEqual([field]);
    }
  }
  expect(readFileSync(home.config, "utf8")).toBe(before);
  expect(
    await api.call("addRule", { effect: "allow", scope: "shell.connect", resource: "PyPI.org" }),
  ).toMatchObject({ resource: "pypi.org" });
});

test("an approval's rule moves into foyer.yaml when it is edited, and shows when it has expired", async () => {
  const team = await openOffice();
  await team.work({ from: team.member }, write("shared/a.md"));
  await team.decide("hour");
  const [{ id, effect, scope, who, where, until, ...grant }] = await team.api.call("listRules", {});
  expect(grant).toMatchObject({ direct: true, expired: false });

  await team.api.call("updateRule", { id, effect, scope, who, where, until, resource: "shared/*" });
  expect(await team.work({ from: team.member }, write("shared/b.md"))).toHaveLength(1);
  await team.pass(HOUR_MS);
  expect(await team.api.call("listRules", {})).toMatchObject([{ source: "foyer.yaml", expired: true }]);
});

test("the answer to “could they?” is what the gate then does with the real call", async () => {
  const team = await openOffice({
    permissions: [
      { deny: "files.read", resource: "shared/HR/*", who: "member" },
      { allow: "files.write", resource: "./*", who: "owner" },
      { allow: "files.write", resource: "shared/open/*", who: "member" },
      { deny: "web.fetch", resource: "*.test", who: "guest" },
    ],
  });
  const { owner, member, guest, crew, api } = team;
  await team.tell({ from: guest, chat: team.group, text: "Good morning" });
  await api.call("addRule", { effect: "allow", scope: "chat.read", who: team.address(member.id) });
  for (const folder of [team.ownFolder(owner), team.ownFolder(member)]) put(folder, "notes.md", "old");
  put(team.shared, "hr/pay.md", "old");
  const olga = team.address(owner.id);
  const cases = [
    ["files.read", "shared/hr/pay.md", read("shared/hr/pay.md"), [owner], [member], [guest, crew]],
    ["files.write", "notes.md", write("notes.md"), [owner], [member]],
    ["files.write", "shared/open/a.md", write("shared/open/a.md"), [member, crew], [guest, crew]],
    ["files.send", "shared/hr/pay.md", call("file_send", { path: "shared/hr/pay.md" }), [owner]],
    [
      "web.fetch",
      "http://wiki.test/a",
      call("web_fetch", { url: "http://wiki.test/a" }),
      [member],
      [guest, crew],
    ],
    ["chat.read", olga, call("chat_read", { chat: olga }), [member], [member, crew], [owner]],
    ["chat.post", crew, call("chat_post", { to: crew, text: "Hi" }), [member]],
    ["people.read", "", call("people_find", { query: "Max" }), [member]],
    ["instructions.write", "", call("instructions_set", { text: "Be brief." }), [member]],
  ] as const;

  const seen = new Set();
  for (const [scope, resource, made, ...askers] of cases) {
    for (const [from, where] of askers) {
      const answer = await api.call("checkPermission", {
        who: team.address(from.id),
        where,
        scope,
        resource,
      });
      await team.work({ from, ...(where && team.inGroup) }, made);
      const [row] = await api.call("listAudit", { limit: 1 });
      const decision = { allow: "allowed", deny: "denied", ask: "asked" }[answer.verdict];
      expect(row, `${scope} for ${from.name} in ${where}`).toMatchObject({ tool: made.name, decision });
      if (answer.rule) expect(row.decided_by).toContain(answer.rule.id);
      if (answer.verdict === "ask") await team.decide("deny");
      seen.add(answer.reason);
    }
  }
  expect([...seen].sort()).toEqual(["always_asked", "needs_no_rule", "no_rule", "rule"]);

  const check = (question) =>
    api.call("checkPermission", {
      who: team.address(member.id),
      scope: "files.write",
      resource: "a.md",
      ...question,
    });
  expect(await check({})).toMatchObject({ verdict: "ask", exception: "new_file", deciders: ["Max"] });
  expect(await check({ who: team.address(guest.id) })).toMatchObject({
    verdict: "deny",
    reason: "not_let_in",
  });
  expect(await check({ scope: "schedules.write", resource: "watch" })).toMatchObject({
    reason: "always_asked",
  });
  expect(await check({ who: olga, scope: "report.read" })).toMatchObject({ reason: "needs_no_rule" });
  await expect(check({ where: olga })).rejects.toThrow("Only its own person");
  await expect(check({ resource: "../a.md" })).rejects.toThrow("Give a path");
});

test("one's own direct chat in another workspace is not said to be free to read", async () => {
  const team = await openOffice({ workspaces: { lab: {} } });
  const [olga, max] = [team.owner, team.member].map(({ id }) => team.address(id));
  await team.api.call("linkAccounts", { who: olga, other: max });
  const check = () => team.api.call("checkPermission", { who: olga, scope: "chat.read", resource: max });
  expect(await check()).toMatchObject({ verdict: "allow" });

  const { store, chats } = team.gateway.runtime.repos;
  await store.write(() => chats.setWorkspace(chats.directWith(max).id, "lab"));
  expect(await check()).toMatchObject({ verdict: "ask" });
  await team.work({ from: team.owner }, call("chat_read", { chat: max }));
  expect(await team.pending()).toHaveLength(1);
});
