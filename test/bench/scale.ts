import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { median } from "./median.ts";
import { type Bench, setUp } from "./subjects.ts";

const IN_FLIGHT = 64;
const WARM_UP_TURNS = 2000;
const RATE_TURNS = 10_000;
const USUAL = { chats: 1000, turns: 10_000, messages: 100_000 };
const LARGE = { chats: 10_000, turns: 100_000, messages: 1_000_000 };
const SAMPLES = 10;
const TIMED = 300;

async function openBusy(chats: number) {
  const bench = await setUp("foyer", { pacing: false });
  bench.model.keepsRequests = false;
  bench.start();
  const people = Array.from({ length: chats }, () => bench.newcomer());
  let next = 0;
  const nextPerson = () => people[next++ % chats];

  return Object.assign(bench, {
    nextPerson,
    /** Goes round the chats, with many messages under way at once. Gives the turns a second. */
    async hold(turns: number): Promise<number> {
      const [start, end] = [performance.now(), next + turns];
      const keepAsking = async () => {
        while (next < end) await bench.timeReply(nextPerson());
      };
      await Promise.all(Array.from({ length: IN_FLIGHT }, keepAsking));
      return turns / ((performance.now() - start) / 1000);
    },
  });
}

export async function measureRate() {
  const bench = await openBusy(LARGE.chats);
  await bench.hold(WARM_UP_TURNS);
  const cpuBefore = bench.cpuMs();
  const perSecond = await bench.hold(RATE_TURNS);
  const cpuMs = (bench.cpuMs() - cpuBefore) / RATE_TURNS;
  await bench.close();
  return { perSecond, cpuMs };
}

/** Real turns make a fifth of the messages. The rest are copies of those, and lie before each chat's conversation. */
async function grow(size: typeof USUAL) {
  const bench = await openBusy(size.chats);
  const residentMiB = [];
  while (residentMiB.length < SAMPLES) {
    await bench.hold(size.turns / SAMPLES);
    residentMiB.push(bench.residentMiB());
  }

  await bench.stop();
  const db = new Sqlite(join(bench.home.root, "foyer.db"));
  const count = (sql: string) => db.prepare(sql).pluck().get();
  const columns = "chat_id, session_id, turn_id, person_id, author, text, sent_at";
  while (count("SELECT count(*) FROM messages") < size.messages)
    db.exec(
      `INSERT INTO messages (${columns}) SELECT ${columns} FROM messages ORDER BY id LIMIT ${2 * size.turns}`,
    );
  db.exec("UPDATE conversations SET heard_through = (SELECT max(id) FROM messages)");

  bench.start();
  while (count("SELECT indexed_through < (SELECT max(id) FROM messages) FROM chat_index_progress"))
    await sleep(500);
  db.close();
  await bench.hold(USUAL.chats);
  return { bench, residentMiB };
}

export async function measureScale() {
  const [usual, large] = [await grow(USUAL), await grow(LARGE)];
  const timeOne = (bench: Bench & { nextPerson() }) =>
    sleep(20).then(() => bench.timeReply(bench.nextPerson()));
  const times = { usual: [], large: [] };
  while (times.large.length < TIMED) {
    times.usual.push(await timeOne(usual.bench));
    times.large.push(await timeOne(large.bench));
  }
  await Promise.all([usual.bench.close(), large.bench.close()]);
  return { usualMs: median(times.usual), largeMs: median(times.large), residentMiB: large.residentMiB };
}
