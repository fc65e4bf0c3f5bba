import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { APIS, NEVER, SIGNATURE, startModel } from "../fakes/model/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam, png } from "../support/team.ts";

const search = (query: string) => ({ name: "chat_search", input: { query } });

/** Asks, skips the pauses between the model's attempts, and gives what the chat then shows last. */
async function askThroughRetries(team, text = "hi"): Promise<string> {
  await team.tell({ from: team.member, text });
  await team.clock.hurry(team.isIdle, 3000);
  return team.direct(team.member).at(-1);
}

describe.each(APIS)("over %s", (api) => {
  const open = (model = {}) => openTeam(startTelegram, { model: { api, ...model } });

  test("the agent calls tools in a loop, sends reasoning back, and records what it used", async () => {
    const team = await open();
    await team.ask({ from: team.member, text: "the otter is called Olli" });
    team.model.script = ({ results }) =>
      results.length === 0
        ? { reasoning: "I should look.", text: "Let me look.", calls: [search("otter"), search("badger")] }
        : { text: ["Found ", `${results.length} results.`] };

    const result = await team.api.call("run", { instruction: "otters?" });
    const reply = await team.ask({ from: team.member, text: "what is the otter called?" });

    const last = team.model.requests.at(-1);
    expect(reply.text).toBe("Let me look.\n\nFound 2 results.");
    expect(last.results).toEqual([expect.stringContaining("called Olli"), "Nothing in this chat matches."]);
    expect(last.raw).toContain(SIGNATURE);
    expect(result.usage.output_tokens).toBe(14);
    expect(result.usage.input_tokens).toBeGreaterThan(result.usage.cached_tokens);
  });

  test("each request starts with the one before it, so the provider's cache is hit", async () => {
    const team = await open();
    await team.api.call("run", { instruction: "one", session_id: "s" });
    team.clock.advance(90_000);
    const { usage } = await team.api.call("run", { instruction: "two", session_id: "s" });
    await team.ask({ from: team.guest, chat: team.group, mention: true, text: "three" });

    expect(usage.cached_tokens).toBeGreaterThan(0);
    expect(
      new Set(team.model.requests.map(({ system, body }) => system + JSON.stringify(body.tools))).size,
    ).toBe(1);
    expect(Buffer.byteLength(team.model.requests[0].raw)).toBeLessThanOrEqual(8000);
  });

  test("an image reaches the model, by what it is and not by its label", async () => {
    const team = await open();
    await team.ask({
      from: team.member,
      files: [{ ...png(), name: "scan.bin", mediaType: "application/octet-stream" }],
    });
    expect(team.model.requests[0].messages[0].images).toEqual([
      `data:image/png;base64,${png().content.toString("base64")}`,
    ]);
  });

  test("broken arguments and unknown tools come back as errors, and the turn goes on", async () => {
    const team = await open();
    const calls = [
      { name: "chat_search", input: '{"query": "cut of' },
      { name: "chat_search", input: { q: 1 } },
      { name: "teleport", input: {} },
    ];
    team.model.script = ({ results }) => (results.length === 0 ? { calls } : "Sorry.");

    expect((await team.ask({ from: team.member, text: "hi" })).text).toBe("Sorry.");
    expect(team.model.requests[1].results).toEqual([
      expect.stringContaining("Invalid arguments"),
      expect.stringContaining("query"),
      expect.stringContaining('There is no tool "teleport"'),
    ]);
  });

  test("a stream that breaks off is asked for again, and its half answer is not delivered", async () => {
    const team = await open();
    function* half() {
      yield "The answer is";
      throw new Error("gone");
    }
    team.model.script = () => (team.model.requests.length === 1 ? { text: half() } : "The answer is 42.");
    await askThroughRetries(team);
    expect(team.direct(team.member)).toEqual(["The answer is 42."]);
  });

  test("a stream that goes silent for ever ends in a notice, and the chat goes on", async () => {
    const team = await open();
    async function* silent() {
      yield "Well";
      await NEVER;
    }
    team.model.script = ({ question }) => (question === "hi" ? { text: silent() } : "Here again.");
    await team.tell({ from: team.member, text: "hi" });
    await team.clock.hurry(() => team.direct(team.member).length === 1, 1000);

    team.clock.advance(120_000);
    await team.settled();
    expect(team.direct(team.member)).toEqual(['The model "main" went silent for 120 seconds; try again.']);
    await expect.poll(() => team.model.open).toBe(0);
    expect((await team.ask({ from: team.member, text: "hello?" })).text).toBe("Here again.");
  });

  test("an answer that hits the limit on output says so", async () => {
    const team = await open();
    team.model.script = () => ({ text: "First, ", cutOff: true });
    expect((await team.ask({ from: team.member, text: "hi" })).text).toMatch(/^First,\s+\(Cut off/);
  });

  test("a key in the environment is never used unless the configuration names it", async () => {
    const team = await open({ apiKey: undefined });
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"]) vi.stubEnv(name, team.model.apiKey);
    expect((await team.ask({ from: team.member, text: "hi" })).text).toContain("refused the API key");
  });
});

test.each([
  [
    { status: 401, error: "Incorrect API key" },
    1,
    /refused the API key; an owner should check models\.main\.apiKey/,
  ],
  [{ status: 404, error: "No such model" }, 1, /was not found.*models\.main\.model/],
  [
    { status: 429, error: "You exceeded your quota, check your plan and billing details" },
    1,
    /no credit left/,
  ],
  [{ status: 429, error: "Rate limit: maximum context length per minute" }, 3, /rate limit/],
  [{ status: 429, error: "Slow down", retryAfterSeconds: 3600 }, 1, /rate limit/],
  [{ status: 529, error: "Overloaded" }, 3, /failing at its provider \(HTTP 529\)/],
  [
    { status: 400, error: "This model does not\nsupport tools." },
    1,
    /refused the request \(This model does not support tools\)/,
  ],
  [{ text: " " }, 3, /empty answer/],
  [{ cutOff: true }, 1, /maxOutputTokens/],
])("%j is tried %i time(s) and reaches the chat as one sentence", async (reply, attempts, sentence) => {
  const team = await openTeam(startTelegram);
  team.model.script = () => reply;

  const text = await askThroughRetries(team);
  expect(text).toMatch(sentence);
  expect(text).toMatch(/^The model "main" [^\n]+\.$/);
  expect(text).not.toMatch(/\. /);
  expect(team.model.requests).toHaveLength(attempts);
});

test("a key that the provider quotes in its refusal stays out of the chat", async () => {
  const team = await openTeam(startTelegram);
  team.model.script = () => ({ status: 400, error: `Bad header ${team.model.apiKey}` });
  expect(await askThroughRetries(team)).toContain("Bad header [secret]");
});

test("a provider that cannot be reached is named as that", async () => {
  const team = await openTeam(startTelegram);
  await team.model.close();
  expect(await askThroughRetries(team)).toMatch(/cannot be reached \(ECONNREFUSED\).*baseUrl/);
});

test("a passing failure is retried without a word", async () => {
  const team = await openTeam(startTelegram);
  team.model.script = () => (team.model.requests.length < 3 ? { status: 503, error: "busy" } : "Hello.");
  await askThroughRetries(team);
  expect(team.direct(team.member)).toEqual(["Hello."]);
});

test("a fallback on another API takes a turn over in its middle, and keeps it", async () => {
  const team = await openTeam(startTelegram);
  const backup = await startModel();
  onTestFinished(() => backup.close());
  await team.reconfigure({
    models: {
      main: { ...team.model.settings(), fallback: "Backup" },
      backup: { ...backup.settings("anthropic"), fallback: "main" },
    },
  });
  team.model.script = ({ results }) =>
    results.length === 0
      ? { reasoning: "Hm.", calls: [{ ...search("x"), id: "functions.chat_search:0" }] }
      : { status: 500, error: "down" };
  backup.script = ({ results }) => (results.length === 1 ? { calls: [search("y")] } : "From the backup.");

  expect(await askThroughRetries(team)).toBe("From the backup.");
  expect([team.model.requests.length, backup.requests.length]).toEqual([4, 2]);
  expect(backup.requests[0].raw).not.toContain(SIGNATURE);
  expect(backup.violations).toEqual([]);
});

test("OpenAI-compatible providers get back each of the things that one of them insists on", async () => {
  const team = await openTeam(startTelegram);
  team.model.script = ({ results }) =>
    results.length === 0 ? { reasoning: "Hm.", calls: [search("x")] } : "ok";
  await team.ask({ from: team.member, text: "hi" });

  const { body } = team.model.requests[1];
  expect(body.messages[2]).toMatchObject({
    reasoning_content: "Hm.",
    reasoning_details: [{ data: SIGNATURE }],
    tool_calls: [{ extra_content: { google: { thought_signature: SIGNATURE } } }],
  });
  expect(Object.keys(body).sort()).toEqual([
    "max_tokens",
    "messages",
    "model",
    "stream",
    "stream_options",
    "tools",
  ]);
});

test("a turn that only calls tools is stopped at the cap", async () => {
  const team = await openTeam(startTelegram, { config: { limits: { stepsPerTurn: 4 } } });
  team.model.script = ({ question, results }) =>
    question === "continue" ? "Done." : { calls: [search(`try ${results.length}`)] };

  expect((await team.ask({ from: team.member, text: "hi" })).text).toContain("I stopped after 4 steps");
  expect(team.model.requests).toHaveLength(4);
  expect((await team.ask({ from: team.member, text: "continue" })).text).toBe("Done.");
});

test("a model that refuses images is told of them in words, so that one picture cannot block a chat", async () => {
  const team = await openTeam(startTelegram);
  team.model.script = ({ messages, question }) =>
    messages[0].images.length > 0 ? { status: 400, error: "unknown variant image_url" } : question;
  expect((await team.ask({ from: team.member, text: "look", files: [png()] })).text).toContain(
    "You cannot see 1 of these images",
  );
});

test("with no model, commands work and a message gets the remedy", async () => {
  const team = await openTeam(startTelegram, { config: { models: {} } });
  expect((await team.ask({ from: team.member, text: "hi" })).text).toMatch(
    /No model is set up yet.*foyer setup/,
  );
  expect((await team.ask({ from: team.member, text: "/help" })).text).toContain("/status");
});

test("AGENTS.md is part of the instructions from the next turn on", async () => {
  const team = await openTeam(startTelegram);
  writeFileSync(
    join(team.home.root, "workspaces/default/AGENTS.md"),
    Buffer.from("\ufeffSpeak like a pirate.\r\n", "utf16le"),
  );
  await team.ask({ from: team.member, text: "hi" });
  expect(team.model.requests[0].system).toMatch(/\n\nSpeak like a pirate\.$/);
});
