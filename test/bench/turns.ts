import { setTimeout as sleep } from "node:timers/promises";
import { median } from "./median.ts";
import { type Bench, type Subject, setUp } from "./subjects.ts";

const REST_MS = 12_000;
const STARTS = 5;
const MESSAGES = 200;
/** Slower than Telegram's 30 sends a second, so that pacing plays no part. */
const MESSAGE_GAP_MS = 40;
export const BURST_CHATS = 100;
const EARLIER_MESSAGES = 10_000;
const PARKED_TURNS = 1000;

async function timeNewChats(bench: Bench): Promise<number> {
  const times: number[] = [];
  while (times.length < MESSAGES) {
    times.push(await bench.timeReply(bench.newcomer()));
    await sleep(MESSAGE_GAP_MS);
  }
  return median(times);
}

function startAndTime(bench: Bench): Promise<number> {
  const firstReply = bench.timeReply(bench.newcomer());
  bench.start();
  return firstReply;
}

async function timeStart(subject: Subject): Promise<number> {
  const bench = await setUp(subject);
  const ms = await startAndTime(bench);
  await bench.close();
  return ms;
}

export async function measureLife(subject: Subject) {
  const starts: number[] = [];
  while (starts.length < STARTS) starts.push(await timeStart(subject));

  const bench = await setUp(subject);
  await startAndTime(bench);
  const requestBytes = Buffer.byteLength(bench.model.requests[0].raw);

  await sleep(REST_MS);
  const restMiB = bench.residentMiB();

  const messageMs = await timeNewChats(bench);
  await bench.close();
  return { startMs: median(starts), restMiB, messageMs, requestBytes };
}

/** The HTTP API is loaded by its first request, such as the companion's or a health check. */
export async function measureWithApi(): Promise<number> {
  const bench = await setUp("foyer");
  await startAndTime(bench);
  await bench.api().call("getStatus", {});
  await sleep(REST_MS);
  const restMiB = bench.residentMiB();
  await bench.close();
  return restMiB;
}

export async function measureBurst() {
  const bench = await setUp("foyer", { rateLimits: true });
  bench.start();
  await bench.timeReply(bench.newcomer());
  await sleep(1500);

  const times = await Promise.all(
    Array.from({ length: BURST_CHATS }, () => bench.timeReply(bench.newcomer())),
  );
  await bench.close();
  return { lastMs: Math.max(...times), refusals: bench.telegram.violations.length };
}

/** The long chat is made by really having it. Then it and new chats are timed alternately. */
export async function measureLongChat() {
  const bench = await setUp("foyer", { pacing: false });
  bench.model.keepsRequests = false;
  bench.model.script = ({ system, question }) =>
    system.startsWith("Summarise") ? "They counted. ".repeat(100) : `You said: ${question}`;
  bench.start();
  const regular = bench.newcomer();
  for (let exchange = 0; exchange < EARLIER_MESSAGES / 2; exchange++)
    await bench.timeReply(regular, `message ${exchange}`);

  const long: number[] = [];
  const fresh: number[] = [];
  while (long.length < MESSAGES) {
    await sleep(MESSAGE_GAP_MS);
    long.push(await bench.timeReply(regular));
    await sleep(MESSAGE_GAP_MS);
    fresh.push(await bench.timeReply(bench.newcomer()));
  }
  await bench.close();
  return { longMs: median(long), freshMs: median(fresh) };
}

/** New chats are timed before and after a thousand others have each parked a turn. */
export async function measureParked() {
  const bench = await setUp("foyer", { pacing: false });
  const write = { name: "file_write", input: { path: "shared/note.md", content: "hello" } };
  bench.model.keepsRequests = false;
  bench.model.script = ({ question }) => (question === "park" ? { calls: [write] } : `You said: ${question}`);
  bench.start();
  // As many ordinary turns first, so that the process is equally warm both times.
  for (let turn = 0; turn < PARKED_TURNS; turn++) await bench.timeReply(bench.newcomer());
  const beforeMs = await timeNewChats(bench);

  for (let turn = 0; turn < PARKED_TURNS; turn++)
    await bench.timeReply(bench.newcomer(), "park", /^Waiting for/);
  const afterMs = await timeNewChats(bench);
  await bench.close();
  return { beforeMs, afterMs };
}
