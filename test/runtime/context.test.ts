import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { clip, tokensOf } from "../../runtime/core/agents/builtin/tokens.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam } from "../support/team.ts";

const isSummarising = (request) => request.system.startsWith("Summarise");

/** Summarises by keeping every `fact-…` word, so a test can see what survives. */
function summariser(otherwise) {
  return (request) =>
    isSummarising(request)
      ? `Facts: ${[...new Set(request.raw.match(/fact-\d+/g))].join(" ")}`
      : otherwise(request);
}

async function openSmallWindow(contextTokens: number, realTokens = contextTokens) {
  const team = await openTeam(startTelegram, { model: { contextTokens } });
  team.model.contextTokens = realTokens;
  const say = (instruction: string) => team.api.call("run", { instruction, session_id: "s" });
  return { team, say };
}

/** Reads four pages of a given size in a 32,000-token window, and asks one more question. */
async function readFourPages(how: string, bytes: number) {
  const { team, say } = await openSmallWindow(32_000);
  const pages = [1, 2, 3, 4].map(
    (page) => `start of ${page} ${"filler text ".repeat(bytes / 12)} end of ${page}`,
  );
  team.gateway.runtime.tools.register({
    name: "read",
    description: "Reads a page.",
    input: z.object({ page: z.number() }),
    scope: "read",
    readOnly: true,
    plan: ({ page }) => ({ need: { resource: "", free: true }, run: async () => pages[page] }),
  });
  const calls = pages.map((_, page) => ({ name: "read", input: { page } }));
  team.model.script = summariser(({ question, results }) => {
    if (question !== "read them" || results.length === 4) return "ok";
    return { calls: how === "in one step" ? calls : [calls[results.length]] };
  });

  await say("remember fact-1");
  expect((await say("read them")).text).toBe("ok");
  const { raw, results } = team.model.requests.at(-1);
  expect(raw).toContain("fact-1");
  expect(results).toEqual(
    [1, 2, 3, 4].map((page) => expect.stringMatching(new RegExp(`^start of ${page}.*end of ${page}$`, "s"))),
  );

  expect((await say(`and now? ${"more words ".repeat(3000)}`)).text).toBe("ok");
  expect(team.model.requests.some(isSummarising)).toBe(true);
  expect(team.model.requests.at(-1).raw).toContain("fact-1");
  expect(team.model.overflows).toBe(0);
  return { team, pages, results };
}

describe.each(["in one step", "one after another"])(
  "four tool results %s fit a 32,000-token window, and are kept whole",
  (how) => {
    test("of 80 kB, as files", async () => {
      const { team, pages, results } = await readFourPages(how, 80_000);
      const folder = join(team.home.root, "workspaces/default/files/people/1");
      expect(
        results.map((result) => readFileSync(join(folder, /results\/\d+\.txt/.exec(result)[0]), "utf8")),
      ).toEqual(pages);
    });

    test("of 23 kB, in the history", async () => {
      const { team, pages, results } = await readFourPages(how, 23_000);
      const steps = team.gateway.runtime.repos.store.all("SELECT entry FROM steps");
      expect(results.join()).toContain("left out for lack of room");
      expect(steps.map(({ entry }) => JSON.parse(entry).text)).toEqual(expect.arrayContaining(pages));
    });
  },
);

test("a chat runs on and on in a small window, and what was said first is still known", async () => {
  const { team, say } = await openSmallWindow(4096);
  team.model.script = summariser(() => "Noted. ".repeat(30));
  for (let index = 0; index < 40; index++) {
    expect((await say(`fact-${index} ${"会议记录 and words ".repeat(20)}`)).status).toBe("done");
  }

  expect(team.model.overflows).toBe(0);
  expect(team.model.requests.filter(isSummarising).length).toBeGreaterThan(3);
  expect(new Set(team.model.requests.at(-1).raw.match(/fact-\d+/g)).size).toBe(40);
});

test("requests stay small in a huge window too, and a summary is not asked for again after a restart", async () => {
  const { team, say } = await openSmallWindow(1_000_000);
  team.model.script = summariser(() => "ok");
  for (let index = 0; index < 70; index++) await say(`fact-${index}`);
  await team.restart();
  await say("one more");

  expect(team.model.requests.filter(isSummarising)).toHaveLength(1);
  expect(team.model.requests.at(-1).messages.length).toBeLessThan(60);
  expect(team.model.requests.at(-1).raw).toContain("fact-0 ");
});

