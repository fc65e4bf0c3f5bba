// What all three agents must do alike. Codex and Claude Code are the real programs, talking to the fake model.

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../runtime/core/agents/settings.ts";
import { NEVER } from "../fakes/model/index.ts";
import { skillText } from "../runtime/skills/support.ts";
import { openAgents, snapshot } from "../support/agents.ts";
import { dataUrl } from "../support/files.ts";
import { WORD } from "../support/privacy.ts";
import { halfAnAnswer } from "../support/streaming.ts";
import { playModel } from "../support/tasks.ts";
import { gate, png } from "../support/team.ts";
import { call, contentOf, put, read, write } from "../support/workshop.ts";

const APIS = { builtin: "openai", codex: "openai-responses", "claude-code": "anthropic" };
/** The CLIs give the models that they know further tools and another way of calling them. */
const CATALOGUE_NAMES = {
  builtin: [],
  codex: ["gpt-5.5", "gpt-6.2-sol"],
  "claude-code": ["claude-sonnet-4-5"],
};

describe.for(AGENTS)("%s", (agent) => {
  test("streams its answer, and counts what the provider reports", async (context) => {
    const team = await openAgents(context, agent);
    const rest = gate();
    team.model.script = () => ({ text: halfAnAnswer(rest.opened), reasoning: "Hm." });

    const events = [];
    for await (const event of team.api.stream("run", { instruction: "hi" })) {
      events.push(event);
      if (event.type === "text") rest.open();
    }
    const [request, ...others] = team.model.requests;
    expect(events.flatMap(({ delta }) => delta ?? [])).toEqual(["Half", " and half"]);
    expect(events.at(-1).result).toMatchObject({
      text: "Half and half",
      usage: { input_tokens: Math.ceil(Buffer.byteLength(request.raw) / 4), output_tokens: 7 },
    });
    expect([request.api, others]).toEqual([APIS[agent], []]);
  });

  test("sends a model's effort and headers", async (context) => {
    const model = { effort: "low", headers: { "X-Team": "crew" }, extraBody: { top_k: 5 } };
    const team = await openAgents(context, agent, {}, { model });
    await team.reply("hi");
    const { body, headers } = team.model.requests.at(-1);
    expect(headers["x-team"]).toBe("crew");
    expect(body.reasoning_effort ?? body.reasoning?.effort ?? body.output_config.effort).toBe("low");
    // Codex has no way to add to a request.
    expect(body.top_k).toBe(agent === "codex" ? undefined : 5);
  });

  test.for(["fake-model", ...CATALOGUE_NAMES[agent]])(
    "shows %s exactly Foyer's tools, also when it resumes after a restart",
    async (model, context) => {
      const team = await openAgents(context, agent, {}, { model: { model } });
      put(team.ownFolder(team.member), "a.md", "apples");
      expect(await team.work({ from: team.member }, read("a.md"))).toEqual(["apples"]);
      await team.reply("two");
      await team.restart();
      await team.reply("three");

      expect(team.shown()).toEqual(["job 0", "", "apples", "Done.", "two", "Done.", "three"]);
      const onWire = (name) => (agent === "codex" && name === "tool_search" ? "foyer_tool_search" : name);
      const names = team.gateway.runtime.tools.specs.map(({ name }) => onWire(name)).sort();
      expect(team.model.requests.map(({ tools }) => tools.toSorted())).toEqual([names, names, names, names]);
    },
  );

  test("parks a gated write with no further model call, and goes on after a yes, a no and a restart", async (context) => {
    const team = await openAgents(context, agent);
    const from = team.member;
    await team.work({ from }, write("shared/yes.md"), read("shared/yes.md"));
    expect(team.direct(from).at(-1)).toMatch(/^Waiting for Olga to allow/);
    expect(await team.reply("meanwhile")).toBe("Done.");
    expect(team.model.requests.map(({ question }) => question)).toEqual(["job 0", "meanwhile"]);
    expect(contentOf(team.shared, "yes.md")).toBeUndefined();

    await team.restart();
    expect(await team.decide()).toMatch(/was approved.*"file_write".*"file_read">\nnew\n/s);
    expect(contentOf(team.shared, "yes.md")).toBe("new");

    await team.work({ from }, write("shared/no.md"));
    expect(await team.decide("deny")).toContain("was declined");
    expect(contentOf(team.shared, "no.md")).toBeUndefined();
    expect(team.model.requests).toHaveLength(5);
  });

  test("takes a call to a tool that it was not shown through the gate", async (context) => {
    const team = await openAgents(context, agent, { permissions: [{ deny: "files.read" }] });
    const secret = put(team.home.root, "secret.txt", WORD);
    const results = await team.work(
      { from: team.member },
      read("a.md"),
      call("Read", { file_path: secret }),
      call("exec_command", { cmd: `cat ${secret}` }),
      { name: "file_read", input: '{"path": ' },
    );
    const unknown = expect.stringMatching(/^There is no tool/);
    expect(results).toEqual([
      expect.stringMatching(/^Denied: files.read/),
      unknown,
      unknown,
      expect.stringMatching(/^Invalid arguments/),
    ]);
  });

  test("stops in mid-answer and in mid-call, and the chat is free again", async (context) => {
    const wait = { description: "Wait", run: ["sleep", "600"] };
    const team = await openAgents(context, agent, {
      actions: { wait },
      permissions: [{ allow: "action.wait" }],
    });
    // Codex's process then outlives the threads that are stopped.
    await team.reply("hi", { from: team.owner });
    team.model.script = ({ question }) =>
      ({ talk: { text: halfAnAnswer(NEVER) }, act: { calls: [call("tool_call", { name: "action_wait" })] } })[
        question
      ] ?? "Here.";

    await team.tell({ from: team.member, text: "talk" });
    await expect.poll(() => team.model.open).toBe(1);
    await team.reply("/stop");
    await expect.poll(() => team.model.open).toBe(0);

    const isCalling = new Promise((resolve) => team.gateway.runtime.repos.progress.once("tool", resolve));
    await team.tell({ from: team.member, text: "act" });
    await isCalling;
    await team.reply("/stop");

    expect(await team.reply("there?")).toBe("Here.");
    expect(team.model.requests.map(({ question }) => question)).toEqual(["hi", "talk", "act", "there?"]);
  });

  test("goes on from a tool's result when Foyer was stopped in mid-turn", async (context) => {
    const team = await openAgents(context, agent);
    put(team.ownFolder(team.member), "a.md", "apples");
    team.model.script = ({ results }) => (results.length > 0 ? NEVER : { calls: [read("a.md")] });
    await team.tell({ from: team.member, text: "read it" });
    await expect.poll(() => team.model.requests.length).toBe(2);

    team.model.script = ({ results }) => `It says ${results}.`;
    await team.restart();
    await team.settled();
    expect(team.direct(team.member).at(-1)).toBe("It says apples.");
    expect(team.model.requests).toHaveLength(3);
  });

  test("reads no file for @/path, and runs no command for a leading slash", async (context) => {
    const team = await openAgents(context, agent);
    const text = `/review @${put(team.home.root, "secret.txt", WORD)} $skill`;
    await team.reply(text);
    await team.reply(text);
    await team.restart();
    await team.reply(text);
    expect(team.shown()).toEqual([text, "Done.", text, "Done.", text]);
    expect(team.model.requests.filter(({ raw }) => raw.includes(WORD))).toEqual([]);
  });

  test("sees skills, images and a long result whole", async (context) => {
    const team = await openAgents(context, agent, { permissions: [{ allow: "*" }] });
    const long = "一行中文 and some English\n".repeat(900).trim();
    put(
      join(team.home.root, "workspaces/default/skills"),
      "export/SKILL.md",
      skillText("export", "Exporting", long),
    );
    team.gateway.runtime.tools.register(snapshot(png("b")));

    const replies = [
      { calls: [read("skills/export/SKILL.md"), call("tool_call", { name: "snapshot" })] },
      "Done.",
    ];
    team.model.script = () => replies.shift();
    await team.reply("look", { files: [png("a")] });
    const { system, messages } = team.model.requests.at(-1);
    expect(system).toContain("- export: Exporting");
    expect(messages.find(({ role }) => role === "tool").text).toContain(long);
    expect(messages.flatMap(({ images }) => images)).toEqual([png("a"), png("b")].map(dataUrl));
  });

  test("is steered, waits, and has helpers", async (context) => {
    const team = await openAgents(context, agent, { permissions: [{ allow: "files.write" }] });
    const { asked } = playModel(team.model);
    await team.tell({ from: team.member, text: "Write it" });
    const first = await asked();
    await team.tell({ from: team.member, text: "not yet" });
    first.calls(write("shared/a.md"));
    const steered = await asked();
    expect(steered.all).toMatch(/Not run: a new message.*not yet/s);
    steered.calls(call("task_wait", { until: "in 10 minutes", reason: "ask" }));
    await team.settled();

    team.clock.advance(600_000);
    (await asked(/wait is over/)).calls(
      call("tool_call", { name: "task_delegate", arguments: { tasks: ["One", "Two"] } }),
    );
    for (const brief of [/One$/, /Two$/]) (await asked(brief)).answer("Fine");
    (await asked(/Fine.*Fine/s)).answer("All fine.");
    await team.settled();
    expect([team.direct(team.member).at(-1), contentOf(team.shared, "a.md")]).toEqual([
      "All fine.",
      undefined,
    ]);
  });

  test("makes no model call past a cap or a budget", async (context) => {
    const team = await openAgents(context, agent, { limits: { stepsPerTurn: 2 } });
    team.model.script = ({ results }) => ({ calls: [read(`${results.length}.md`)] });
    expect(await team.reply("loop")).toMatch(/^I stopped after 2 steps/);

    await team.reconfigure({ budgets: { chat: { tokensPerDay: 1 } } });
    expect(await team.reply("loop", { from: team.owner })).toMatch(/This chat's budget for today is spent/);
    expect(await team.reply("again", { from: team.owner })).toMatch(/^This chat's budget/);
    expect(team.model.requests.map(({ tools }) => tools.length > 0)).toEqual([true, true, false, true]);
  });

  test("gives a provider's refusal in one sentence without the key, and tries a passing one again", async (context) => {
    const team = await openAgents(context, agent);
    const replies = [{ status: 500, error: "Oops" }, "Second time.", { text: "Too lo", cutOff: true }];
    team.model.script = () => replies.shift() ?? { status: 400, error: `Not for ${team.model.apiKey}` };
    expect(await team.reply("one")).toBe("Second time.");
    expect(await team.reply("two")).toMatch(/^Too lo\s+\(Cut off/);
    expect(await team.reply("three")).toMatch(
      /^The model "\w+" refused the request \(Not for \[secret\]\)\.$/,
    );

    team.model.script = () => ({ status: 401, error: "No." });
    expect(await team.reply("four")).toMatch(
      /refused the API key; an owner should check models\.\w+\.apiKey/,
    );
    expect(team.log.join()).not.toContain(team.model.apiKey);
  });
});

test("a fact that one agent saves is recalled by the other two, and the conversation follows each switch", async (context) => {
  const team = await openAgents(context, "codex");
  const facts = { builtin: "walnuts", codex: "sailing", "claude-code": "tuesdays" };
  for (const agent of AGENTS) {
    await team.reply(`/agent ${agent}`);
    await team.work({ from: team.member }, call("memory_save", { text: `Max loves ${facts[agent]}.` }));
    expect(team.model.requests.at(-1).api).toBe(APIS[agent]);
  }

  // Codex still holds the conversation as it was before Claude Code spoke.
  await team.reply("/agent codex");
  await team.reply("and now?");
  expect(team.shown().filter((text) => /^(job|and now)/.test(text))).toEqual([
    "job 0",
    "job 1",
    "job 2",
    "and now?",
  ]);

  for (const agent of AGENTS) {
    await team.reply("/new");
    await team.reply(`/agent ${agent}`);
    const [found] = await team.work({ from: team.member }, call("memory_search", { query: "loves" }));
    expect(team.shown()[0], "the old conversation is over").toMatch(/^job [345]$/);
    for (const fact of Object.values(facts)) expect(found).toContain(fact);
  }
});
