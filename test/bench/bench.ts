// Runs a bare relay and Foyer in turn, as whole processes, against the same fakes. docs/performance.md has the method.
import { availableParallelism, cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { timeGate } from "./gate.ts";
import { type Bench, type Subject, setUp } from "./subjects.ts";

const ROUNDS = 3;
const REST_MS = 12_000;
const MESSAGES = 200;
/** Slower than Telegram's 30 sends a second, so that pacing plays no part. */
const MESSAGE_GAP_MS = 40;
const BURST_CHATS = 100;
const EARLIER_MESSAGES = 10_000;
const PARKED_TURNS = 1000;

function median(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}

async function timeNewChats(bench: Bench): Promise<number> {
  const times: number[] = [];
  while (times.length < MESSAGES) {
    times.push(await bench.timeReply(bench.newcomer()));
    await sleep(MESSAGE_GAP_MS);
  }
  return median(times);
}

async function measureLife(subject: Subject) {
  const bench = await setUp(subject);
  const firstReply = bench.timeReply(bench.newcomer());
  bench.start();
  const startMs = await firstReply;
  const requestBytes = Buffer.byteLength(bench.model.requests[0].raw);

  await sleep(REST_MS);
  const restMiB = bench.residentMiB();

  const messageMs = await timeNewChats(bench);
  await bench.close();
  return { startMs, restMiB, messageMs, requestBytes };
}

async function measureBurst() {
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
async function measureLongChat() {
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
async function measureParked() {
  const bench = await setUp("foyer", { pacing: false });
  const write = { name: "file_write", input: { path: "shared/note.md", content: "hello" } };
  bench.model.keepsRequests = false;
  bench.model.script = ({ question }) => (question === "park" ? { calls: [write] } : `You said: ${question}`);
  bench.start();
  // As many ordinary turns first, so that the process is equally warm both times.
  for (let turn = 0; turn < PARKED_TURNS; turn++) await bench.timeReply(bench.newcomer());
  const beforeMs = await timeNewChats(bench);

  for (let turn = 0; turn < PARKED_TURNS; turn++)
    await bench.timeReply(bench.newcomer(), "park", /^That needs permission/);
  const afterMs = await timeNewChats(bench);
  await bench.close();
  return { beforeMs, afterMs };
}

function report(name: string, figures: string, goal: string, isMet: boolean): void {
  console.log(`${name.padEnd(28)}${figures.padEnd(52)}${goal.padEnd(16)}${isMet ? "met" : "MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}. This takes about five minutes.\n`,
);
const runs = { relay: [], foyer: [] };
for (let round = 0; round < ROUNDS; round++) {
  for (const subject of ["relay", "foyer"] as const) runs[subject].push(await measureLife(subject));
}

for (const [name, key, unit, goal] of [
  ["Time per message", "messageMs", "ms", 3],
  ["Memory at rest", "restMiB", "MiB", 2],
  ["Start to first reply", "startMs", "ms", 8],
] as const) {
  const [relay, foyer] = [runs.relay, runs.foyer].map((rounds) => median(rounds.map((round) => round[key])));
  const figures = `Foyer ${foyer.toFixed(1)} ${unit}, relay ${relay.toFixed(1)} ${unit}: ${(foyer / relay).toFixed(2)}×`;
  report(name, figures, `at most ${goal}×`, foyer / relay <= goal);
}

const { requestBytes } = runs.foyer[0];
report('The request for "hi"', `${requestBytes} bytes`, "at most 8 kB", requestBytes <= 8000);

const { lastMs, refusals } = await measureBurst();
const burst = `the last after ${(lastMs / 1000).toFixed(2)} s, ${refusals} sends over the limit`;
report(`${BURST_CHATS} chats at once`, burst, "at most 5 s", lastMs <= 5000);

const { longMs, freshMs } = await measureLongChat();
const long = `${longMs.toFixed(1)} ms, a new chat ${freshMs.toFixed(1)} ms: ${(longMs / freshMs).toFixed(2)}×`;
report("10,000 earlier messages", long, "at most 1.2×", longMs / freshMs <= 1.2);

const gateTimes = (await timeGate()).sort((a, b) => a - b);
const slowMs = gateTimes[Math.floor(gateTimes.length * 0.99)];
report(
  "A gate decision",
  `${median(gateTimes).toFixed(3)} ms, 99th percentile ${slowMs.toFixed(3)} ms`,
  "under 1 ms",
  slowMs < 1,
);

const { beforeMs, afterMs } = await measureParked();
const parked = `${afterMs.toFixed(1)} ms, with none ${beforeMs.toFixed(1)} ms: ${(afterMs / beforeMs).toFixed(2)}×`;
report("Beside 1,000 parked turns", parked, "at most 1.2×", afterMs / beforeMs <= 1.2);
