import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { readToken } from "../../gateway/config/home.ts";
import { DAY_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { gate } from "../support/team.ts";
import { connect, issue, openCrew } from "../support/tokens.ts";
import { put } from "../support/workshop.ts";

function tool(name: string, scope: string, run: (signal: AbortSignal) => Promise<string>) {
  const plan = () => ({ need: { resource: "", free: true }, run });
  return { name, scope, description: name, input: z.object({}), readOnly: false, plan };
}

function post(team, headers: object, body = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}') {
  const usual = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  return fetch(`${team.gateway.url}/mcp`, { method: "POST", headers: { ...usual, ...headers }, body });
}

test("a token is listed the tools that its scopes reach, and never another server's", async () => {
  const team = await openCrew();
  team.gateway.runtime.tools.register(tool("notes__read", "mcp.notes.read", async () => "theirs"));

  const narrow = await issue(team, ["memory.read", "chat.*"]);
  expect(await narrow.mcp.names()).toEqual([
    "approval_wait",
    "chat_digest",
    "chat_post",
    "chat_read",
    "chat_search",
    "memory_read",
    "memory_search",
  ]);

  const { mcp } = await issue(team, ["*"], { name: "wide" });
  expect(await mcp.names()).toContain("file_write");
  expect(await mcp.names()).not.toContain("notes__read");
  await expect(mcp.call("notes__read")).rejects.toThrow("no such tool");
  await expect(mcp.call("tool_call", { name: "notes__read", arguments: {} })).rejects.toThrow("no such tool");
});

test("each token sees its own audience, with no model call and nothing said in any chat", async () => {
  const team = await openCrew();
  await team.tell({ from: team.guest, chat: team.group, text: "the group's walrus" });
  await team.ask({ from: team.member, text: "my own walrus" });
  const chats = () => [team.direct(team.member), team.direct(team.owner), team.texts(team.group)];
  const [said, asked] = [chats(), team.model.requests.length];

  const scopes = ["memory.*", "chat.read"];
  const own = (await issue(team, scopes)).mcp;
  const crew = (await issue(team, scopes, { name: "crew", group: "Crew" })).mcp;
  const olga = (await issue(team, scopes, { name: "olga", who: team.address(team.owner.id) })).mcp;
  await own.call("memory_save", { text: "Max keeps a quokka" });
  await crew.call("memory_save", { text: "The crew keeps a quokka" });

  const search = (name: string, query: string) =>
    Promise.all([own, crew, olga].map(async (mcp) => (await mcp.call(name, { query })).text));
  const found = (texts: string[], words: string) => texts.map((text) => text.includes(words));
  const [memories, lines] = [await search("memory_search", "quokka"), await search("chat_search", "walrus")];
  expect(found(memories, "Max keeps")).toEqual([true, false, false]);
  expect(found(memories, "crew keeps")).toEqual([false, true, false]);
  expect(found(lines, "my own")).toEqual([true, false, false]);
  expect(found(lines, "group's")).toEqual([false, true, false]);

  await team.settled();
  expect([chats(), team.model.requests.length]).toEqual([said, asked]);
  expect((await crew.call("chat_read")).text).not.toContain("quokka");
});

test("scopes are a ceiling: outside them a call is denied and audited, and inside them the rules hold", async () => {
  const permissions = [{ allow: "chat.post" }, { deny: "memory.write", who: "member" }];
  const team = await openCrew({ permissions });
  const { mcp } = await issue(team, ["memory.*"]);

  // Whether that group exists is not told either.
  for (const to of ["Crew", "No such group"]) {
    expect(await mcp.call("chat_post", { to, text: "hello" })).toMatchObject({
      isError: true,
      text: "Denied: chat.post is not among this token's scopes.",
    });
  }
  expect(await mcp.call("memory_save", { text: "x" })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^Denied/),
  });
  expect(await mcp.call("memory_search", { query: 7 })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^Invalid/),
  });

  const audit = await team.api.call("listAudit", { who: team.address(team.member.id) });
  expect(audit.reverse().map(({ token, tool, decision }) => `${token} ${tool} ${decision}`)).toEqual([
    "laptop chat_post denied",
    "laptop chat_post denied",
    "laptop memory_save denied",
    "laptop memory_search invalid",
  ]);
  expect(team.texts(team.group)).toEqual([]);
});

test("even an owner's token is asked, and gets its result after the yes and a restart", async () => {
  const team = await openCrew();
  const { mcp, secret } = await issue(team, ["chat.post"], { who: team.address(team.owner.id) });
  const other = await issue(team, ["*"], { name: "other", who: team.address(team.owner.id) });

  const { approval_id, text } = await mcp.call("chat_post", { to: "Crew", text: "Ship it" });
  expect(text).toContain(approval_id);
  await team.settled();
  expect(team.card(team.owner).text).toContain("the token “laptop”");
  expect(await team.pending()).toMatchObject([{ id: approval_id, token: "laptop" }]);
  expect(await mcp.call("approval_wait", { approval_id, seconds: 0 })).toMatchObject({ approval_id });
  expect(await other.mcp.call("approval_wait", { approval_id })).toMatchObject({ isError: true });
  expect(team.texts(team.group)).toEqual([]);

  await team.restart();
  const again = await connect(team.gateway.url, secret);
  const waiting = again.call("approval_wait", { approval_id });
  await team.ask({ from: team.owner, text: `!approve ${approval_id}` });
  expect(await waiting).toMatchObject({ isError: false, text: expect.stringMatching(/^It is on its way/) });

  await team.restart();
  const later = await connect(team.gateway.url, secret);
  expect(await later.call("approval_wait", { approval_id })).toEqual(await waiting);
  await team.settled();
  expect(team.texts(team.group)).toEqual(["Ship it"]);
  expect(team.direct(team.owner).join()).not.toContain("on its way");
});

