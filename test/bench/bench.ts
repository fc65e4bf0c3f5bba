// Runs a bare relay and Foyer in turn, as whole processes, against the same fakes. docs/performance.md has the method.

import { availableParallelism, cpus } from "node:os";
import { closeChromium } from "../support/chromium.ts";
import { measureAgents } from "./agents.ts";
import { timeCards } from "./apps.ts";
import { measureFirstScreen, timeApprovals } from "./companion.ts";
import { measureDoctor } from "./doctor.ts";
import { measureDocuments } from "./documents.ts";
import { walkDoors } from "./doors.ts";
import { DUE_SCHEDULES, measureFairness } from "./fairness.ts";
import { timeGate } from "./gate.ts";
import { measureImages } from "./images.ts";
import { measureIntegrations } from "./integrations.ts";
import { CROWD, measureWaiting, playCodingJob, playResearch, timeLookUps, WAITING_TASKS } from "./jobs.ts";
import { DOCUMENTS, GROUPS, measureEverywhere, measureHandbook } from "./knowledge.ts";
import { openLargeHome } from "./large-home.ts";
import { median } from "./median.ts";
import { measureMemory } from "./memory.ts";
import { measureAllPlatforms } from "./platforms.ts";
import { INSTALLED_FILES, measureLargeCheckout, measureReach, REPOSITORY_FILES } from "./reach.ts";
import { measureRecall } from "./recall.ts";
import { measureRate, measureScale } from "./scale.ts";
import { measureSchedules } from "./schedules.ts";
import { timeScreens } from "./screens.ts";
import {
  BURST_CHATS,
  measureBurst,
  measureLife,
  measureLongChat,
  measureParked,
  measureWithApi,
} from "./turns.ts";
import { measureWatches, WATCHES } from "./watches.ts";

const ROUNDS = 3;

