import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { limitsOf } from "../../runtime/core/agents/models/quirks.ts";
import { startModel } from "../fakes/model/index.ts";
import { PROVIDERS, type ProviderName } from "../fakes/model/providers.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam, png } from "../support/team.ts";

const NAMES = Object.keys(PROVIDERS) as ProviderName[];
const search = { provider: "searxng", url: "http://127.0.0.1:9" };

const CALLS = {
  find: [
    { name: "tool_search", input: { query: "remind" } },
    { name: "chat_search", input: { query: "otter" } },
  ],
  show: [{ name: "file_read", input: { path: "shared/chart.png" } }],
  write: [{ name: "file_write", input: { path: "shared/notes.md", content: "Otters." } }],
};

/** Makes the calls that a question's first word names, and keeps every `fact-…` in a summary. */
function script({ system, raw, messages }) {
  if (system.startsWith("Summarise")) return `Facts: ${[...new Set(raw.match(/fact-\d+/g))].join(" ")}`;
  const asked = messages.findLastIndex(({ text }) => /^\[.*\| from .*\]$/m.test(text));
  const word = /\| from .*\]\n(\w+)/.exec(messages[asked].text)?.[1];
  return CALLS[word] && asked === messages.length - 1 ? { calls: CALLS[word] } : "Done.";
}

/** Where no request can avoid the refusal, and a second one without its cause goes through. */
const UNAVOIDABLE = {
  openrouter: /bound to a different conversation/,
  "openrouter, a model without vision": /support image input/,
};

describe.each(NAMES)("on %s", (provider) => {
  test("a long conversation with tools has no failed turn", async () => {
    const team = await openTeam(startTelegram, { provider, model: { contextTokens: 40_000 } });
    const other = await startModel(provider === "kimi" ? "anthropic" : "kimi");
    onTestFinished(() => other.close());
    const models = { ...team.config.models, other: other.settings() };
    await team.reconfigure({ models, web: { search } });
    team.model.script = other.script = script;
    const say = async (text: string, files = []) =>
      (await team.paste({ from: team.owner, text, files })).text;
    const work = async (text: string, files = []) => expect(await say(text, files)).toBe("Done.");
    const workspace = join(team.home.root, "workspaces/default");

    await work("find fact-1");
    await work("thanks");
    writeFileSync(join(workspace, "AGENTS.md"), "Be brief.");
    await work("find fact-2");

    writeFileSync(join(workspace, "files/shared/chart.png"), png("chart").content);
    await work("show the chart");
    for (let index = 0; index < 3; index++)
      await work(
        "find these",
        [1, 2, 3, 4].map((number) => png(`${index}-${number}`)),
      );

    await team.tell({ from: team.owner, text: "write it down" });
    await expect.poll(() => team.gateway.runtime.repos.waits.pending().length).toBe(1);
    await team.settled();
    await team.restart();
    const [{ id }] = team.gateway.runtime.repos.waits.pending();
    await say(`/approve ${id}`);
    await expect.poll(() => team.direct(team.owner).at(-1)).toBe("Done.");

    await say("/model other");
    await work("find fact-3");
    await work("find fact-4");
    await say("/model main");
    await work("find fact-5");

    const summaries = () => team.model.requests.filter(({ system }) => system.startsWith("Summarise")).length;
    const before = summaries();
    while (summaries() === before) await work(`find more ${"in many words ".repeat(250)}`);
    await work("find fact-6");

    const { store } = team.gateway.runtime.repos;
    expect(store.all("SELECT state FROM turns WHERE state NOT IN ('done', 'parked')")).toEqual([]);
    expect(store.all("SELECT tool, problem FROM audit WHERE decision = 'invalid'")).toEqual([]);
    expect(new Set(team.model.requests.at(-1).raw.match(/fact-\d+/g)).size).toBe(6);
    expect(team.model.refusals.filter((error) => !UNAVOIDABLE[provider]?.test(error))).toEqual([]);
    expect([...other.refusals, ...other.violations]).toEqual([]);
    expect(team.model.overflows).toBe(0);
  });
});

/** Two turns of one conversation, the first with a call. */
async function twoTurns(provider: ProviderName, model = {}) {
  const team = await openTeam(startTelegram, { provider, model });
  team.model.script = script;
  const run = (instruction: string) => team.api.call("run", { instruction, session_id: "s" });
  await run("find it");
  const second = await run("thanks");
  const { usd } = team.gateway.runtime.repos.store.get("SELECT usd FROM usage ORDER BY rowid DESC");
  return { team, second, usd };
}

test("OpenRouter gets Claude's reasoning back whole, caches it, and has the last word on the cost", async () => {
  const { team, second, usd } = await twoTurns("openrouter");
  expect(team.model.refusals).toEqual([]);
  expect(team.model.requests.at(-1).body.messages[2].reasoning_details).toMatchObject([
    {
      type: "reasoning.text",
      text: "Let me think this through.",
      signature: expect.stringMatching(/^\w{64}$/),
    },
  ]);
  expect(second.usage.cached_tokens).toBeGreaterThan(0);
  expect(usd).toBe(0.0125);
});

test("a write to Anthropic's cache costs a quarter more than other input", async () => {
  const { second, usd } = await twoTurns("anthropic", { price: { input: 4, cachedInput: 1, output: 0 } });
  const { input_tokens, cached_tokens } = second.usage;
  expect(usd).toBeCloseTo((cached_tokens + (input_tokens - cached_tokens) * 5) / 1e6, 9);
});

