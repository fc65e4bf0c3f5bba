import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "../support/random.ts";
import { setUp } from "./subjects.ts";
import { sentence } from "./text.ts";

const FILES = 10_000;
const QUERIES = 500;
const PAGES = 50;

/** The built Foyer, started on 10,000 memory files that it has never indexed. docs/performance.md has the method. */
export async function measureMemory() {
  const bench = await setUp("foyer");
  const random = seeded(1);
  const folder = join(bench.home.root, "workspaces/default/memory/shared");
  mkdirSync(folder, { recursive: true });
  for (let file = 0; file < FILES; file++) {
    const lines = Array.from({ length: 1 + Math.floor(random() * 10) }, () => sentence(random, 4, 20));
    writeFileSync(join(folder, `${file}.md`), lines.join("\n"));
  }

  const startedAt = performance.now();
  const firstReply = bench.timeReply(bench.newcomer());
  bench.start();
  const startMs = await firstReply;
  const search = (q: string) => bench.api().call("searchMemory", { q });
  await search("");
  const indexSeconds = (performance.now() - startedAt) / 1000;

  const times: number[] = [];
  let answered = 0;
  while (times.length < QUERIES) {
    const askedAt = performance.now();
    if ((await search(sentence(random, 1, 5))).length > 0) answered++;
    times.push(performance.now() - askedAt);
  }
  if (answered < QUERIES / 2) throw new Error("Most of the queries were meant to find something.");

  const pagedAt = performance.now();
  for (let offset = 0; offset < FILES; offset += FILES / PAGES)
    await bench.api().call("browseMemory", { folder: "shared/", offset, limit: 20 });
  const pageMs = (performance.now() - pagedAt) / PAGES;

  const editedAt = performance.now();
  writeFileSync(join(folder, "0.md"), "quince");
  while ((await search("quince")).length === 0);
  const editMs = performance.now() - editedAt;
  await bench.close();

  times.sort((a, b) => a - b);
  return { startMs, indexSeconds, editMs, pageMs, p50: times[QUERIES * 0.5], p95: times[QUERIES * 0.95] };
}
