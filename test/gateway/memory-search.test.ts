import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { MINUTE_MS } from "../../runtime/core/clock.ts";
import { startEmbeddings } from "../fakes/embeddings.ts";
import { openWorkshop, put } from "../support/workshop.ts";

async function openLibrary(files: Record<string, string | Buffer> = {}, config = {}) {
  const team = await openWorkshop(config);
  for (const [name, content] of Object.entries(files)) put(team.sharedMemory, name, content);
  await team.api.call("reindex", {});
  return Object.assign(team, {
    found: async (q: string) =>
      (await team.api.call("searchMemory", { q })).map(({ path }) => path.replace("memory/shared/", "")),
    problems: () => team.gateway.status().problems,
  });
}

test("a new file, an edit, a move and a deletion by hand all show in search", async () => {
  const { found, sharedMemory } = await openLibrary();
  put(sharedMemory, "house/cellar/boiler.md", "serviced in spring");
  await expect.poll(() => found("spring")).toEqual(["house/cellar/boiler.md"]);

  renameSync(
    put(sharedMemory, "house/cellar/.boiler.md.swp", "serviced in autumn"),
    join(sharedMemory, "house/cellar/boiler.md"),
  );
  await expect.poll(() => found("spring")).toEqual([]);
  expect(await found("autumn")).toEqual(["house/cellar/boiler.md"]);

  renameSync(join(sharedMemory, "house"), join(sharedMemory, "home"));
  await expect.poll(() => found("autumn")).toEqual(["home/cellar/boiler.md"]);

  rmSync(sharedMemory, { recursive: true });
  put(sharedMemory, "home/other.md", "winter");
  await expect.poll(() => found("autumn winter")).toEqual(["home/other.md"]);
  put(sharedMemory, "home/last.md", "summer");
  await expect
    .poll(() => found("summer"), { message: "the new folder is watched" })
    .toEqual(["home/last.md"]);
});

test("what changed while Foyer was stopped is found, and so is everything once the index is deleted", async () => {
  const team = await openLibrary({ "a.md": "alpha", "b.md": "beta" });
  await team.stop();
  rmSync(join(team.sharedMemory, "a.md"));
  put(team.sharedMemory, "b.md", "gamma");
  await team.start();
  expect([await team.found("alpha beta"), await team.found("gamma")]).toEqual([[], ["b.md"]]);

  await team.stop();
  rmSync(join(team.home.root, "foyer.db"));
  await team.start();
  expect(await team.found("gamma")).toEqual(["b.md"]);
});

test("files load as people save them, and one that cannot is listed with its cause", async () => {
  const note = "---\r\nauthor: Zoë: the one upstairs\r\ntitle: [unclosed\r\n---\r\nThe café opens early.\r\n";
  const readable = {
    "bom.md": `\ufeff${note}`,
    "utf16.MD": Buffer.from(`\ufeff${note}`, "utf16le"),
    "utf16be.md": Buffer.from(`\ufeff${note}`, "utf16le").swap16(),
    "ansi.md.txt": Buffer.from(note, "latin1"),
  };
  const team = await openLibrary({
    ...readable,
    "rules.md": "---\nA bistro between two rules.\n---\n",
    "empty.md": "",
    "photo.png": "café",
    "binary.md": Buffer.from([0x89, 0x50, 0, 0, 0xff, 0xfe, 1]),
    "huge.md": "café ".repeat(500_000),
    "../stray.md": "café",
  });
  symlinkSync(join(team.home.root, "token"), join(team.sharedMemory, "link.md"));

  const hits = await team.api.call("searchMemory", { q: "cafe" });
  expect(hits.map(({ name }) => name.slice("shared/".length)).sort()).toEqual(Object.keys(readable).sort());
  for (const hit of hits)
    expect(hit).toMatchObject({ author: "Zoë: the one upstairs", text: "The café opens early." });
  expect(await team.found("bistro")).toEqual(["rules.md"]);
  await expect
    .poll(team.problems)
    .toEqual([
      expect.stringMatching(/binary\.md.*UTF-8/),
      expect.stringMatching(/huge\.md.*2 MB/),
      expect.stringMatching(/link\.md.*symbolic link/),
      expect.stringMatching(/stray\.md.*no audience/),
    ]);
});

test("an audience's folder can be a link to a folder of notes", async () => {
  const team = await openLibrary();
  put(team.home.root, "vault/tea.md", "oolong");
  mkdirSync(join(team.sharedMemory, ".."), { recursive: true });
  symlinkSync(join(team.home.root, "vault"), team.sharedMemory);
  await expect.poll(() => team.found("oolong")).toEqual(["tea.md"]);
});

test("words are stemmed and segmented, stop words count for nothing, and dates meet in any spelling", async () => {
  const { found } = await openLibrary({
    "run.md": "She was running the migrations.",
    "filler.md": "What did the one who was there do about it, and when?",
    "zh.md": "下周三我们要在上海开产品发布会议。",
    "ja.md": "来週の会議は東京のオフィスで行います。",
    "2026-03-08.md": "Standup.",
    "2026-08-03.md": "Standup.",
    "trip.md": "We fly on May 9th, 2027.",
  });
  expect(await found("When did she run the migration?")).toEqual(["run.md"]);
  expect(await found("上海")).toEqual(["zh.md"]);
  expect(await found("产品什么时候发布？")).toEqual(["zh.md"]);
  expect(await found("海上")).toEqual([]);
  expect(await found("オフィスはどこですか")).toEqual(["ja.md"]);
  for (const date of ["8 March 2026", "Mar. 8", "2026-03-08", "8.3.2026", "2026年3月8日", "in March"])
    expect((await found(`standup ${date}`))[0], date).toBe("2026-03-08.md");
  expect((await found("2027-05-09"))[0]).toBe("trip.md");
});

