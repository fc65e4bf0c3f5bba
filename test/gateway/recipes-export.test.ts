import { join } from "node:path";
import { expect, test } from "vitest";
import { readToken } from "../../gateway/config/home.ts";
import { folderOf, skillText } from "../runtime/skills/support.ts";
import { EVERYTHING, mcp, program } from "../support/integrations.ts";
import { ECHO, install, ref } from "../support/recipes.ts";
import { openOffice } from "../support/schedules.ts";
import { call, put, read, write } from "../support/workshop.ts";

async function exported(team, input = {}) {
  const { files, warnings } = await team.api.call("exportRecipe", { name: "ours", ...input });
  const contents = Object.fromEntries(files.map(({ path, data }) => [path, Buffer.from(data, "base64")]));
  const bytes = Object.entries(contents).flatMap(([path, content]) => [
    path,
    content.toString("latin1"),
    content.toString("utf16le"),
  ]);
  return { source: folderOf(contents), paths: Object.keys(contents), bytes: bytes.join("\n"), warnings };
}

test("a workspace's export holds no secret, no address and nothing private, and works in a fresh home", async () => {
  const team = await openOffice({}, { environment: { FROM_PROCESS: "hidden-in-process" } });
  const workspace = join(team.home.root, "workspaces/default");
  const { apiKey } = team.model.settings();
  const max = team.address(team.member.id);
  put(team.home.root, ".env", "ECHO_KEY=hidden-in-env\nUNUSED=hidden-unused\n");
  await team.reconfigure({
    actions: {
      echo: { run: [...ECHO, "hello"], env: { KEY: ref("ECHO_KEY") } },
      log: { run: ["log", "--author", "{who}"], params: { who: "string" } },
      dump: {
        run: ["dump", "--password", "hidden1", "--token=hidden-flag", "postgres://me:hidden-url@db/x"],
      },
    },
    mcp: {
      crm: {
        url: "http://127.0.0.1/mcp?api_key=hidden-query",
        headers: { Authorization: "Bearer hidden-header" },
      },
      mail: {
        url: "http://127.0.0.1/mcp",
        oauth: { clientId: "app", clientSecret: "hidden-client" },
        proxy: "http://me:hidden-proxy@127.0.0.1",
      },
      notes: { command: ["notes", ref("FROM_PROCESS")], env: { API_KEY: "hidden-literal" } },
    },
    apis: {
      wiki: {
        url: "http://127.0.0.1/api",
        headers: { Authorization: `Bearer ${ref("ECHO_KEY")}`, "X-Team": "hidden-team", "X-Lang": "en" },
        plain: ["X-Lang"],
      },
    },
    triggers: { ping: { bearer: "hidden-bearer-secret", to: team.crew, text: "Ping: {body}" } },
    permissions: [
      { allow: "action.echo", who: max, where: team.crew },
      { allow: "chat.post", resource: team.crew, where: "workspace:default" },
      { allow: "schedules.write", who: "member" },
    ],
  });
  put(workspace, "AGENTS.md", `Answer in rhyme. The key is ${apiKey}.`);
  put(workspace, "skills/report/SKILL.md", skillText("report", "Reports", "Send hidden-header"));
  put(workspace, "skills/report/windows.txt", Buffer.from("\ufeffhidden-unused", "utf16le"));
  put(workspace, "skills/report/data.bin", Buffer.from(`\0\0\0${team.channel.token}`));
  put(workspace, "skills/payroll/SKILL.md", skillText("payroll"));
  await team.api.call("changeSkill", { name: "payroll", chats: [max] });
  const to = [team.crew];
  await team.api.call("createSchedule", { when: "every 2 hours", action: ["echo"], to });
  await team.api.call("createSchedule", {
    when: "0 9 1 * *",
    kind: "text",
    text: `${ref("HOME")} ${readToken(team.home)}`,
    to,
  });
  await team.api.call("createSchedule", { when: "@weekly", chats: to, to, model: "main" });
  const allow = [{ scope: "api.wiki", resource: "GET /*" }];
  await team.api.call("createSchedule", {
    when: "@yearly",
    kind: "prompt",
    text: "Tidy",
    to,
    agent: "builtin",
    allow,
  });
  await team.ask({ from: team.member, text: "/remind every day at 9 to take the pills" });
  expect(await team.api.call("listSchedules", {})).toHaveLength(5);

  const { source, bytes, warnings } = await exported(team);
  const secrets = [...team.gateway.context.config.current.secrets.filter(Boolean), readToken(team.home)];
  for (const text of [...secrets, "hidden", "telegram:", "pills", "payroll"])
    expect(bytes).not.toContain(text);
  expect(warnings.join("\n")).toMatch(
    /payroll is left out.*mcp.mail.proxy is left out.*1 schedule.*AGENTS.md held.*data.bin is left out/s,
  );

  const fresh = await openOffice();
  const { inputs: form } = await fresh.api.call("previewRecipe", { source });
  const answer = ({ name, type, description }) =>
    type === "secret"
      ? name === "crm_url"
        ? "http://127.0.0.1/mcp"
        : "fresh-secret"
      : description.startsWith("The person")
        ? fresh.address(fresh.member.id)
        : fresh.crew;
  const inputs = Object.fromEntries(
    form.filter(({ required }) => required).map((input) => [input.name, answer(input)]),
  );
  await install(fresh.api, { source, inputs });
  expect(fresh.gateway.context.config.current.apis).toMatchObject([
    { headers: { Authorization: "Bearer fresh-secret", "X-Team": "fresh-secret", "X-Lang": "en" } },
  ]);
  expect(await fresh.api.call("getSchedule", { id: 4 })).toMatchObject({ agent: "builtin", allow });

  await fresh.passTo("2027-03-05T09:01:00Z");
  expect(fresh.texts(fresh.group).at(-1)).toContain('["hello","terces-hserf"]');
  await fresh.runNow(2);
  expect(fresh.texts(fresh.group).at(-1)).toContain(`${ref("HOME")} [secret]`);
  expect(await fresh.work({ from: fresh.member, ...fresh.inGroup }, call("action_echo"))).toEqual([
    expect.stringContaining("hello"),
  ]);
  expect(fresh.model.requests.at(-1).system).toMatch(/- report: Reports.*Answer in rhyme/s);

  await fresh.api.call("removeRecipe", { name: "ours" });
  expect(await fresh.api.call("listApis", {})).toEqual([]);
});

