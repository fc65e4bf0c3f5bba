/** Five chats each send an album of ten 12-megapixel photos at the same moment, while a sixth keeps saying "hi". */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { photo } from "../support/images.ts";
import { median } from "./median.ts";
import { setUp } from "./subjects.ts";

const CHATS = 5;
const PHOTOS = 10;
const SAMPLE_GAP_MS = 5;
const MESSAGE_GAP_MS = 100;

/** Nothing for a process that has just ended. */
function proc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function sizeMiB(pid: number | string, field: "VmRSS" | "VmHWM" | "RssFile"): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc(pid, "status"))?.[1] ?? 0) / 1024;
}

function descendantsOf(pid: number | string): string[] {
  const children = proc(pid, `task/${pid}/children`).split(" ").filter(Boolean);
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

export async function measureImages() {
  const files = Array.from({ length: PHOTOS }, (_, index) => {
    return { name: `IMG_${index}.jpg`, mediaType: "image/jpeg", content: photo(index + 1) };
  });
  const bench = await setUp("foyer", { pacing: false });
  const { telegram, model } = bench;
  let requestBytes = 0;
  model.keepsRequests = false;
  model.script = ({ raw, messages, question }) => {
    requestBytes = Math.max(requestBytes, Buffer.byteLength(raw));
    return question.endsWith("hi")
      ? "You said: hi"
      : `I see ${messages.flatMap(({ images }) => images).length}.`;
  };
  bench.start();
  const sixth = bench.newcomer();
  await bench.timeReply(sixth);

  const pid = bench.pid();
  let togetherMiB = 0;
  let summedMiB = 0;
  const sampler = setInterval(() => {
    // Until it runs its own program, a new process counts Foyer's memory as its own.
    const workers = descendantsOf(pid).filter((child) => proc(child, "cmdline").includes("worker"));
    const all = [pid, ...workers];
    const sum = (field: "VmRSS" | "RssFile") =>
      all.reduce<number>((total, one) => total + sizeMiB(one, field), 0);
    // They map the same Node, which is in memory once.
    const programMiB = Math.max(...all.map((one) => sizeMiB(one, "RssFile")));
    summedMiB = Math.max(summedMiB, sum("VmRSS"));
    togetherMiB = Math.max(togetherMiB, sum("VmRSS") - sum("RssFile") + programMiB);
  }, SAMPLE_GAP_MS);

  const sentAt = performance.now();
  let lastMs = 0;
  const answers = Promise.all(
    Array.from({ length: CHATS }, () => {
      const from = bench.newcomer();
      const answer = telegram.next(telegram.direct(from));
      telegram.say({ from, text: "What are these?", files });
      return answer;
    }),
  ).finally(() => {
    lastMs = performance.now() - sentAt;
  });
  const others: number[] = [];
  while (!lastMs && performance.now() - sentAt < 120_000) {
    others.push(await bench.timeReply(sixth));
    await sleep(MESSAGE_GAP_MS);
  }
  clearInterval(sampler);
  const ownMiB = sizeMiB(pid, "VmHWM");
  await bench.close();

  const texts = lastMs ? (await answers).map(({ text }) => text) : ["nothing"];
  if (texts.some((text) => text !== `I see ${PHOTOS}.`))
    throw new Error(`The answers were: ${texts.join(" ")}`);
  const photoBytes = median(files.map(({ content }) => content.length));
  return {
    photoBytes,
    ownMiB,
    togetherMiB,
    summedMiB,
    requestBytes,
    lastMs,
    otherMs: median(others),
    slowestMs: Math.max(...others),
  };
}