test("Kimi's cached tokens and Gemini's reasoning are counted", async () => {
  expect((await twoTurns("kimi")).second.usage.cached_tokens).toBeGreaterThan(0);
  expect((await twoTurns("gemini")).second.usage.output_tokens).toBe(107);
});

test("DeepSeek gets the reasoning of its final answers back", async () => {
  const { team } = await twoTurns("deepseek");
  expect(team.model.requests.at(-1).body.messages.at(-2)).toMatchObject({
    content: "Done.",
    reasoning_content: "Let me think this through.",
  });
});

test("a fallback to Gemini takes a turn over in its middle", async () => {
  const team = await openTeam(startTelegram);
  const gemini = await startModel("gemini");
  onTestFinished(() => gemini.close());
  await team.reconfigure({
    models: { main: { ...team.model.settings(), fallback: "gemini" }, gemini: gemini.settings() },
  });
  team.model.script = ({ results }) =>
    results.length === 0 ? { calls: CALLS.find } : { status: 402, error: "Pay" };
  gemini.script = ({ results }) => `${results.length} results.`;

  expect((await team.ask({ from: team.member, text: "hi" })).text).toBe("2 results.");
  expect(gemini.refusals).toEqual([]);
});

test("a reserved name changes on the wire alone", async () => {
  const { team } = await twoTurns("xai");
  expect(team.model.requests[0].tools).toContain("foyer_tool_search");
  const tools = team.gateway.runtime.repos.store.all("SELECT tool FROM audit ORDER BY id");
  expect(tools).toEqual([{ tool: "tool_search" }, { tool: "chat_search" }]);
});

test.each([
  ["anthropic", 64_000, true],
  ["openrouter", 64_000, true],
  ["mistral", 32_000, true],
  ["llamacpp", 32_000, false],
  ["lmstudio", 32_000, true],
] as const)(
  "%s tells its window, which leaves %i tokens for output, and whether it sees images",
  async (provider, output, vision) => {
    const team = await openTeam(startTelegram, { provider });
    team.model.contextTokens = 300_000;
    await team.ask({ from: team.member, text: "look", files: [png()] });

    const [model] = team.gateway.context.config.current.models;
    expect(team.gateway.runtime.agents.discovery.known(model).contextTokens).toBe(300_000);
    expect(
      team.model.requests.map(({ body, messages }) => [body.max_tokens, messages[0].images.length > 0]),
    ).toEqual([[output, vision]]);
  },
);

test("a local server is known by its list without a preset, and is asked again after a while", async () => {
  const team = await openTeam(startTelegram, {
    provider: "llamacpp",
    model: { preset: undefined, contextTokens: 128_000 },
  });
  const outputLimit = async () => {
    await team.ask({ from: team.member, text: "hi" });
    return team.model.requests.at(-1).body.max_tokens;
  };
  team.model.contextTokens = 8000;
  expect(await outputLimit()).toBe(2000);
  team.model.contextTokens = 16_000;
  team.clock.advance(600_000);
  expect(await outputLimit()).toBe(4000);
  expect(team.model.overflows).toBe(0);
});

test.each([
  ["anthropic", "claude-opus-5-5", 1_000_000, 64_000],
  ["anthropic", "claude-sonnet-4-6", 1_000_000, 64_000],
  ["anthropic", "claude-haiku-4-5-20251001", 200_000, 50_000],
  ["anthropic", "claude-sonnet-4-20250514", 200_000, 50_000],
  ["anthropic", "claude-3-5-sonnet-latest", 200_000, 50_000],
  ["anthropic", "claude-3-7-sonnet-latest", 200_000, 50_000],
  ["openai", "gpt-6-sol", 272_000, 64_000],
  ["openai", "gpt-4o-mini", 128_000, 16_384],
  ["deepseek", "deepseek-v4-pro", 1_000_000, 64_000],
  ["glm", "glm-5.4", 1_000_000, 64_000],
  ["kimi", "kimi-k3", 1_000_000, 64_000],
  ["kimi", "kimi-k2.6", 262_144, 32_000],
  ["gemini", "gemini-3.8-flash", 1_000_000, 64_000],
  ["ollama", "deepseek-v4", 4096, 1024],
  [undefined, "unheard-of", 128_000, 32_000],
])(
  "where nothing is told, %s's %s has a window of %i and %i for output",
  (preset, model, contextTokens, maxOutputTokens) => {
    expect(limitsOf({ api: "openai", preset, model, configured: {} })).toMatchObject({
      contextTokens,
      maxOutputTokens,
    });
  },
);

test.each([
  ["openrouter", "high", { reasoning: { effort: "high" } }],
  ["deepseek", "none", { thinking: { type: "disabled" } }],
  ["anthropic", "none", { thinking: { type: "disabled" } }],
  ["mistral", "high", { reasoning_effort: "high" }],
  ["azure", "low", { reasoning: { effort: "low" }, include: ["reasoning.encrypted_content"] }],
] as const)("%s is sent the effort %s in its own way", async (provider, effort, sent) => {
  const { team, second } = await twoTurns(provider, { effort });
  expect(second.status).toBe("done");
  expect(team.model.requests.at(-1).body).toMatchObject(sent);
});