test("a conversation's export has its prompt, its model and only what it used, and runs in a fresh home", async () => {
  const team = await openOffice({
    mcp: { all: program(EVERYTHING), idle: program("idle") },
    permissions: [{ allow: "mcp.*" }],
  });
  for (const name of ["report", "other"])
    put(team.home.root, `workspaces/default/skills/${name}/SKILL.md`, skillText(name));
  const script = ({ results }) =>
    results.length === 0
      ? { calls: [read("skills/report/SKILL.md"), mcp("all__echo", { message: "figures" })] }
      : `Answer: ${results[1]}`;
  team.model.script = () => "Fine.";
  for (const instruction of ["An earlier matter", "/new"])
    await team.api.call("run", { instruction, session_id: "s" });
  team.model.script = script;
  await team.api.call("run", { instruction: "Write the report", session_id: "s" });

  const { source, paths, bytes } = await exported(team, { session_id: "s" });
  expect(paths).toEqual(["recipe.yaml", "skills/report/SKILL.md"]);
  expect(bytes).not.toMatch(/idle|earlier|figures/);

  const fresh = await openOffice();
  fresh.model.script = script;
  await install(fresh.api, { source, inputs: { when: "every day at 9", chat: fresh.crew } });
  expect(await fresh.api.call("getSchedule", { id: 1 })).toMatchObject({
    text: "Write the report",
    model: "main",
  });
  await fresh.passTo("2027-03-05T08:00:00Z");
  expect(fresh.texts(fresh.group)).toEqual([expect.stringContaining("Answer: Echo: figures")]);
});

test("only a finished conversation of one's own can be exported", async () => {
  const team = await openOffice();
  const [olga, max] = [team.owner, team.member].map(({ id }) => team.address(id));
  for (const from of [team.owner, team.member]) await team.ask({ from, text: "Plan my week" });
  await expect(exported(team, { chat: olga })).rejects.toThrow("foyer people link");

  await team.api.call("linkAccounts", { who: "local:owner", other: olga });
  await team.ask({ from: team.owner, text: "Plan my month" });
  expect((await exported(team, { chat: olga })).bytes).toContain("Plan my month");
  for (const chat of [max, team.crew])
    await expect(exported(team, { chat })).rejects.toMatchObject({ status: 403 });
  await expect(exported(team, { session_id: "none" })).rejects.toMatchObject({ status: 404 });

  await team.work({ from: team.owner }, write("shared/plan.md"));
  expect(await team.pending()).toHaveLength(1);
  await expect(exported(team, { chat: olga })).rejects.toThrow("has not ended");
});

test("an export with the weekly report and a watch is previewed truly, and installs", async () => {
  const team = await openOffice();
  await team.reconfigure({ triggers: { alerts: { chat: team.crew, contains: "FIRING", text: "Seen" } } });
  await team.api.call("createSchedule", { name: "Weekly", when: "@weekly", kind: "report", to: [team.crew] });
  const { source } = await exported(team);

  const fresh = await openOffice();
  const order = { source, inputs: { chat: fresh.crew } };
  expect((await fresh.api.call("previewRecipe", order)).adds).toMatchObject([
    { kind: "trigger", summary: `Watches ${fresh.crew}` },
    { kind: "schedule", name: "Weekly" },
  ]);
  await install(fresh.api, order);
  expect(await fresh.api.call("listSchedules", { only: "timed" })).toMatchObject([{ kind: "report" }]);
});