test("words that stand together beat the same words scattered, and their lines are what is shown", async () => {
  const chatter = (count: number) => Array.from({ length: count }, (_, n) => `Nothing new on item ${n}.`);
  const team = await openLibrary({
    "scattered.md": ["The piano.", ...chatter(10), "The tuner.", ...chatter(10)].join("\n"),
    "together.md": [...chatter(20), "Who saw to the piano?", "A tuner from Leeds.", ...chatter(4)].join("\n"),
    ...Object.fromEntries(chatter(6).map((line, n) => [`other-${n}.md`, line])),
  });
  const [best] = await team.api.call("searchMemory", { q: "piano tuner" });
  expect(best).toMatchObject({
    name: "shared/together.md",
    text: expect.stringContaining("piano?\nA tuner from Leeds."),
  });
  expect(best.text.split("\n")).toHaveLength(4);
});

test("any query gives a result or none", async () => {
  const { found } = await openLibrary({ "a.md": "We write C++ and Rust." });
  expect(await found("C++")).toEqual(["a.md"]);
  const odd = [
    '"',
    "a AND",
    "*",
    "NEAR(",
    "words:x",
    "-",
    "^",
    "\0",
    "\u0301",
    "'; DROP TABLE memory_files; --",
  ];
  for (const query of [...odd, ...fc.sample(fc.string({ unit: "binary" }), 100)])
    expect(await found(query)).toBeInstanceOf(Array);
});

async function withEmbeddings(files: Record<string, string>) {
  const embeddings = await startEmbeddings();
  onTestFinished(embeddings.close);
  return Object.assign(await openLibrary(files, { embeddings: embeddings.settings }), { embeddings });
}

test("with embeddings, meaning and keywords are fused, within the audience", async () => {
  const team = await withEmbeddings({
    "van.md": "The automobile is blue.",
    "both.md": "The car is insured.",
    "odd.md": "An unembeddable remark.",
    "other.md": "Lunch is at noon.",
  });
  await team.ask({ from: team.member, text: "/remember My vehicle is a secret." });
  await expect.poll(() => team.embeddings.texts).toContain("My vehicle is a secret.");
  await expect.poll(() => team.found("car?")).toEqual(["both.md", "van.md"]);
  expect(await team.found("remark?")).toEqual(["odd.md"]);

  await team.ask({ from: team.owner, text: "Which vehicle?" });
  expect(team.model.requests.at(-1).question).toContain("automobile is blue");
  expect(team.model.requests.at(-1).question).not.toContain("secret");

  await team.reconfigure({ embeddings: { ...team.embeddings.settings, model: "wide" } });
  await expect.poll(() => team.found("car?")).toEqual(["both.md", "van.md"]);
  await expect.poll(team.problems).toEqual([expect.stringMatching(/refuses a passage .*shared\/odd\.md\. /)]);
});

/** About forty passages, of which only the last is about a car. */
const LONG = `${Array.from({ length: 80 }, (_, line) => `Line ${line}.`).join("\n")}\nThe automobile is blue.`;

test("a long file gets its vectors from Qwen, which takes ten texts, and from an endpoint that takes one", async () => {
  const team = await withEmbeddings({ "long.md": LONG });
  await expect.poll(() => team.found("car?")).toEqual(["long.md"]);
  expect(team.embeddings.oversized).toBe(0);

  team.embeddings.maxTexts = 1;
  await team.reconfigure({ embeddings: { ...team.embeddings.settings, model: "wide" } });
  await expect.poll(() => team.found("car?")).toEqual(["long.md"]);
  expect(team.problems()).toEqual([]);
});

test("a start embeds the files that were left without vectors, and a refused one is named until it is mended", async () => {
  const team = await withEmbeddings({ "long.md": LONG, "odd.md": "An unembeddable doctor." });
  await expect.poll(() => team.found("car?")).toEqual(["long.md"]);
  const { store } = team.gateway.runtime.repos;
  await store.write(() => store.run("DELETE FROM memory_vectors"));

  await team.restart();
  await expect.poll(() => team.found("car?")).toEqual(["long.md"]);
  await expect.poll(team.problems).toEqual([expect.stringMatching(/find them: \S+odd\.md\. /)]);

  put(team.sharedMemory, "odd.md", "A doctor.");
  await expect.poll(() => team.found("physician?")).toEqual(["odd.md"]);
  expect(team.problems()).toEqual([]);
});

test("while the endpoint is down or silent keywords answer, and it catches up afterwards", async () => {
  const team = await withEmbeddings({ "a.md": "The doctor is in." });
  await expect.poll(() => team.found("physician?")).toEqual(["a.md"]);

  team.embeddings.fault = "hang";
  const answer = team.found("doctor?");
  await expect.poll(() => team.clock.isWaiting(3000)).toBe(true);
  team.clock.advance(3000);
  expect(await answer).toEqual(["a.md"]);
  expect(await team.found("doctor?"), "no second wait").toEqual(["a.md"]);

  team.embeddings.fault = 401;
  const { name } = await team.api.call("saveMemory", { text: "My holiday is in June." });
  await expect.poll(team.problems).toEqual([expect.stringMatching(/keywords alone.*embeddings\.apiKey/)]);
  expect(await team.api.call("searchMemory", { q: "June?" })).toMatchObject([{ name }]);

  team.embeddings.fault = undefined;
  team.clock.advance(MINUTE_MS);
  await expect.poll(() => team.api.call("searchMemory", { q: "vacation?" })).toMatchObject([{ name }]);
  expect(team.problems()).toEqual([]);
});