function report(name: string, figures: string, goal: string, isMet: boolean): void {
  console.log(`${name.padEnd(28)}${figures.padEnd(56)}${goal.padEnd(17)}${isMet ? "met" : "MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

async function againstRelay() {
  const runs = { relay: [], foyer: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const relay = await measureLife("relay");
    runs.relay.push({ ...relay, withApiMiB: relay.restMiB });
    runs.foyer.push({ ...(await measureLife("foyer")), withApiMiB: await measureWithApi() });
  }
  for (const [name, key, unit, goal] of [
    ["Time per message", "messageMs", "ms", 2],
    ["At rest with the API loaded", "withApiMiB", "MiB", 1.5],
    ["Before the API is loaded", "restMiB", "MiB", 1.7],
    ["Start to first reply", "startMs", "ms", 4.5],
  ] as const) {
    const [relay, foyer] = [runs.relay, runs.foyer].map((rounds) =>
      median(rounds.map((round) => round[key])),
    );
    const figures = `Foyer ${foyer.toFixed(1)} ${unit}, relay ${relay.toFixed(1)} ${unit}: ${(foyer / relay).toFixed(2)}×`;
    report(name, figures, `at most ${goal}×`, foyer / relay <= goal);
  }
  const { requestBytes } = runs.foyer[0];
  report('The request for "hi"', `${requestBytes} bytes`, "at most 8 kB", requestBytes <= 8000);
}

async function chats() {
  const { lastMs, refusals } = await measureBurst();
  const burst = `the last after ${(lastMs / 1000).toFixed(2)} s, ${refusals} sends over the limit`;
  report(`${BURST_CHATS} chats at once`, burst, "at most 5 s", lastMs <= 5000);

  const { longMs, freshMs } = await measureLongChat();
  const long = `${longMs.toFixed(1)} ms, a new chat ${freshMs.toFixed(1)} ms: ${(longMs / freshMs).toFixed(2)}×`;
  report("10,000 earlier messages", long, "at most 1.2×", longMs / freshMs <= 1.2);
}

async function gate() {
  const times = (await timeGate()).sort((a, b) => a - b);
  const slowMs = times[Math.floor(times.length * 0.99)];
  report(
    "A gate decision",
    `${median(times).toFixed(3)} ms, 99th percentile ${slowMs.toFixed(3)} ms`,
    "under 1 ms",
    slowMs < 1,
  );

  const { beforeMs, afterMs } = await measureParked();
  const parked = `${afterMs.toFixed(1)} ms, with none ${beforeMs.toFixed(1)} ms: ${(afterMs / beforeMs).toFixed(2)}×`;
  report("Beside 1,000 parked turns", parked, "at most 1.2×", afterMs / beforeMs <= 1.2);
}

async function platforms() {
  const { restMiB } = await measureAllPlatforms();
  report("All seven platforms at rest", `${restMiB.toFixed(1)} MiB`, "at most 200 MiB", restMiB <= 200);
}

const spread = ({ p50, p95 }) => `${p50.toFixed(1)} ms, 95th percentile ${p95.toFixed(1)} ms`;

async function handbook() {
  const figures = await measureHandbook();
  const { indexSeconds, otherMs, slowestMs, questionMs } = figures;
  console.log(`${`${DOCUMENTS} documents`.padEnd(28)}indexed in ${indexSeconds.toFixed(0)} s`);
  const others = `${otherMs.toFixed(1)} ms, the slowest ${slowestMs.toFixed(1)} ms`;
  report("Other chats meanwhile", others, "under 50 ms", slowestMs < 50);
  report("A search of them", spread(figures), "under 50 ms", figures.p95 < 50);
  console.log(`${"A question, with recall".padEnd(28)}${questionMs.toFixed(1)} ms`);
}

async function reach() {
  const { apiMs, openMs, hostsMs, cloneMs, commitMs, pushMs } = await measureReach();
  report("A call of an API", `${apiMs.toFixed(1)} ms`, "under 20 ms", apiMs < 20);
  const command = `${hostsMs.toFixed(0)} ms, with the whole network ${openMs.toFixed(0)} ms`;
  report("A command with hosts", command, "50 ms more", hostsMs - openMs <= 50);
  const git = `a copy ${cloneMs.toFixed(0)} ms, a commit ${commitMs.toFixed(0)} ms, a push ${pushMs.toFixed(0)} ms`;
  report(`Git with ${REPOSITORY_FILES} files`, git, "a push in 2 s", pushMs < 2000);

  const { emptyMs, firstMs, laterMs } = await measureLargeCheckout();
  const large = `${laterMs.toFixed(0)} ms, with none ${emptyMs.toFixed(0)} ms`;
  report(`A command by ${INSTALLED_FILES} files`, large, "within 100 ms", laterMs <= 100);
  console.log(`${"The first after installing".padEnd(28)}${firstMs.toFixed(0)} ms`);
}

async function everywhere() {
  const figures = await measureEverywhere();
  report(`A search of ${GROUPS} chats`, spread(figures), "under 100 ms", figures.p95 < 100);
  const calls = `${figures.usualCalls}, at the most ${figures.mostCalls}`;
  report("Its calls of the platform", calls, "under 50", figures.mostCalls < 50);
}

async function search() {
  const memory = await measureMemory();
  report("10,000 memory files", spread(memory), "under 50 ms", memory.p95 < 50);
  report("A page of their tree", `${memory.pageMs.toFixed(1)} ms`, "under 50 ms", memory.pageMs < 50);
  const start = `a reply after ${memory.startMs.toFixed(0)} ms, indexed after ${memory.indexSeconds.toFixed(1)} s`;
  report("A start on those files", start, "no waiting", memory.startMs < (memory.indexSeconds * 1000) / 2);
  report(
    "An edit by hand",
    `found after ${memory.editMs.toFixed(0)} ms`,
    "within 2 s",
    memory.editMs <= 2000,
  );

  const recall = await measureRecall();
  report(
    "1,000,000 chat lines",
    `${spread(recall)}, indexed in ${recall.indexSeconds.toFixed(0)} s`,
    "under 50 ms",
    recall.p95 < 50,
  );
}

async function schedules() {
  const { cpuWithoutMs, cpuWithMs, slowestMs } = await measureSchedules();
  const cpu = `${cpuWithMs.toFixed(1)} ms of CPU in 20 s, with none ${cpuWithoutMs.toFixed(1)} ms`;
  report("10,000 schedules at rest", cpu, "under 0.1%", cpuWithMs < 20);
  report("A due schedule", `posted after ${slowestMs} ms at the most`, "within 100 ms", slowestMs <= 100);
}

async function watches() {
  for (const [what, { plainMs, watchedMs }] of Object.entries(await measureWatches())) {
    const ratio = watchedMs / plainMs;
    const figures = `${watchedMs.toFixed(2)} ms, with none ${plainMs.toFixed(2)} ms: ${ratio.toFixed(2)}×`;
    report(`A ${what}, ${WATCHES} watches`, figures, "under 1.1×", ratio < 1.1);
  }
}

async function fairness() {
  const { usualMs, busyMs, slowestMs } = await measureFairness();
  const figures = `${busyMs.toFixed(1)} ms, usually ${usualMs.toFixed(1)} ms: ${(busyMs / usualMs).toFixed(2)}×`;
  report(`${DUE_SCHEDULES} slow schedules due`, figures, "at most 2×", busyMs / usualMs <= 2);
  console.log(`${"The slowest of those".padEnd(28)}${slowestMs.toFixed(0)} ms`);
}

async function integrations() {
  const { tools, without, withTools } = await measureIntegrations();
  report(
    `"hi" with ${tools} MCP tools`,
    `${withTools.requestBytes} bytes`,
    "at most 8 kB",
    withTools.requestBytes <= 8000,
  );
  const ratio = withTools.startMs / without.startMs;
  const start = `${withTools.startMs.toFixed(0)} ms, with none ${without.startMs.toFixed(0)} ms: ${ratio.toFixed(2)}×`;
  report("A start with those tools", start, "at most 1.1×", ratio <= 1.1);
}

async function companion() {
  const [english, chinese] = [await measureFirstScreen("en"), await measureFirstScreen("zh-CN")].map(
    (bytes) => bytes / 1000,
  );
  report(
    "The first screen's script",
    `${english.toFixed(1)} kB gzipped, in Chinese ${chinese.toFixed(1)} kB`,
    "under 130 kB",
    chinese < 130,
  );
  const times = await timeApprovals();
  const slowest = Math.max(...times);
  report(
    "An approval in the page",
    `${median(times)} ms, the slowest of ${times.length} ${slowest} ms`,
    "within 100 ms",
    slowest <= 100,
  );
  const cards = await timeCards();
  report(
    "A card on an open board",
    `${median(cards)} ms, the slowest of ${cards.length} ${Math.max(...cards)} ms`,
    "within a second",
    Math.max(...cards) <= 1000,
  );
}

async function screens() {
  const times = await timeScreens();
  for (const [path, ms] of times.filter(([, ms], index) => index < 5 || ms > 300))
    report(`The screen ${path}`, `${ms.toFixed(0)} ms, at ten times the size`, "within 300 ms", ms <= 300);
  console.log(
    `${`All ${times.length} screens`.padEnd(28)}${median(times.map(([, ms]) => ms)).toFixed(0)} ms at the median`,
  );
}

async function agents() {
  const { turns, withoutMiB, unusedMiB } = await measureAgents();
  for (const { agent, foyerMs, directMs } of turns) {
    const figures = `${foyerMs.toFixed(1)} ms, driven directly ${directMs.toFixed(1)} ms`;
    report(`A warm turn of ${agent}`, figures, "50 ms more", foyerMs - directMs <= 50);
  }
  const rest = `${unusedMiB.toFixed(1)} MiB, with none named ${withoutMiB.toFixed(1)} MiB`;
  report("Two unused agents", rest, "at most 1.05×", unusedMiB / withoutMiB <= 1.05);
}

async function documents() {
  const { readMs, otherMs, slowestMs, beforeMiB, keptMiB, afterMiB } = await measureDocuments();
  report(
    "A 100,000-row sheet",
    `answered after ${(readMs / 1000).toFixed(1)} s`,
    "under 10 s",
    readMs < 10_000,
  );
  const others = `${otherMs.toFixed(1)} ms, the slowest ${slowestMs.toFixed(1)} ms`;
  report("Other chats meanwhile", others, "under 100 ms", slowestMs < 100);
  console.log(`${"For the next minute".padEnd(28)}${keptMiB.toFixed(1)} MiB, with the process that holds it`);
  const rest = `${afterMiB.toFixed(1)} MiB, before ${beforeMiB.toFixed(1)} MiB`;
  report("At rest after it", rest, "at most 1.1×", afterMiB / beforeMiB <= 1.1);
}

async function images() {
  const { photoBytes, ownMiB, togetherMiB, summedMiB, requestBytes, lastMs, otherMs, slowestMs } =
    await measureImages();
  const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
  report(
    `50 photos of ${megabytes(photoBytes)}`,
    `a peak of ${ownMiB.toFixed(0)} MiB`,
    "under 300 MiB",
    ownMiB < 300,
  );
  report("With its workers", `a peak of ${togetherMiB.toFixed(0)} MiB`, "under 300 MiB", togetherMiB < 300);
  console.log(`${"With Node counted in each".padEnd(28)}a peak of ${summedMiB.toFixed(0)} MiB`);
  report("The largest request", megabytes(requestBytes), "at most 16 MB", requestBytes <= 16e6);
  console.log(`${"The last answer".padEnd(28)}after ${(lastMs / 1000).toFixed(1)} s`);
  console.log(
    `${"Another chat meanwhile".padEnd(28)}${otherMs.toFixed(1)} ms, the slowest ${slowestMs.toFixed(0)} ms`,
  );
}

async function rate() {
  const { perSecond, cpuMs } = await measureRate();
  report(
    "Turns a second",
    `${perSecond.toFixed(0)}, at ${cpuMs.toFixed(1)} ms of CPU each`,
    "at least 200",
    perSecond >= 200,
  );
}

async function scale() {
  const { usualMs, largeMs, residentMiB } = await measureScale();
  const ratio = largeMs / usualMs;
  report(
    "At ten times the size",
    `${largeMs.toFixed(1)} ms, usually ${usualMs.toFixed(1)} ms: ${ratio.toFixed(2)}×`,
    "at most 1.2×",
    ratio <= 1.2,
  );
  const growth = median(residentMiB.slice(-3)) / median(residentMiB.slice(1, 4));
  report("Over 100,000 turns", `${residentMiB.map(Math.round).join(" ")} MiB`, "at most 1.1×", growth <= 1.1);
}

async function doctor() {
  const { smallMs, largeMs, database, megabytes, scrapeMs } = await measureDoctor();
  report("foyer doctor", `${smallMs.toFixed(0)} ms`, "under 2 s", smallMs < 2000);
  const large = `${largeMs.toFixed(0)} ms, its ${megabytes.toFixed(0)} MB ${database}`;
  report("With 1,000,000 messages", large, "under 2 s", largeMs < 2000);
  report("/metrics there", `${scrapeMs.toFixed(1)} ms`, "under 20 ms", scrapeMs < 20);
}

async function colleagues() {
  const { firstMs, laterMs } = await timeLookUps();
  const figures = `the first ${firstMs.toFixed(0)} ms, a later one ${laterMs.toFixed(0)} ms`;
  report(`A name among ${CROWD} people`, figures, "later in 100 ms", laterMs <= 100);
}

async function jobs() {
  const counts = ({ modelCalls, tokens, cards, messages }) =>
    `${cards} cards, ${messages} messages, ${modelCalls} model calls, ${tokens} tokens`;
  const coding = await playCodingJob();
  report("A coding job", counts(coding), "at most 2 cards", coding.cards <= 2);
  const research = await playResearch();
  report("Research over six pages", counts(research), "no card", research.cards === 0);
  report(
    "Six fetches of a second",
    `${research.lastStepMs.toFixed(0)} ms`,
    "under 2 s",
    research.lastStepMs < 2000,
  );

  const { without, waiting, seconds } = await measureWaiting();
  const cpu = `${waiting.cpuMs.toFixed(1)} ms of CPU in ${seconds} s, with none ${without.cpuMs.toFixed(1)} ms`;
  report(`${WAITING_TASKS} waiting tasks`, cpu, "under 5 ms more", waiting.cpuMs - without.cpuMs < 5);
  console.log(
    `${"A message beside them".padEnd(28)}${waiting.messageMs.toFixed(1)} ms, with none ${without.messageMs.toFixed(1)} ms`,
  );
}

async function doors() {
  const small = { people: 20, groups: 5, turns: 1000, schedules: 2 };
  for (const [title, size] of [
    ["A small home", small],
    ["The large home", undefined],
  ] as const) {
    const { walked, leftOut } = await walkDoors(await openLargeHome(size));
    const refused = walked.filter(({ refusal }) => refusal !== undefined).map(({ name }) => name);
    const worst = (key: "ms" | "stallMs") => walked.toSorted((a, b) => b[key] - a[key]);
    const stalling = worst("stallMs").filter(({ stallMs }, index) => index < 8 || stallMs > 100);
    console.log(`${title}: ${walked.length} doors. The longest stalls, and then the slowest:`);
    for (const { name, ms, stallMs, stallCpuMs } of new Set([...stalling, ...worst("ms").slice(0, 8)])) {
      const figures = `${ms.toFixed(0)} ms, a stall of ${stallMs.toFixed(0)} ms with ${stallCpuMs.toFixed(0)} of CPU`;
      report(`${name} `.padEnd(44), figures, "at most 100 ms", stallMs <= 100);
    }
    console.log(`No accepted input for ${refused.length}: ${refused.join(", ")}`);
    console.log(`Left out, since they change the machine: ${leftOut.join(", ")}\n`);
  }
}

const PARTS = {
  relay: againstRelay,
  chats,
  rate,
  scale,
  gate,
  jobs,
  colleagues,
  platforms,
  search,
  handbook,
  everywhere,
  reach,
  schedules,
  watches,
  fairness,
  integrations,
  companion,
  screens,
  agents,
  documents,
  images,
  doctor,
  doors,
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (chosen.some((name) => !PARTS[name])) throw new Error(`The parts are: ${Object.keys(PARTS).join(", ")}.`);

console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}. All of it takes about forty minutes.\n`,
);
for (const name of chosen) await PARTS[name]();
await closeChromium();
