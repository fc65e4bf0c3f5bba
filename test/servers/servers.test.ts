// The built program, against servers that we did not write. It shows that the protocols meet, and nothing of a model's quality.
import { describe, expect, onTestFinished, test } from "vitest";
import { FoyerClient } from "../../desktop-lite/client/client.ts";
import { readFile, readToken } from "../../gateway/config/home.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { scratchHome } from "../support/home.ts";
import { foyer, runFoyer } from "../support/process.ts";
import { png } from "../support/team.ts";
import { type Server, startLlama, startOllama } from "./servers.ts";
import { ANSWER } from "./tiny-model.ts";

const HELLO = ANSWER.join("");
const GRAMMAR_ERROR = /(error|failed).*grammar/i;

const SERVERS = [
  {
    preset: "llamacpp",
    start: startLlama,
    startEmbeddings: (context) => startLlama(context, "--embeddings", "--pooling", "mean"),
    overflow: /exceeds the available context size/,
  },
  { preset: "ollama", start: startOllama, startEmbeddings: startOllama, overflow: /truncating input prompt/ },
];

function emptyHome(config = {}) {
  const home = scratchHome(config);
  onTestFinished(home.remove);
  return home;
}

/** The real process, with Telegram's real SDK. */
async function startFoyer(config: object) {
  const telegram = await startTelegram();
  const from = telegram.user("Ann");
  const home = emptyHome({
    ...config,
    channels: { telegram: { ...telegram.settings, owners: [from.id], pacing: false } },
  });
  const running = foyer(home, ["start"]);
  onTestFinished(async () => {
    await running.end();
    await telegram.close();
    expect(telegram.violations).toEqual([]);
  });
  await expect.poll(() => readFile(home.url)).not.toBe("");
  const api = new FoyerClient({ url: readFile(home.url).trim(), token: readToken(home) });

  /** Says something, and waits until that is the chat's next message. A slow answer has a preview first. */
  async function answers(said: { text: string; files?: object[] }, expected: unknown) {
    const before = telegram.messages().length;
    telegram.say({ from, ...said });
    await expect
      .poll(
        () =>
          telegram
            .messages()
            .slice(before)
            .map(({ text }) => text),
        { timeout: 45_000 },
      )
      .toEqual([expected]);
  }
  return { home, api, answers };
}

describe.each(SERVERS)("$preset", ({ preset, start, startEmbeddings, overflow }) => {
  const modelAt = ({ baseUrl }: Server) => ({ models: { main: { preset, baseUrl, model: "tiny" } } });

  test("passes setup's check and the doctor's, with its window found and its model listed", async (context) => {
    const server = await start(context);
    const home = emptyHome();
    const provider = ["setup", "--preset", preset, "--base-url", server.baseUrl];
    expect((await runFoyer(home, [...provider, "--list-models"])).stdout).toMatch(/^tiny/);

    const { stdout, stderr } = await runFoyer(home, [...provider, "--model", "tiny", "--json"]);
    expect(stderr).toBe("");
    expect(JSON.parse(stdout).checked).toEqual([
      { id: "main", text: "The model tiny answers (a window of 16,384 tokens, no images).", warnings: [] },
    ]);
    const { checks } = JSON.parse((await runFoyer(home, ["doctor", "--json"])).stdout);
    expect(checks).toContainEqual({ name: "model main", findings: [] });
  });

  test("answers Telegram through a tool call, an image and an overflow", async (context) => {
    const server = await start(context);
    const { api, answers } = await startFoyer({
      ...modelAt(server),
      web: { search: { provider: "searxng", url: server.baseUrl } },
    });

    // It says this only once the result of its own call has come back.
    await answers({ text: "Remind me of the otters." }, HELLO);
    expect(await api.call("listAudit", {})).toMatchObject([{ tool: "tool_search", decision: "allowed" }]);
    await answers({ text: "And this?", files: [png()] }, HELLO);

    // Each byte is a token here, so this is three times as long as Foyer reckons.
    expect(server.log).not.toMatch(overflow);
    const long = await api.call("run", { instruction: "otter ".repeat(2500) });
    expect(long).toMatchObject({ status: "done", text: HELLO });
    expect(server.log).toMatch(overflow);

    const deltas = [];
    for await (const event of api.stream("run", { instruction: "hi" }))
      if (event.type === "text") deltas.push(event.delta);
    expect(deltas.join("")).toBe(HELLO);
    expect(deltas.length).toBeGreaterThan(1);
    expect(server.log).not.toMatch(GRAMMAR_ERROR);
  });

  test("gives embeddings, by which memory is found without a word in common", async (context) => {
    const { baseUrl } = await startEmbeddings(context);
    const { home, api } = await startFoyer({ embeddings: { baseUrl, model: "tiny" } });
    expect((await runFoyer(home, ["memory", "save", "The otter is called Olli."])).code).toBe(0);
    // To this model, all texts mean the same.
    await expect
      .poll(async () => JSON.stringify(await api.call("searchMemory", { q: "zebra" })))
      .toContain("Olli");
  });
});

test("llama.cpp does complain of a schema's large bound, which is why Foyer sends none", async (context) => {
  const server = await startLlama(context);
  const parameters = {
    type: "object",
    properties: { query: { type: "string", maxLength: 1_000_000 } },
    required: ["query"],
  };
  const tools = [
    { type: "function", function: { name: "tool_search", description: "Finds tools.", parameters } },
  ];
  const body = JSON.stringify({
    model: "tiny",
    messages: [{ role: "user", content: "hi" }],
    tools,
    max_tokens: 9,
  });
  await (await fetch(`${server.baseUrl}/chat/completions`, { method: "POST", body })).text();
  await expect.poll(() => server.log).toMatch(GRAMMAR_ERROR);
});
