import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeCli } from "../support/agents.ts";
import { configFileOf, scratchHome } from "../support/home.ts";
import { openOffice } from "../support/schedules.ts";

const [BUILTIN, CODEX] = ["Done.", "Fake answer."];

/** With the built-in agent as the default, and a Codex that can use two of the three models. */
async function openWithCodex(config = {}) {
  const cli = fakeCli();
  const team = await openOffice();
  const responses = team.model.settings("openai-responses");
  Object.assign(team.config, {
    models: { main: team.model.settings(), big: responses, small: responses },
    agents: { codex: { command: cli.program, model: "big" } },
    ...config,
  });
  await team.reconfigure({});
  const say = async (text: string, who: object = {}) => {
    const { chat } = await team.tell({ from: team.member, ...who, text });
    await team.settled();
    return team.texts(chat).at(-1);
  };
  const lastModel = () =>
    team.gateway.runtime.repos.store.get("SELECT model FROM usage ORDER BY rowid DESC").model;
  return Object.assign(team, { cli, say, lastModel });
}

test("/agent chooses for one chat, across a restart, and an agent that is not used is never started", async () => {
  const team = await openWithCodex();
  expect(team.gateway.status().agents).toEqual(["builtin", "codex"]);
  expect(await team.say("/agent")).toMatch(/builtin \(in use here\)\n• codex\n/);
  expect(await team.say("hi")).toBe(BUILTIN);
  expect([team.cli.runs(), existsSync(join(team.home.root, "agents"))]).toEqual([[], false]);

  expect(await team.say("/agent Claude Code")).toMatch(/^The agent claude-code is not set up; .*foyer setup/);
  expect(await team.say("/agent gemini")).toBe("There is no such agent. Choose from: builtin, codex.");
  expect(await team.say("/agent codex", { from: team.guest, ...team.inGroup })).toMatch(/^Only a member/);
  expect(await team.say("/agent CODEX")).toBe("codex will answer here, with big.");
  await team.restart();
  expect(await team.say("hi")).toBe(CODEX);
  expect(await team.say("/status")).toMatch(/Agent: codex\n• Model: big/);
  expect(await team.say("hi", { from: team.owner })).toBe(BUILTIN);

  expect(await team.say("/model")).not.toContain("main");
  expect(await team.say("/model main")).toMatch(/^Codex cannot use the model "main"; choose one with api: /);
  await team.say("/model small");
  expect([await team.say("hi"), team.lastModel()]).toEqual([CODEX, "small"]);

  await team.reconfigure({ agents: {} });
  expect(await team.say("hi"), "an agent that is gone gives way to the default").toBe(BUILTIN);
});

test("a chat's choice comes before its workspace's, and that before the default", async () => {
  const team = await openWithCodex({
    agent: "codex",
    workspaces: { default: { agent: "builtin" }, lab: {} },
  });
  expect(team.gateway.status().agents).toEqual(["codex", "builtin"]);
  expect(await team.say("hi")).toBe(BUILTIN);
  expect((await team.api.call("run", { instruction: "hi", workspace_id: "lab" })).text).toBe(CODEX);
  await team.say("/agent codex");
  expect(await team.say("hi")).toBe(CODEX);
  expect(await team.say("/agent default")).toBe("builtin will answer here, with main.");
});

test("a run chooses with provider_id and model_id, for itself alone", async () => {
  const team = await openWithCodex();
  const run = (input) => team.api.call("run", { instruction: "hi", session_id: "s", ...input });
  expect([(await run({ provider_id: "openai_codex" })).text, team.lastModel()]).toEqual([CODEX, "big"]);
  expect([(await run({ provider_id: "codex", model_id: "small" })).text, team.lastModel()]).toEqual([
    CODEX,
    "small",
  ]);
  expect((await run({})).text).toBe(BUILTIN);

  await expect(run({ provider_id: "claude-code" })).rejects.toThrow(/provider_id: .*\(builtin, codex\)/);
  await expect(run({ provider_id: "codex", model_id: "main" })).rejects.toThrow(/model_id: Codex cannot use/);
  await run({ instruction: "/agent codex" });
  expect(await run({ model_id: "main" })).toMatchObject({
    status: "failed",
    text: expect.stringMatching(/^Codex cannot/),
  });
});

test("a schedule has an agent of its own, and says so when that is gone", async () => {
  const team = await openWithCodex();
  const create = (more) =>
    team.api.call("createSchedule", {
      when: "@daily",
      kind: "prompt",
      text: "News?",
      to: [team.crew],
      ...more,
    });
  await expect(create({ agent: "claude-code" })).rejects.toThrow(/is not set up/);
  await expect(create({ agent: "codex", model: "main" })).rejects.toThrow(/Codex cannot use/);

  const { id } = await create({ agent: "codex" });
  await team.runNow(id);
  expect(team.texts(team.group).at(-1)).toContain(CODEX);

  await team.reconfigure({ agents: {} });
  await team.runNow(id);
  expect((await team.runs(id))[0].problem).toMatch(/The agent `codex` is not set up/);
});

test.for([
  [{ agents: { codex: { model: "main" } } }, /agents\.codex\.model: .*`api: openai-responses`/],
  [{ agents: { codex: { model: "mian" } } }, /agents\.codex\.model: names no key of models/],
  [{ agents: { claude: {} } }, /agents\.claude: is not a setting here.*claude-code/],
  [{ agents: { "claude-code": { model: "main", signInModel: "opus" } } }, /takes either `model`/],
  [{ agents: { codex: { command: [] } } }, /agents\.codex\.command: must be a program/],
  [{ agent: "codx" }, /agent: has no such value.*codex/],
])("the configuration %j is refused with its remedy", ([config, problem], { onTestFinished }) => {
  const home = scratchHome({ models: { main: { preset: "anthropic", model: "x" } }, ...config });
  onTestFinished(home.remove);
  expect(() => configFileOf(home, {}).load()).toThrow(problem);
});