test("a token makes schedules, which reach no further than its scopes unless a person says so", async () => {
  const team = await openCrew({ permissions: [{ allow: "*" }] });
  await team.ask({ from: team.member, text: "/new" });
  const reminder = { sentence: "in 5 minutes to stretch" };
  const narrow = await issue(team, ["schedules.*"]);
  expect(await narrow.mcp.call("schedule_remind", reminder)).toMatchObject({
    text: expect.stringContaining("Denied: chat.post"),
  });

  const { mcp } = await issue(team, ["schedules.*", "chat.post"], { name: "wide" });
  expect(await mcp.call("schedule_remind", reminder)).toMatchObject({
    isError: false,
    approval_id: undefined,
  });
  team.clock.advance(5 * MINUTE_MS);
  await expect.poll(() => team.direct(team.member).slice(1)).toEqual(["⏰ stretch"]);

  const prompt = await mcp.call("schedule_create", {
    when: "hourly",
    kind: "prompt",
    text: "Use the shell.",
  });
  expect(prompt.approval_id).toEqual(expect.any(String));
});

test("a declined call is not run, and a token can have only so many waiting", async () => {
  const team = await openCrew();
  const { mcp } = await issue(team, ["memory.write"], { who: "local:owner" });
  const save = (index: number) => mcp.call("memory_save", { text: `fact ${index}`, shared: true });

  const { approval_id } = await save(0);
  await team.decide("deny");
  expect(await mcp.call("approval_wait", { approval_id })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/declined/),
  });
  expect(existsSync(team.sharedMemory) ? readdirSync(team.sharedMemory) : []).toEqual([]);

  for (let index = 1; index <= 20; index++) await save(index);
  expect(await save(21)).toMatchObject({ isError: true, text: expect.stringMatching(/20 requests waiting/) });
});

test("revoking a token stops its running call, cancels its approvals, and refuses its next request", async () => {
  const team = await openCrew();
  const [started, stopped] = [gate(), gate()];
  team.gateway.runtime.tools.register(
    tool("slow", "action.slow", async (signal) => {
      signal.addEventListener("abort", stopped.open);
      started.open();
      return stopped.opened.then(() => "too late");
    }),
  );
  const { mcp } = await issue(team, ["action.slow", "chat.post"]);
  const { approval_id } = await mcp.call("chat_post", { to: "Crew", text: "hello" });
  const running = mcp.call("slow");
  await started.opened;

  await team.api.call("revokeToken", { name: "Laptop" });
  await stopped.opened;
  expect(await running).toMatchObject({ isError: true, text: expect.stringMatching(/cancelled/) });
  expect(await team.api.call("getApproval", { id: approval_id })).toMatchObject({ state: "cancelled" });
  await expect(mcp.names()).rejects.toMatchObject({ code: 401 });
});

test("a yes that comes after the token has expired runs nothing", async () => {
  const team = await openCrew();
  const { mcp } = await issue(team, ["chat.post"], { days: 1 });
  await team.clock.advance(DAY_MS * 0.75);
  const { approval_id: id } = await mcp.call("chat_post", { to: "Crew", text: "hello" });
  await team.settled();
  await team.clock.advance(DAY_MS * 0.25);

  await expect(mcp.names()).rejects.toThrow("has expired");
  await expect(team.api.call("approve", { id })).rejects.toThrow("cancelled");
  expect(team.texts(team.group)).toEqual([]);
});

test("a long result comes whole, and leaves no file in the audience's folder", async () => {
  const team = await openCrew();
  team.gateway.runtime.tools.register(tool("long", "action.long", async () => "word ".repeat(20_000)));
  const { mcp } = await issue(team, ["action.long", "files.read"]);
  put(team.ownFolder(team.member), "note.txt", "mine");

  expect((await mcp.call("long")).text).toHaveLength(100_000);
  expect((await mcp.call("file_read", { path: "note.txt" })).text).toContain("mine");
  expect(existsSync(join(team.ownFolder(team.member), "results"))).toBe(false);
});

test("/mcp takes only named tokens, from programs, in bounded requests, and has no sessions", async () => {
  const team = await openCrew();
  const authorization = `Bearer ${(await issue(team, ["memory.read"])).secret}`;
  const statusOf = async (headers: object, body?: string) => (await post(team, headers, body)).status;

  const listed = await post(team, { authorization, origin: "http://localhost:6274" });
  expect([listed.status, listed.headers.get("mcp-session-id")]).toEqual([200, null]);
  expect(await statusOf({})).toBe(401);
  expect(await statusOf({ authorization: "Bearer foyer_0", "mcp-session-id": "1" })).toBe(401);
  expect(await statusOf({ authorization: `Bearer ${readToken(team.home)}` })).toBe(403);
  for (const origin of ["https://example.com", "http://localhost.example.com", "null"])
    expect(await statusOf({ authorization, origin }), origin).toBe(403);
  expect(await statusOf({ authorization, "content-type": "text/plain" })).toBe(415);
  expect(await statusOf({ authorization }, `"${"x".repeat(4 * 1024 * 1024)}"`)).toBe(413);
  for (const body of ["{", "", "7"])
    expect(await (await post(team, { authorization }, body)).json()).toMatchObject({
      error: { code: -32700 },
    });
  const takenBack = [
    { jsonrpc: "2.0", id: 1, method: "tools/list" },
    { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } },
  ];
  expect(await statusOf({ authorization }, JSON.stringify(takenBack))).toBe(200);
  expect((await fetch(`${team.gateway.url}/mcp`, { headers: { authorization } })).status).toBe(405);
});