test("after a switch to a model with a smaller window, the past is summarised in stages that fit", async () => {
  const { team, say } = await openSmallWindow(128_000);
  team.model.script = summariser(() => "ok");
  for (let index = 0; index < 12; index++) await say(`fact-${index} ${"word ".repeat(1500)}`);

  team.model.contextTokens = 8000;
  await team.reconfigure({ models: { main: { ...team.model.settings(), contextTokens: 8000 } } });
  await say("recap");
  expect(team.model.overflows).toBe(0);
  expect(team.model.requests.filter(isSummarising).length).toBeGreaterThan(2);
  expect(new Set(team.model.requests.at(-1).raw.match(/fact-\d+/g)).size).toBe(12);
});

test("when the window is smaller than was configured, the provider's refusal shrinks the request", async () => {
  const { team, say } = await openSmallWindow(32_000, 16_000);
  team.model.script = summariser(() => "ok");
  expect((await say("word ".repeat(12_000))).text).toBe("ok");
  expect(team.model.overflows).toBeGreaterThan(0);
});

test("a window that a refusal names is used from then on", async () => {
  const team = await openTeam(startTelegram, { provider: "xai" });
  team.model.contextTokens = 16_000;
  team.model.script = summariser(() => "ok");
  for (const text of ["word ".repeat(12_000), "word ".repeat(12_000), "hi"])
    expect((await team.api.call("run", { instruction: text, session_id: "s" })).text).toBe("ok");
  expect(team.model.overflows).toBe(1);
});

test.each([
  "Prompt too long",
  "Prompt exceeds max length",
  "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
  "Please reduce the length of the messages or completion.",
  "Request too large for this model",
])("%s is taken for an overflow", async (error) => {
  const { team, say } = await openSmallWindow(128_000);
  const status = error.startsWith("Request") ? 413 : 400;
  team.model.script = ({ raw }) => (raw.length > 50_000 ? { status, error } : "ok");
  expect((await say("word ".repeat(18_000))).text).toBe("ok");
});

test("the reasoning and the arguments of a long turn are compacted, and its newest step stays whole", async () => {
  const { team, say } = await openSmallWindow(16_000);
  const thought = (step: number) => `thought-${step} ${"and so on ".repeat(500)}`;
  team.model.script = () => {
    const step = team.model.requests.length;
    const input = { query: `fact-${step}`, padding: "x".repeat(3000) };
    return step > 20 ? "ok" : { reasoning: thought(step), calls: [{ name: "chat_search", input }] };
  };

  expect((await say("look it all up")).text).toBe("ok");
  const { raw } = team.model.requests.at(-1);
  expect(team.model.overflows).toBe(0);
  expect(new Set(raw.match(/fact-\d+/g)).size).toBe(20);
  expect(raw).toContain(thought(20));
  expect(raw).not.toContain("thought-1 ");
});

test("a window too small for the instructions is named as that", async () => {
  const { say } = await openSmallWindow(2000);
  expect((await say("hi")).text).toMatch(/window of 2,000 tokens, too small.*raise it at the server/);
});

test("when nothing fits, the chat is told the remedy", async () => {
  const { say } = await openSmallWindow(32_000, 100);
  expect(await say("hi")).toMatchObject({
    status: "failed",
    text: expect.stringContaining("models.main.contextTokens"),
  });
});

test("clipping keeps within its limit, and never halves a character", () => {
  const texts = fc
    .array(fc.tuple(fc.constantFrom("a", "字", "🎉", "\n"), fc.nat(400)))
    .map((runs) => runs.map(([unit, count]) => unit.repeat(count)).join(""));
  fc.assert(
    fc.property(texts, fc.integer({ min: 20, max: 500 }), (text, limit) => {
      const clipped = clip(text, limit);
      expect(tokensOf(clipped)).toBeLessThanOrEqual(limit);
      expect(clipped.isWellFormed()).toBe(true);
      if (tokensOf(text) <= limit) expect(clipped).toBe(text);
    }),
    { seed: 1 },
  );
});
