/**
 * Chat search over 1,000,000 lines, in a real database. The lines have 4 to 20 words each, drawn by Zipf's law from
 * 50,000, of which the commonest is in every second line and is no stop word. Four fifths are in one chat and the
 * rest in 49 others, over two years. Each query has one to five words drawn by the same law, so most hold a very
 * common one. Four in five go to the large chat, and one in four has a time range. What is timed is the tool's run:
 * from the query's text to the lines as the model gets them.
 */

import { join } from "node:path";
import { open as openRecall } from "../../runtime/capabilities/recall/index.ts";
import { DAY_MS, systemClock } from "../../runtime/core/clock.ts";
import { localDay } from "../../runtime/core/local-time.ts";
import { openRepositories } from "../../runtime/core/repositories.ts";
import { openStore } from "../../runtime/core/store/open.ts";
import { MIGRATIONS } from "../../runtime/schema/index.ts";
import { configFileOf, scratchHome } from "../support/home.ts";
import { seeded } from "../support/random.ts";
import { sentence } from "./text.ts";

const CHATS = 50;
const DAYS = 730;
const QUERIES = 500;
const WRITE_SIZE = 10_000;

export interface RecallFigures {
  /** Milliseconds for one search. */
  p50: number;
  p95: number;
  max: number;
  /** For building the whole index. */
  indexSeconds: number;
}

export async function measureRecall(lines = 1_000_000): Promise<RecallFigures> {
  const home = scratchHome({});
  const config = configFileOf(home, {}).load();
  const store = openStore(join(home.root, "foyer.db"), systemClock, MIGRATIONS);
  try {
    const repos = openRepositories(store, systemClock, () => config, String);
    const recall = openRecall({ repos, clock: systemClock, settings: () => config });
    const random = seeded(1);
    const pickChat = await fill(repos, lines, random);

    const indexStart = performance.now();
    await recall.service.index.catchUp();
    const indexSeconds = (performance.now() - indexStart) / 1000;

    const search = recall.tools.find(({ name }) => name === "chat_search");
    const times = [];
    let answered = 0;
    for (let count = 0; count < QUERIES; count++) {
      const input = { query: sentence(random, 1, 5), ...(count % 4 === 0 && someDays(random)) };
      const context = { chat: pickChat().chat, turn: { originId: 0 }, verdict: () => "allow" };
      const start = performance.now();
      const result = await (await search.plan(input, context)).run();
      times.push(performance.now() - start);
      if (!result.startsWith("Nothing")) answered++;
    }
    if (answered < QUERIES / 2) throw new Error("Most of the queries were meant to find something.");

    times.sort((a, b) => a - b);
    const at = (share: number) => times[Math.ceil(share * QUERIES) - 1];
    return { p50: at(0.5), p95: at(0.95), max: at(1), indexSeconds };
  } finally {
    store.close();
    home.remove();
  }
}

async function fill({ store, chats, sessions, messages }, lines: number, random: () => number) {
  const places = await store.write(() =>
    Array.from({ length: CHATS }, (_, index) => {
      const chat = chats.upsert(`chat:${index}`, "Chat", "Crew");
      return { chat, session: sessions.enter({ chatId: chat.id, thread: "" }) };
    }),
  );
  const pickChat = () => places[random() < 0.8 ? 0 : 1 + Math.floor(random() * (CHATS - 1))];

  const start = Date.now() - DAYS * DAY_MS;
  for (let written = 0; written < lines; written += WRITE_SIZE) {
    await store.write(() => {
      for (let line = written; line < written + WRITE_SIZE; line++) {
        const sentAt = Math.floor(start + (line / lines) * DAYS * DAY_MS);
        messages.add(pickChat().session, {
          author: `Person${line % 40}`,
          text: sentence(random, 4, 20),
          sentAt,
        });
      }
    });
  }
  return pickChat;
}

function someDays(random: () => number) {
  const since = Date.now() - random() * DAYS * DAY_MS;
  return { since: localDay(since, "UTC"), until: localDay(since + random() * 90 * DAY_MS, "UTC") };
}
